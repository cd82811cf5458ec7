package sysmem

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestMemoryIsWhatTheLimitsOfTheProcessLeave(t *testing.T) {
	const room = 512 << 20
	if unusedByProcess() < room {
		t.Skip("another limit is lower")
	}
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Skip(err)
	}
	var size, data, other uint64
	fmt.Sscan(string(statm), &size, &other, &other, &other, &other, &data)
	for resource, pages := range map[int]uint64{unix.RLIMIT_AS: size, unix.RLIMIT_DATA: data} {
		var before unix.Rlimit
		unix.Getrlimit(resource, &before)
		if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: pages*uint64(os.Getpagesize()) + room, Max: before.Max}); err != nil {
			t.Skip(err)
		}
		got, _ := Unused()
		unix.Setrlimit(resource, &before)
		if got > room || got < room/2 {
			t.Errorf("limit %d leaves %d bytes, but %d are offered", resource, room, got)
		}
	}
}
