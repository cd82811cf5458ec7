package main

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/travel"
)

func init() {
	register(harness.Job{Name: "routes", Order: 300, Title: "Point-to-point queries", Run: runRoutes,
		About: "`gridflood path --queries` on whole MovingAI scenarios, against a textbook A* in C++ (-O2) that reuses its arrays. " +
			"A time is that of the whole process, loading and preparation included, divided by its queries. " +
			"The peer prepares nothing, so to keep its run short it answers every tenth query, from the shortest to the longest. " +
			"Those lengths must agree to 12 digits, and all with the published ones."})
	register(harness.Job{Name: "doors", Order: 305, Title: "A map that changes", Run: runDoors,
		About: "A `travel.Router` on caves with 8 neighbours answers the same random queries twice: on a map that stays as it is, " +
			"and with a cell opened or closed before each. Half of those doors begin as walls."})
}

func runRoutes(r *harness.Run) {
	for _, scenario := range []struct {
		name, headline string
		target         float64
	}{{"Berlin_0_1024", "A route across Berlin", 200}, {"8room_000", "", 20}, {"random512-10-0", "", 10}, {"maze512-1-0", "", 20}} {
		if !r.Wants(scenario.name) {
			continue
		}
		mapPath, ok := r.Public("movingai/" + scenario.name + ".map")
		if !ok {
			continue
		}
		table := r.Compare(harness.Comparison{Title: "A query of " + scenario.name, Peer: "C++ A*", Target: scenario.target, Headline: scenario.headline})
		r.OneThread(func() {
			ours := r.TimeProcess(harness.Command{Path: r.Gridflood(), Args: []string{"path", mapPath, "--queries", mapPath + ".scen", "--json"}})
			peer := r.TimeProcess(harness.Command{Path: r.BuildCPP("astar.cpp"), Args: []string{mapPath, everyTenthQuery(r, mapPath+".scen")}})
			queries := time.Duration(sameLengths(r, ours.Stdout, peer.Stdout, mapPath+".scen"))
			table.Add(scenario.name, ours.Time/queries, peer.Time/(queries/10))
		})
	}
}

func runDoors(r *harness.Run) {
	table := r.Compare(harness.Comparison{Title: "A change of one door and a query", Peer: "A query", AtMost: 2})
	for _, size := range []image.Point{{80, 50}, {1024, 1024}} {
		name := fmt.Sprintf("%d×%d", size.X, size.Y)
		if !r.Wants(name) {
			continue
		}
		open, rng := grid.NonZero(r.Map(gen.Caves, gen.Options{Width: size.X, Height: size.Y, Seed: 1})), rand.New(rand.NewPCG(1, 1))
		taken := map[image.Point]bool{}
		draw := func(count int, isOpen bool) (cells []image.Point) {
			for len(cells) < count {
				if p := image.Pt(rng.IntN(size.X), rng.IntN(size.Y)); open.At(p.X, p.Y) == isOpen && !taken[p] {
					cells, taken[p] = append(cells, p), true
				}
			}
			return cells
		}
		const queries = 200
		from, to, doors := draw(queries, true), draw(queries, true), append(draw(5, true), draw(5, false)...)
		timeQueries := func(changing bool) time.Duration {
			router, err := travel.NewRouter(open, travel.Options{Conn: grid.Eight})
			r.Check(err)
			var path []image.Point
			return r.Time(func() (err error) {
				for i := 0; i < queries && err == nil; i++ {
					if door := doors[i%len(doors)]; changing {
						r.Check(router.SetOpen(door, open.At(door.X, door.Y) == (i/len(doors)%2 == 1)))
					}
					path, _, err = router.Path(r.Context(), path, from[i:i+1], to[i:i+1])
				}
				return err
			}) / queries
		}
		r.OneThread(func() { // in turns, so that a busy spell of the machine cannot fall on one side alone
			changing, still := timeQueries(true), timeQueries(false)
			table.Add(name, min(changing, timeQueries(true)), min(still, timeQueries(false)))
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

// sameLengths compares our report with a scenario and with the peer's lines, and returns
// the number of queries.
func sameLengths(r *harness.Run, ours, peers []byte, scenario string) int {
	var report struct{ Results []struct{ Cost float64 } }
	r.Check(json.Unmarshal(ours, &report))
	text, err := os.ReadFile(scenario)
	r.Check(err)
	published, lines := strings.Split(strings.TrimSpace(string(text)), "\n")[1:], strings.Fields(string(peers))
	if len(published) != len(report.Results) || len(lines) != len(published)/10 {
		r.Failf("%d results, but the scenario has %d and the peer %d", len(report.Results), len(published), len(lines))
	}
	compare := func(query int, line string, tolerance float64) {
		fields := strings.Fields(line)
		want, err := strconv.ParseFloat(fields[len(fields)-1], 64)
		r.Check(err)
		if got := report.Results[query].Cost; math.Abs(got-want) > tolerance*want {
			r.Failf("query %d has the length %v, and not %v", query+1, got, want)
		}
	}
	for i, line := range published {
		compare(i, line, 1e-5)
	}
	for i, line := range lines {
		compare(10*i+9, line, 1e-12)
	}
	return len(published)
}
