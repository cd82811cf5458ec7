package stress_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
	"github.com/gridflood/gridflood/cmd/internal/cli"
	"github.com/gridflood/gridflood/cmd/internal/stress"
)

// A known problem is one that docs/stress-grid.md gives flags for. With no fault its
// solver is a brute force. ours answers it by the command on that page.
type known struct {
	options casegen.GridOptions
	solve   func(b board, fault string) int
	faults  []string
	ours    func(input string, b board) int
}

var knownProblems = map[string]known{
	"islands": {
		casegen.GridOptions{Cells: "01"}, islands, []string{"eight neighbours", "only right and down", "rows for columns"},
		func(input string, _ board) int { return gridflood(input, "regions - --of 1 --summary --json").Count },
	},
	"rotting oranges": {
		casegen.GridOptions{Cells: "0,1,2", Layout: "spaced"}, oranges, []string{"only the first", "one minute more", "fresh ones are forgotten"},
		func(input string, b board) int {
			if len(b.find(2)) == 0 {
				return -min(len(b.find(1)), 1)
			} else if r := gridflood(input, "distance - --from =2 --json"); r.Reached == r.Open {
				return r.Max
			}
			return -1
		},
	},
	"breaking a wall": {
		casegen.GridOptions{Cells: "01", Pins: []string{"0,0=0", "-1,-1=0"}}, breakingAWall, []string{"one table of visits", "only if need be"},
		func(input string, b board) int {
			best := -1
			for word := range strings.FieldsSeq(run(input, fmt.Sprintf("path - --from 0,0 --to %d,%d --open 0,1 --cost-table testdata/walls.csv --rule enter --corridor -", b.size.X-1, b.size.Y-1))) {
				if cost, err := strconv.ParseFloat(word, 64); err == nil && cost < 2e7 && (best < 0 || int(cost)%1e7+1 < best) {
					best = int(cost)%1e7 + 1
				}
			}
			return best
		},
	},
	"shortest bridge": {
		casegen.GridOptions{Cells: "0,1", Layout: "spaced", Regions: []string{"1:2"}, Square: true}, bridge, []string{"from one cell"},
		func(input string, _ board) int {
			return gridflood(input, "breach - --from =1 --door 0 --together --json").Cost
		},
	},
	"trapping rain water": {
		casegen.GridOptions{Cells: "0..20000"}, rainWater, []string{"along rows and columns", "eight neighbours"},
		func(input string, _ board) int {
			return gridflood(input, "fill - --separator space --heights --json").Volume
		},
	},
}

func run(input, line string) string {
	var out, problems bytes.Buffer
	if cli.Run(context.Background(), strings.Fields(line+" --skip-rows 1"), strings.NewReader(input), &out, &problems) == 2 {
		panic(problems.String())
	}
	return out.String()
}

func gridflood(input, line string) (r struct{ Count, Open, Reached, Max, Cost, Volume int }) {
	if err := json.Unmarshal([]byte(run(input, line)), &r); err != nil {
		panic(err)
	}
	return r
}

func (k known) program(answer func(input string, b board) int) stress.Program {
	return func(_ context.Context, input []byte, _ int) (outcome stress.Outcome, _ error) {
		defer func() {
			if cause := recover(); cause != nil {
				outcome.Crash = fmt.Sprint(cause)
			}
		}()
		return stress.Outcome{Stdout: fmt.Appendln(nil, answer(string(input), parse(string(input))))}, nil
	}
}

func (k known) solver(fault string) stress.Program {
	return k.program(func(_ string, b board) int { return k.solve(b, fault) })
}

func (k known) test(t *testing.T, program stress.Program, seed uint64, runs int) *stress.Report {
	t.Helper()
	o := k.options
	o.MinSize, o.MaxSize, o.Header = image.Pt(1, 1), image.Pt(12, 12), "{h} {w}"
	p, err := casegen.Grid(o)
	if err != nil {
		t.Fatal(err)
	}
	r, err := stress.Run(t.Context(), program, stress.Options{Problem: p, Reference: k.solver(""), Seed: seed, Runs: runs, ShrinkTime: time.Hour, Workers: 1})
	if err != nil || r.Skipped > 0 || r.OneAnswer {
		t.Fatalf("%+v, %v", r, err)
	}
	return r
}

func TestFaultsInProblemsThatWeDoNotKnowAreCaughtAndShrunk(t *testing.T) {
	for name, k := range knownProblems {
		for _, fault := range k.faults {
			for seed := range uint64(3) {
				r := k.test(t, k.solver(fault), seed, stress.DefaultRuns)
				if r.Failure == nil {
					t.Errorf("%s, %s, seed %d: not caught", name, fault, seed)
				} else if t.Logf("%s, %s: run %d, %q", name, fault, r.Run, r.Input); r.Cells() > 25 || !r.Minimal {
					t.Errorf("%s, %s, seed %d: shrunk only to\n%s", name, fault, seed, r.Input)
				}
			}
		}
	}
}

