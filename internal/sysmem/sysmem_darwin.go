package sysmem

import "golang.org/x/sys/unix"

func machine() int64 {
	total, _ := unix.SysctlUint64("hw.memsize")
	return int64(total)
}
