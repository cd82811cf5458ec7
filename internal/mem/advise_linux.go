package mem

import "golang.org/x/sys/unix"

// adviseHugePages ignores a refusal: the memory works all the same.
func adviseHugePages(b []byte) { _ = unix.Madvise(b, unix.MADV_HUGEPAGE) }
