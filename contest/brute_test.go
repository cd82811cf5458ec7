package contest_test

import (
	"bytes"
	"fmt"
	"image"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/contest"
	"github.com/gridflood/gridflood/internal/testmaps"
)

// board is a map for the slow, obvious solvers.
type board [][]byte

// randomBoard draws each cell from a random part of cells, and then places each of once.
func randomBoard(rng *rand.Rand, width, height int, cells, once string) board {
	from := rng.IntN(len(cells) / 2)
	cells = cells[from : len(cells)-rng.IntN(len(cells)/2)]
	all := make([]byte, width*height)
	for i := range all {
		all[i] = cells[rng.IntN(len(cells))]
	}
	for i, at := range rng.Perm(len(all))[:len(once)] {
		all[at] = once[i]
	}
	return slices.Collect(slices.Chunk(all, width))
}

func (b board) String() string            { return string(bytes.Join(b, []byte("\n"))) + "\n" }
func (b board) withHeader() string        { return fmt.Sprintf("%d %d\n%s", len(b), len(b[0]), b) }
func (b board) clone() board              { return bytes.Fields([]byte(b.String())) }
func (b board) set(p image.Point, c byte) { b[p.Y][p.X] = c }

func (b board) is(p image.Point, symbols string) bool {
	return p.In(image.Rect(0, 0, len(b[0]), len(b))) && strings.IndexByte(symbols, b[p.Y][p.X]) >= 0
}

func (b board) onBorder(p image.Point) bool {
	return p.X == 0 || p.Y == 0 || p.X == len(b[0])-1 || p.Y == len(b)-1
}

func (b board) find(symbols string) (found []image.Point) {
	for y := range b {
		for x := range b[y] {
			if b.is(image.Pt(x, y), symbols) {
				found = append(found, image.Pt(x, y))
			}
		}
	}
	return found
}

func around(p image.Point) [4]image.Point {
	return [4]image.Point{{p.X - 1, p.Y}, {p.X + 1, p.Y}, {p.X, p.Y - 1}, {p.X, p.Y + 1}}
}

// flood returns the cells that start reaches through symbols, and overwrites them.
func (b board) flood(start image.Point, symbols string) []image.Point {
	cells := []image.Point{start}
	b.set(start, '~')
	for i := 0; i < len(cells); i++ {
		for _, p := range around(cells[i]) {
			if b.is(p, symbols) {
				b.set(p, '~')
				cells = append(cells, p)
			}
		}
	}
	return cells
}

// sideUpTo is mostly small, and now and then a little more or less than a word of bits.
func sideUpTo(rng *rand.Rand, most int) int {
	if rng.IntN(30) == 0 {
		return 62 + rng.IntN(5)
	}
	return 1 + rng.IntN(most)
}

// eachSeed runs trial, which returns an input, its output and a check of the explanation.
func eachSeed(t *testing.T, problem string, trial func(*rand.Rand) (input, want string, explains func(*contest.Answer) bool)) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		outputs := map[string]bool{}
		for seed := range uint64(1500) {
			input, want, explains := trial(rand.New(rand.NewPCG(seed, 0)))
			for _, explain := range []bool{false, true} {
				answer, err := contest.Solve(t.Context(), problem, []byte(input), contest.Options{Explain: explain})
				if err != nil {
					t.Fatalf("%v in\n%s", err, input)
				}
				if string(answer.Output) != want || explain && !explains(answer) {
					t.Fatalf("got %q, %v and %+v, want %q for\n%s", answer.Output, answer.Warnings, answer.Cases, want, input)
				}
			}
			outputs[want] = true
		}
		if len(outputs) < 6 {
			t.Errorf("the maps are too alike: their answers are %v", outputs)
		}
	})
}

func TestSheepAgainstFloodFill(t *testing.T) {
	eachSeed(t, "sheep", func(rng *rand.Rand) (string, string, func(*contest.Answer) bool) {
		b := randomBoard(rng, 2+sideUpTo(rng, 8), 2+sideUpTo(rng, 8), "#######.ov.#.ov...", "")
		rest, sheepLeft, wolvesLeft, strays := b.clone(), 0, 0, false
		var pens []contest.Pen
		for _, start := range b.find(".ov") {
			if rest.is(start, "~") {
				continue
			}
			pen := contest.Pen{Cells: rest.flood(start, ".ov")}
			for _, p := range pen.Cells {
				if b.is(p, "o") {
					pen.Sheep++
				} else if b.is(p, "v") {
					pen.Wolves++
				}
			}
			if pen.Sheep > pen.Wolves {
				sheepLeft += pen.Sheep
			} else {
				wolvesLeft += pen.Wolves
			}
			if pen.Sheep+pen.Wolves > 0 {
				pens, strays = append(pens, pen), strays || slices.ContainsFunc(pen.Cells, b.onBorder)
			}
		}
		return b.withHeader(), fmt.Sprintln(sheepLeft, wolvesLeft), func(a *contest.Answer) bool {
			return strays == (len(a.Warnings) > 0) && slices.EqualFunc(a.Cases[0].Pens, pens, func(got, want contest.Pen) bool {
				slices.SortFunc(want.Cells, func(p, q image.Point) int { return (p.Y-q.Y)*1000 + p.X - q.X })
				return got.Sheep == want.Sheep && got.Wolves == want.Wolves && slices.Equal(got.Cells, want.Cells)
			})
		}
	})
}

