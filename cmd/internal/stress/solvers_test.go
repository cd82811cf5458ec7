package stress

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"strings"
)

// solver solves a problem the way that contestants do, with the fault that it
// names. With none it is right.
type solver struct{ problem, fault string }

// faults lists every faulty solver but those that only a large input shows up.
var faults = map[string][]string{
	"sheep":      {"tie goes to the sheep", "eight neighbours", "counts kept between pens", "only the first pen", "square maps", "losers are counted"},
	"3187":       {"sheep are o"},
	"surrounded": {"one side forgotten", "eight neighbours", "square maps", "only lone cells", "thin boards"},
	"jailbreak": {"sealed cell at distance 0", "sealed floor at distance 0", "shared door paid twice", "meeting door paid thrice",
		"must meet inside", "plain queue", "only the dearer prisoner", "best kept between cases"},
	"fire": {"unreached cell burns at once", "tie is safe", "start on the border", "only the first fire", "only the last fire",
		"needs a fire", "fire passes walls", "fire spreads diagonally", "fire starts early", "one side forgotten", "square maps"},
	"fire-uva":  {"fires kept between cases", "tie is safe", "only the first case"},
	"fire-bapc": {"height first", "fires kept between cases", "unreached cell burns at once"},
}

const far = 1 << 28

var (
	fourWays  = []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
	eightWays = append([]image.Point{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}, fourWays...)
)

type board [][]byte

func (b board) has(p image.Point) bool { return p.In(image.Rect(0, 0, len(b[0]), len(b))) }
func (b board) at(p image.Point) byte  { return b[p.Y][p.X] }

func (b board) find(symbols string) (found []image.Point) {
	for y, row := range b {
		for x, c := range row {
			if strings.IndexByte(symbols, c) >= 0 {
				found = append(found, image.Pt(x, y))
			}
		}
	}
	return found
}

func (b board) onBorder(p image.Point, sides []image.Point) bool {
	for _, way := range sides {
		if !b.has(p.Add(way)) {
			return true
		}
	}
	return false
}

// search returns the cost of reaching each cell, or far. A step costs what enter
// says, and far if it is barred. Unless it may revisit cells, it is right only
// where all steps cost the same.
func (b board) search(from, ways []image.Point, revisit bool, enter func(p image.Point, after int) int) func(image.Point) int {
	costs := make([]int, len(b)*len(b[0]))
	cost := func(p image.Point) *int { return &costs[p.Y*len(b[0])+p.X] }
	for i := range costs {
		costs[i] = far
	}
	for _, p := range from {
		*cost(p) = 0
	}
	for queue := append([]image.Point(nil), from...); len(queue) > 0; queue = queue[1:] {
		here := *cost(queue[0])
		for _, way := range ways {
			if p := queue[0].Add(way); b.has(p) && (revisit || *cost(p) == far) {
				if c := here + enter(p, here); c < *cost(p) {
					*cost(p) = c
					queue = append(queue, p)
				}
			}
		}
	}
	return func(p image.Point) int { return *cost(p) }
}

