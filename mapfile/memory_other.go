//go:build !linux && !darwin && !windows

package mapfile

func systemMemory() int64 { return 0 }
