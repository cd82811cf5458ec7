package main

import (
	"encoding/json"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gridflood/gridflood/bench/internal/harness"
)

func init() {
	register(harness.Job{Name: "routes", Order: 300, Title: "Point-to-point queries", Run: runRoutes,
		About: "`gridflood path --queries` on MovingAI scenarios, against a textbook A* in C++ (-O2) that reuses its arrays. " +
			"A time is that of the whole process, loading included, divided by its queries. " +
			"To keep the peer's run short, both sides answer every tenth query, from the shortest to the longest. Lengths must agree to 12 digits."})
}

func runRoutes(r *harness.Run) {
	const peerName = "C++ A*"
	berlin := r.Compare(harness.Comparison{Title: "A query of the Berlin scenario", Peer: peerName, Target: 50, Headline: "A route across Berlin"})
	others := r.Compare(harness.Comparison{Title: "A query of other scenarios", Peer: peerName})
	for _, name := range []string{"Berlin_0_1024", "8room_000", "random512-10-0", "maze512-1-0"} {
		if !r.Wants(name) {
			continue
		}
		mapPath, ok := r.Public("movingai/" + name + ".map")
		if !ok {
			continue
		}
		table, files := others, []string{mapPath, everyTenthQuery(r, mapPath+".scen")}
		if name == "Berlin_0_1024" {
			table = berlin
		}
		r.OneThread(func() {
			ours := r.TimeProcess(harness.Command{Path: r.Gridflood(), Args: []string{"path", files[0], "--queries", files[1], "--json"}})
			peer := r.TimeProcess(harness.Command{Path: r.BuildCPP("astar.cpp"), Args: files})
			queries := time.Duration(sameLengths(r, ours.Stdout, peer.Stdout))
			table.Add(name, ours.Time/queries, peer.Time/queries)
		})
	}
}

func everyTenthQuery(r *harness.Run, path string) string {
	text, err := os.ReadFile(path)
	r.Check(err)
	var kept []byte
	for i, line := range strings.SplitAfter(string(text), "\n") {
		if i%10 == 0 { // Line 0 is the heading.
			kept = append(kept, line...)
		}
	}
	return r.WriteFile("tenth.scen", kept)
}

// sameLengths compares our report with the peer's lines, and returns their number.
func sameLengths(r *harness.Run, ours, peers []byte) int {
	var report struct{ Results []struct{ Cost float64 } }
	r.Check(json.Unmarshal(ours, &report))
	lines := strings.Fields(string(peers))
	if len(lines) == 0 || len(lines) != len(report.Results) {
		r.Failf("%d results, but the peer has %d", len(report.Results), len(lines))
	}
	for i, line := range lines {
		want, err := strconv.ParseFloat(line, 64)
		r.Check(err)
		if got := report.Results[i].Cost; math.Abs(got-want) > 1e-12*want {
			r.Failf("query %d has the length %v, but the peer says %v", i+1, got, want)
		}
	}
	return len(lines)
}
