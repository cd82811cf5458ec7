package cli

import (
	"io"
	"os"
	"syscall"
)

// mapWhole maps a file of which nothing has been read, or returns nil. Copying a
// map into fresh memory would take longer than solving it.
func mapWhole(file *os.File) (data []byte, release func()) {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || int64(int(info.Size())) != info.Size() {
		return nil, nil
	}
	if at, err := file.Seek(0, io.SeekCurrent); err != nil || at != 0 {
		return nil, nil
	}
	flags := syscall.MAP_PRIVATE
	if info.Size() < 16<<20 { // A large file may well be refused for its first line.
		flags |= syscall.MAP_POPULATE
	}
	if data, err = syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, flags); err != nil {
		return nil, nil
	}
	return data, func() { syscall.Munmap(data) }
}
