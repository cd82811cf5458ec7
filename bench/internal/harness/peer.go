package harness

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"time"
)

// Args are a peer's arguments, which reach it as name=value. A grid goes as the
// path that Save returns.
type Args map[string]any

// Peer is what a peer reports.
type Peer struct {
	Time time.Duration // of its best call
	Peak int64         // the greatest resident memory of its whole process
	// Growth is how far a Python peer's timed calls raised its resident memory.
	// It is 0 except on Linux.
	Growth int64
	answer string
}

// Python runs a function of a file in peers/. See peers/peer.py.
func (r *Run) Python(file, function string, args Args) Peer {
	return r.askPeer(r.Program("python"), []string{filepath.Join(peersFolder, file), "function=" + function}, args)
}

// CPP builds and runs a file in peers/. See peers/peer.hpp.
func (r *Run) CPP(file string, args Args) Peer {
	return r.askPeer(r.BuildCPP(file), nil, args)
}

func (r *Run) askPeer(program string, words []string, args Args) Peer {
	answer := r.Path("answer.grid")
	all := Args{
		"answer": answer, "threads": runtime.GOMAXPROCS(0), "min_rounds": minRounds,
		"min_time": minTime.Seconds(), "max_time": maxTime.Seconds(), "min_batch": minBatch.Seconds(),
	}
	maps.Copy(all, args)
	for name, value := range all {
		words = append(words, fmt.Sprintf("%s=%v", name, value))
	}
	p := r.Exec(Command{Path: program, Args: words})
	var report struct {
		Seconds  float64
		Growth   int64
		Versions map[string]string
	}
	if err := json.Unmarshal(p.Stdout, &report); err != nil || report.Seconds <= 0 {
		r.Failf("%s %q printed %q, not its time", program, words, p.Stdout)
	}
	maps.Copy(r.versions, report.Versions)
	return Peer{time.Duration(report.Seconds * float64(time.Second)), p.Peak, report.Growth, answer}
}
