//go:build !linux && !darwin && !windows

package mapfile

func machineMemory() int64 { return 0 }
