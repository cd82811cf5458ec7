package harness

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
)

// The one rule for "best of several", which peers are handed too: repeat until
// both minimums are reached, or the maximum is.
const (
	minRounds = 3
	minTime   = 150 * time.Millisecond
	maxTime   = 2 * time.Second
	// Calls shorter than this are timed in batches.
	minBatch = time.Millisecond
)

// bestOf repeats round by that rule, and returns the least time of one call.
func (r *Run) bestOf(round func() (total time.Duration, calls int)) time.Duration {
	best, spent := time.Duration(math.MaxInt64), time.Duration(0)
	for n := 0; (n < minRounds || spent < minTime) && spent < maxTime; n++ {
		r.Check(r.ctx.Err())
		total, calls := round()
		best, spent = min(best, total/time.Duration(calls)), spent+total
	}
	return max(best, 1)
}

// Time returns the best time of several calls of f. Garbage is collected between
// rounds, off the clock, as a peer's results are freed between its rounds.
func (r *Run) Time(f func() error) time.Duration {
	calls := 1
	return r.bestOf(func() (time.Duration, int) {
		runtime.GC()
		start, n := time.Now(), calls
		for range n {
			r.Check(f())
		}
		total := time.Since(start)
		if total < minBatch {
			calls *= 2
		}
		return total, n
	})
}

// Allocated returns the bytes that one call of f allocates, garbage included.
func (r *Run) Allocated(f func() error) int64 {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties every sync.Pool.
	runtime.ReadMemStats(&before)
	r.Check(f())
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

// Peak returns the most that resident memory grows during one call of f. Only
// Linux tells; elsewhere it returns Allocated, which is no less.
func (r *Run) Peak(f func() error) int64 {
	runtime.GC()
	debug.FreeOSMemory()
	const resetHighWaterMark = "5"
	if os.WriteFile("/proc/self/clear_refs", []byte(resetHighWaterMark), 0) != nil {
		return r.Allocated(f)
	}
	before := r.highWaterMark()
	r.Check(f())
	return max(r.highWaterMark()-before, 0)
}

func (r *Run) highWaterMark() int64 {
	kb, err := strconv.ParseInt(strings.TrimSuffix(procField("/proc/self/status", "VmHWM"), " kB"), 10, 64)
	r.Check(err)
	return kb << 10
}

// procField returns the value on the first "name: value" line of a file, or "".
func procField(path, name string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if key, value, ok := strings.Cut(line, ":"); ok && strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