func TestOurCommandsAnswerTheKnownProblems(t *testing.T) {
	for name, k := range knownProblems {
		if r := k.test(t, k.program(k.ours), 1, 300); r.Failure != nil {
			t.Errorf("%s: %s%q, not %q, for\n%s", name, r.Crash, r.Stdout, r.Expected, r.Input)
		}
	}
}

type board struct {
	size  image.Point
	cells map[image.Point]int
}

func parse(input string) board {
	b, lines := board{cells: map[image.Point]int{}}, strings.Split(strings.TrimSpace(input), "\n")
	fmt.Sscan(lines[0], &b.size.Y, &b.size.X)
	for y, line := range lines[1:] {
		row := strings.Fields(line)
		if len(row) < b.size.X {
			row = strings.Split(line, "")
		}
		for x, word := range row {
			b.cells[image.Pt(x, y)], _ = strconv.Atoi(word)
		}
	}
	return b
}

func (b board) find(value int) (found []image.Point) {
	for i := range b.size.X * b.size.Y {
		if p := image.Pt(i%b.size.X, i/b.size.X); b.cells[p] == value {
			found = append(found, p)
		}
	}
	return found
}

var ways = []image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}

func waysOf(fault string) []image.Point {
	return ways[:4+map[string]int{"eight neighbours": 4, "only right and down": -2}[fault]]
}

// flood returns the steps to each cell that can be reached over cells of that value.
func (b board) flood(from []image.Point, over int, ways []image.Point) map[image.Point]int {
	steps := map[image.Point]int{}
	for _, p := range from {
		steps[p] = 0
	}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		for _, way := range ways {
			next := queue[0].Add(way)
			_, seen := steps[next]
			if value, ok := b.cells[next]; ok && value == over && !seen {
				steps[next], queue = steps[queue[0]]+1, append(queue, next)
			}
		}
	}
	return steps
}

func islands(b board, fault string) (count int) {
	for _, start := range b.find(1) {
		if b.cells[start] == 1 && (fault != "rows for columns" || start.X < b.size.Y) {
			count++
			for p := range b.flood([]image.Point{start}, 1, waysOf(fault)) {
				b.cells[p] = 0
			}
		}
	}
	return count
}

func oranges(b board, fault string) (minutes int) {
	rotten := b.find(2)
	if fault == "only the first" {
		rotten = rotten[:min(1, len(rotten))]
	}
	steps := b.flood(rotten, 1, ways[:4])
	for _, p := range b.find(1) {
		if steps[p] == 0 && fault != "fresh ones are forgotten" {
			return -1
		}
		minutes = max(minutes, steps[p])
	}
	if fault == "one minute more" && minutes > 0 {
		minutes++
	}
	return minutes
}

// breakingAWall tries every wall in turn.
func breakingAWall(b board, fault string) int {
	goal, best := b.size.Sub(image.Pt(1, 1)), -1
	if fault == "one table of visits" {
		steps, broken := map[image.Point]int{{}: 1}, map[image.Point]int{}
		for queue := []image.Point{{}}; len(queue) > 0; queue = queue[1:] {
			for _, way := range ways[:4] {
				at, next := queue[0], queue[0].Add(way)
				if wall, ok := b.cells[next]; ok && steps[next] == 0 && broken[at]+wall < 2 {
					steps[next], broken[next], queue = steps[at]+1, broken[at]+wall, append(queue, next)
				}
			}
		}
		return steps[goal] - 1 + min(steps[goal], 1)
	}
	for _, p := range append([]image.Point{{}}, b.find(1)...) {
		was := b.cells[p]
		b.cells[p] = 0
		if steps, ok := b.flood([]image.Point{{}}, 0, ways[:4])[goal]; ok && (best < 0 || steps+1 < best) {
			if best = steps + 1; was == 0 && fault == "only if need be" {
				break
			}
		}
		b.cells[p] = was
	}
	return best
}

// bridge tries every pair of cells.
func bridge(b board, fault string) int {
	land, best := b.find(1), b.size.X+b.size.Y
	first := b.flood(land[:1], 1, ways[:4])
	for p := range first {
		for _, q := range land {
			if _, same := first[q]; !same && (fault != "from one cell" || p == land[0]) {
				best = min(best, max(p.X-q.X, q.X-p.X)+max(p.Y-q.Y, q.Y-p.Y)-1)
			}
		}
	}
	return best
}

// rainWater floods the map, and lets it drain until nothing moves.
func rainWater(b board, fault string) (volume int) {
	level := map[image.Point]int{} // 0 off the map
	for p := range b.cells {
		level[p] = 1 << 30
	}
	for moved := true; moved; {
		moved = false
		for p, ground := range b.cells {
			for _, way := range waysOf(fault) {
				rim := level[p.Add(way)]
				if fault == "along rows and columns" {
					rim = 0
					for q := p; q.In(image.Rectangle{Max: b.size}); q = q.Add(way) {
						rim = max(rim, b.cells[q])
					}
				}
				if max(rim, ground) < level[p] {
					level[p], moved = max(rim, ground), true
				}
			}
		}
	}
	for p, ground := range b.cells {
		volume += level[p] - ground
	}
	return volume
}
