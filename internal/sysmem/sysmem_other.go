//go:build !linux && !darwin && !windows

package sysmem

func machine() int64 { return 0 }
