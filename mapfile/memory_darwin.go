package mapfile

import "golang.org/x/sys/unix"

func machineMemory() int64 {
	total, _ := unix.SysctlUint64("hw.memsize")
	return int64(total)
}
