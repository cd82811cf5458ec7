package sysmem

import (
	"fmt"
	"math"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// machine heeds the limits of the control groups that hold this process.
func machine() int64 {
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
}

func unusedByProcess() int64 {
	return min(unused(unix.RLIMIT_AS, "VmSize:"), unused(unix.RLIMIT_DATA, "VmData:"))
}

// unused returns what is left of a resource limit, whose use is in that field of
// /proc/self/status. Go's runtime takes over a gigabyte of addresses as it starts.
func unused(resource int, field string) int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil || limit.Cur > math.MaxInt64 {
		return math.MaxInt64
	}
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), field)
	var kilobytes int64
	fmt.Sscan(rest, &kilobytes)
	// The heap grows by whole arenas. Small maps fit in the one that it has.
	const arena, least = 64 << 20, 2 << 20
	return max(int64(limit.Cur)-kilobytes<<10-arena, least)
}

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
