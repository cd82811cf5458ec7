package breach

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
)

// puzzle is a question as Costs takes it, and the slow, obvious way to answer it.
type puzzle struct {
	cost *grid.Grid[float64]
	from []image.Point
	Options
}

func (z puzzle) String() string {
	return fmt.Sprintf("%d×%d costs %v from %v %+v", z.cost.Width, z.cost.Height, z.cost.Cells, z.from, z.Options)
}

func (z puzzle) cells(which func(cost float64) bool) (cells []image.Point) {
	for i, c := range z.cost.Cells {
		if which(c) {
			cells = append(cells, image.Pt(i%z.cost.Width, i/z.cost.Width))
		}
	}
	return cells
}

func isDoor(cost float64) bool { return cost > 0 && !math.IsInf(cost, 1) }

// stranded floods from the target, and returns the places that it does not reach.
func (z puzzle) stranded(opened []image.Point) (places []image.Point) {
	w, h := z.cost.Width, z.cost.Height
	dry := testmaps.MaskOf(w, h, func(x, y int) bool { return z.cost.At(x, y) == 0 })
	for _, p := range opened {
		dry.Set(p.X, p.Y, true)
	}
	stack, wet := slices.Clone(z.To), grid.NewMask(w, h)
	if z.Together {
		stack = append(stack, z.from[0])
	} else if len(z.To) == 0 {
		for i := range max(w, h) {
			stack = append(stack, image.Pt(i, 0), image.Pt(i, h-1), image.Pt(0, i), image.Pt(w-1, i))
		}
	}
	for len(stack) > 0 {
		p := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !dry.At(p.X, p.Y) || wet.At(p.X, p.Y) {
			continue
		}
		wet.Set(p.X, p.Y, true)
		for i := range 9 {
			if dx, dy := i%3-1, i/3-1; dx*dy == 0 || z.Conn == grid.Eight {
				stack = append(stack, p.Add(image.Pt(dx, dy)))
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(z.from), func(p image.Point) bool { return wet.At(p.X, p.Y) })
}

func (z puzzle) price(doors []image.Point) (cost float64) {
	for _, p := range doors {
		cost += z.cost.At(p.X, p.Y)
	}
	return cost
}

// optimum tries every set of doors.
func (z puzzle) optimum() float64 {
	doors, best := z.cells(isDoor), math.Inf(1)
	var opened []image.Point
	for set := 1<<len(doors) - 1; set >= 0; set-- {
		opened = opened[:0]
		for i, p := range doors {
			if set>>i&1 != 0 {
				opened = append(opened, p)
			}
		}
		if cost := z.price(opened); cost < best && len(z.stranded(opened)) == 0 {
			best = cost
		}
	}
	return best
}

// solve also checks all that can be known of a plan without the optimum.
func (z puzzle) solve(t *testing.T) *Plan {
	t.Helper()
	p, err := Costs(t.Context(), z.cost, z.from, z.Options)
	if err != nil {
		t.Fatalf("%v: %v", z, err)
	}
	cutOff := z.stranded(z.cells(isDoor))
	switch {
	case p.Found != (len(cutOff) == 0) || p.Found != (len(p.CutOff) == 0) || !z.Together && !slices.Equal(p.CutOff, cutOff):
		t.Fatalf("%v: %+v, but %v are cut off", z, p, cutOff)
	case !p.Found:
	case len(z.stranded(p.Doors)) > 0:
		t.Fatalf("%v: %+v leaves out %v", z, p, z.stranded(p.Doors))
	case p.Cost != z.price(p.Doors) || len(slices.Compact(slices.Clone(p.Doors))) != len(p.Doors):
		t.Fatalf("%v: %+v does not pay each door once", z, p)
	case p.LowerBound > p.Cost || p.Optimal && p.LowerBound != p.Cost:
		t.Fatalf("%v: %+v contradicts its bound", z, p)
	}
	return p
}

// randomPuzzle has at most the given number of doors. Its other cells are walls
// with the given probability.
func randomPuzzle(rng *rand.Rand, side, doors, places int, walls float64) puzzle {
	z := puzzle{cost: grid.New[float64](1+rng.IntN(side), 1+rng.IntN(side))}
	prices := [][]float64{{1}, {1, 2, 3, 7}, {0.1, 0.2, 0.3, math.Pi}, {1e-3, 1, 1e6}, {1<<30 - 1, 1 << 30, 1<<31 + 1}, {1e-44, 3e-44}, {1e60, 3e60}}[rng.IntN(7)]
	for i, cell := range rng.Perm(len(z.cost.Cells)) {
		if i < doors {
			z.cost.Cells[cell] = prices[rng.IntN(len(prices))]
		} else if rng.Float64() < walls {
			z.cost.Cells[cell] = math.Inf(1)
		}
	}
	usable := z.cells(func(c float64) bool { return !math.IsInf(c, 1) })
	for range places {
		p := usable[rng.IntN(len(usable))]
		if z.from = append(z.from, p); rng.IntN(5) > 0 {
			z.cost.Set(p.X, p.Y, 0)
		}
	}
	z.Conn = grid.Conn(rng.IntN(3) / 2)
	switch rng.IntN(4) {
	case 0, 1:
		z.Together = true
	case 2:
		for range 1 + rng.IntN(3) {
			z.To = append(z.To, usable[rng.IntN(len(usable))])
		}
	}
	return z
}

func atMost(a, b float64) bool { return a <= b*(1+1e-13) }

// checkAgainst holds the exact search and the heuristic to a known optimum.
func (z puzzle) checkAgainst(t *testing.T, optimum float64) {
	t.Helper()
	for _, z.Heuristic = range []bool{false, true} {
		p := z.solve(t)
		if !p.Found {
			return
		}
		if !atMost(p.LowerBound, optimum) || !atMost(optimum, p.Cost) || !p.Optimal && !z.Heuristic {
			t.Fatalf("%v: %+v, but the optimum is %v", z, p, optimum)
		}
	}
}

func TestEqualsATrialOfEverySet(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		z := randomPuzzle(rng, 5, 8+rng.IntN(6), 1+rng.IntN(5), rng.Float64())
		z.checkAgainst(t, z.optimum())
	}
}

// plainOptimum is Dreyfus–Wagner on the cells themselves, with no pruning and no
// queue. It needs Together.
func (z puzzle) plainOptimum() float64 {
	w, h, cost := z.cost.Width, z.cost.Height, z.cost.Cells
	best := make([][]float64, 1<<(len(z.from)-1))
	for set := 1; set < len(best); set++ {
		row := slices.Repeat([]float64{math.Inf(1)}, len(cost))
		for i, p := range z.from[1:] {
			if set == 1<<i {
				row[p.Y*w+p.X] = 0
			}
		}
		for part := (set - 1) & set; part > 0; part = (part - 1) & set {
			for v := range row {
				row[v] = min(row[v], best[part][v]+best[set^part][v])
			}
		}
		for changed := true; changed; {
			changed = false
			for u := range row {
				for i := range 9 {
					x, y := u%w+i%3-1, u/w+i/3-1
					if x >= 0 && x < w && y >= 0 && y < h && (i%2 == 1 || z.Conn == grid.Eight) && row[u]+cost[u] < row[y*w+x] {
						row[y*w+x], changed = row[u]+cost[u], true
					}
				}
			}
		}
		best[set] = row
	}
	root := z.from[0].Y*w + z.from[0].X
	return best[len(best)-1][root] + cost[root]
}

func TestPruningLosesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 150 {
		z := randomPuzzle(rng, 18, 150+rng.IntN(150), 4+rng.IntN(6), rng.Float64())
		z.Together, z.To = true, nil
		z.checkAgainst(t, z.plainOptimum())
	}
}