func TestSurroundedAgainstFloodFill(t *testing.T) {
	eachSeed(t, "surrounded", func(rng *rand.Rand) (string, string, func(*contest.Answer) bool) {
		b := randomBoard(rng, sideUpTo(rng, 9), sideUpTo(rng, 9), "XXXXOXOOO", "")
		after := b.clone()
		for _, p := range b.find("O") {
			if b.onBorder(p) {
				after.flood(p, "O")
			}
		}
		return b.String(), strings.NewReplacer("O", "X", "~", "O").Replace(after.String()), func(a *contest.Answer) bool {
			return slices.Equal(a.Cases[0].Captured, after.find("O"))
		}
	})
}

func (b board) letsBothOut(doors []image.Point) bool {
	for _, prisoner := range b.find("$") {
		opened := b.clone()
		for _, door := range doors {
			if !b.is(door, "#") {
				return false
			}
			opened.set(door, '.')
		}
		if !slices.ContainsFunc(opened.flood(prisoner, ".$"), b.onBorder) {
			return false
		}
	}
	return true
}

func TestJailbreakAgainstEverySetOfDoors(t *testing.T) {
	eachSeed(t, "jailbreak", func(rng *rand.Rand) (string, string, func(*contest.Answer) bool) {
		b := randomBoard(rng, 2+rng.IntN(6), 2+rng.IntN(6), "****#*#*#.#*..", "")
		for range 2 {
			free := b.find("*#.")
			if inner := slices.DeleteFunc(slices.Clone(free), b.onBorder); len(inner) > 0 && rng.IntN(8) > 0 {
				free = inner
			}
			b.set(free[rng.IntN(len(free))], '$')
		}
		doors := b.find("#")
		rng.Shuffle(len(doors), func(i, j int) { doors[i], doors[j] = doors[j], doors[i] })
		for ; len(doors) > 10; doors = doors[1:] {
			b.set(doors[0], "*."[rng.IntN(2)])
		}
		fewest, want := len(doors)+1, "IMPOSSIBLE\n"
		for set := uint(0); set < 1<<len(doors) && (set > 0 || b.letsBothOut(doors)); set++ {
			if bits.OnesCount(set) >= fewest {
				continue
			}
			var chosen []image.Point
			for i, door := range doors {
				if set>>i&1 != 0 {
					chosen = append(chosen, door)
				}
			}
			if b.letsBothOut(chosen) {
				fewest, want = len(chosen), fmt.Sprintln(len(chosen))
			}
		}
		return "1\n" + b.withHeader(), want, func(a *contest.Answer) bool {
			c := a.Cases[0]
			if fewest > len(doors) {
				return c.Impossible && a.Warnings != nil
			}
			return !c.Impossible && a.Warnings == nil && len(c.Doors) == fewest && b.letsBothOut(c.Doors)
		}
	})
}

// spread plays a minute in which all cells that are what take their neighbours that are into.
func (b board) spread(what byte, into string) {
	for _, from := range b.find(string(what)) {
		for _, p := range around(from) {
			if b.is(p, into) {
				b.set(p, what)
			}
		}
	}
}

func TestFireMinuteByMinute(t *testing.T) {
	eachSeed(t, "fire", func(rng *rand.Rand) (string, string, func(*contest.Answer) bool) {
		width, height := sideUpTo(rng, 14), sideUpTo(rng, 14)
		b := randomBoard(rng, width, height, "###..#......", "JFFFFF"[:min(width*height, 1+rng.IntN(6))])
		// J stands wherever the person could be.
		now, want := b.clone(), "IMPOSSIBLE\n"
		for minute := 1; ; minute++ {
			if slices.ContainsFunc(now.find("J"), b.onBorder) {
				want = fmt.Sprintln(minute)
				break
			}
			could := now.find("J")
			now.spread('F', ".J")
			moved := false
			for _, from := range could {
				for _, p := range around(from) {
					if now.is(p, ".") {
						now.set(p, 'J')
						moved = true
					}
				}
			}
			if !moved {
				break
			}
		}
		return b.withHeader(), want, func(a *contest.Answer) bool {
			route, burning := a.Cases[0].Route, b.clone()
			if a.Cases[0].Impossible {
				return want == "IMPOSSIBLE\n" && route == nil
			}
			for i, p := range route[1:] {
				burning.spread('F', ".J")
				if near := around(route[i]); !burning.is(p, ".") || !slices.Contains(near[:], p) {
					return false
				}
			}
			return b.is(route[0], "J") && b.onBorder(route[len(route)-1]) && fmt.Sprintln(len(route)) == want
		}
	})
}
