package mapfile

import (
	"os"
	"path"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// machineMemory returns the least of the machine's memory and the limits of the
// control groups that hold this process.
var machineMemory = sync.OnceValue(func() int64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return 0
	}
	total := int64(info.Totalram) * int64(info.Unit)
	groups, _ := os.ReadFile("/proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		switch {
		case len(fields) < 3:
		case fields[1] == "":
			total = groupLimit(total, "/sys/fs/cgroup", fields[2], "memory.max")
		case fields[1] == "memory":
			total = groupLimit(total, "/sys/fs/cgroup/memory", fields[2], "memory.limit_in_bytes")
		}
	}
	return total
})

// groupLimit lowers limit to that of a group or of any group above it.
func groupLimit(limit int64, root, group, file string) int64 {
	for group = path.Join("/", group); ; group = path.Dir(group) {
		text, _ := os.ReadFile(path.Join(root, group, file))
		if n, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			limit = min(limit, n)
		}
		if group == "/" {
			return limit
		}
	}
}