func (b board) avoiding(wall byte) func(image.Point, int) int {
	return func(p image.Point, _ int) int { return choose(b.at(p) == wall, far, 1) }
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func (s solver) solve(in *strings.Reader, out io.Writer) {
	if s.problem == "surrounded" {
		s.surrounded(in, out)
		return
	}
	count, best := 1, far
	var fires []image.Point
	if s.problem == "jailbreak" || strings.HasPrefix(s.problem, "fire-") {
		fmt.Fscan(in, &count)
	}
	for range choose(s.fault == "only the first case", 1, count) {
		var height, width int
		fmt.Fscan(in, &height, &width)
		if s.problem == "fire-bapc" && s.fault != "height first" {
			height, width = width, height
		}
		b := make(board, height)
		for y := range b {
			fmt.Fscan(in, &b[y])
			b[y] = b[y][:choose(s.fault == "square maps", min(width, height), width)]
		}
		switch s.problem {
		case "sheep", "3187":
			sheep, wolves := s.sheep(b)
			fmt.Fprintln(out, sheep, wolves)
		case "jailbreak":
			best = min(s.jailbreak(b), choose(s.fault == "best kept between cases", best, far))
			fmt.Fprintln(out, best)
		default:
			fires = append(choose(s.fault == "fires kept between cases", fires, nil), b.find("F*")...)
			fmt.Fprintln(out, s.fire(b, fires))
		}
	}
}

func (s solver) sheep(b board) (allSheep, allWolves int) {
	letter := choose(s.problem == "3187" && s.fault != "sheep are o", byte('k'), 'o')
	sheep, wolves := 0, 0
	var visit func(p image.Point)
	visit = func(p image.Point) {
		if !b.has(p) || b.at(p) == '#' {
			return
		}
		sheep += choose(b.at(p) == letter, 1, 0)
		wolves += choose(b.at(p) == 'v', 1, 0)
		b[p.Y][p.X] = '#'
		for _, way := range choose(s.fault == "eight neighbours", eightWays, fourWays) {
			visit(p.Add(way))
		}
	}
	for _, start := range b.find("okv") {
		if b.at(start) == '#' {
			continue
		}
		if s.fault != "counts kept between pens" {
			sheep, wolves = 0, 0
		}
		visit(start)
		if s.fault == "counts in a byte" {
			sheep, wolves = sheep%256, wolves%256
		}
		if sheep > wolves || sheep == wolves && s.fault == "tie goes to the sheep" {
			allSheep += sheep
		} else {
			allWolves += wolves + choose(s.fault == "losers are counted", sheep, 0)
		}
		if s.fault == "only the first pen" {
			break
		}
	}
	return allSheep, allWolves
}

func (s solver) surrounded(in io.Reader, out io.Writer) {
	var cells [][]string
	json.NewDecoder(in).Decode(&cells)
	var b board
	for _, row := range cells {
		b = append(b, []byte(strings.Join(row, "")))
	}
	if s.fault == "thin boards" {
		_ = b[1][1]
	}
	var shore []image.Point
	for _, p := range b.find("O") {
		last := choose(s.fault == "square maps", len(b), len(b[0])) - 1
		if p.X == last || b.onBorder(p, fourWays[1:choose(s.fault == "one side forgotten", 3, 4)]) {
			shore = append(shore, p)
		}
	}
	steps := b.search(shore, choose(s.fault == "eight neighbours", eightWays, fourWays), false, b.avoiding('X'))
	for _, p := range b.find("O") {
		if steps(p) == far && (s.fault != "only lone cells" || b[p.Y][p.X+1] == 'X') {
			cells[p.Y][p.X] = "X"
		}
	}
	spaced, _ := json.MarshalIndent(cells, "", " ")
	out.Write(spaced)
}

// jailbreak adds three searches at a meeting cell, on a map with a rim of floor.
func (s solver) jailbreak(inner board) int {
	rim := []byte(strings.Repeat(".", len(inner[0])+2))
	b := board{rim}
	for _, row := range inner {
		b = append(b, []byte("."+string(row)+"."))
	}
	b = append(b, rim)
	var doors []func(image.Point) int
	for _, from := range append(b.find("$"), image.Point{}) {
		doors = append(doors, b.search([]image.Point{from}, fourWays, s.fault != "plain queue", func(p image.Point, _ int) int {
			barred := s.fault == "must meet inside" && from != image.Point{} && b.onBorder(p, fourWays)
			return choose(b.at(p) == '*' || barred, far, choose(b.at(p) == '#', 1, 0))
		}))
	}
	switch first, second := doors[0](image.Point{}), doors[1](image.Point{}); s.fault {
	case "shared door paid twice":
		return first + second
	case "only the dearer prisoner":
		return max(first, second)
	}
	best := far
	for _, p := range b.find(".#$") {
		sum := doors[0](p) + doors[1](p) + doors[2](p)
		if sum >= far && (s.fault == "sealed cell at distance 0" || s.fault == "sealed floor at distance 0" && b.at(p) == '.') {
			sum = 0
		}
		if b.at(p) == '#' && s.fault != "meeting door paid thrice" {
			sum -= 2
		}
		best = min(best, sum)
	}
	return best
}

func (s solver) fire(b board, fires []image.Point) string {
	switch {
	case s.fault == "needs a fire":
		_ = fires[0]
	case s.fault == "only the first fire" && len(fires) > 0:
		fires = fires[:1]
	case s.fault == "only the last fire" && len(fires) > 0:
		fires = fires[len(fires)-1:]
	}
	burns := b.search(fires, choose(s.fault == "fire spreads diagonally", eightWays, fourWays), false,
		b.avoiding(choose(s.fault == "fire passes walls", byte(0), '#')))
	lead := map[string]int{"tie is safe": -1, "fire starts early": 1}[s.fault]
	minutes := b.search(b.find("J@"), fourWays, false, func(p image.Point, after int) int {
		lost := burns(p) <= after+1+lead || burns(p) == far && s.fault == "unreached cell burns at once"
		return choose(b.at(p) == '#' || lost, far, 1)
	})
	best := far
	for _, p := range b.find(choose(s.fault == "start on the border", ".", ".J@")) {
		if b.onBorder(p, fourWays[:choose(s.fault == "one side forgotten", 3, 4)]) {
			best = min(best, minutes(p)+1)
		}
	}
	return choose(best == far || best > 9999 && s.fault == "infinity is 9999", "IMPOSSIBLE", fmt.Sprint(best))
}
