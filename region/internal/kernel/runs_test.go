package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/simd"
)

// The kernels for runs are compared with a flood fill in package region. Here
// the assembly meets its twin on misaligned buffers between sentinels.

// fenced returns n elements at an odd offset, and a check that their
// surroundings are untouched.
func fenced[T comparable](t *testing.T, n int, sentinel T) (inner []T, check func()) {
	const before, after = 3, 70
	all := slices.Repeat([]T{sentinel}, before+n+after)
	return all[before : before+n : before+n], func() {
		t.Helper()
		if slices.ContainsFunc(slices.Concat(all[:before], all[before+n:]), func(x T) bool { return x != sentinel }) {
			t.Fatalf("a kernel wrote outside its %d elements", n)
		}
	}
}

func randomRow(rng *rand.Rand, width int) []uint64 {
	row, flip, on := make([]uint64, simd.Words(width)), 1+rng.IntN(3)*rng.IntN(150), false
	for x := range width {
		on = on != (rng.IntN(flip+1) == 0)
		row[x/64] |= bit(on) << (x % 64)
	}
	return row
}

type labelledRow struct {
	planes  []uint64
	labels  []uint32
	ranks   []Rank
	painted []uint32
	counts  [3]int
}

func labelRow(t *testing.T, width int, cells, above []uint64, diagonals bool) labelledRow {
	var checks []func()
	plane := func() []uint64 {
		p, check := fenced(t, len(cells)+1, uint64(7))
		clear(p)
		checks = append(checks, check)
		return p
	}
	top, l, none := Links{plane(), plane(), plane(), plane()}, Links{plane(), plane(), plane(), plane()}, plane()
	runsAbove, _ := top.Link(above, none, none, diagonals)
	runs, anyFurther := l.Link(cells, above, top.Starts, diagonals)

	labelsAbove, fresh := make([]uint32, runsAbove+1+LabelSlack), make([]uint32, runs)
	for i := range labelsAbove {
		labelsAbove[i] = uint32(i)
	}
	for i := range fresh {
		fresh[i] = uint32(1000 + i)
	}
	labels, checkLabels := fenced(t, runs+1+LabelSlack, uint32(7))
	ranks, checkRanks := fenced(t, runs+runsAbove+RankSlack, Rank{7, 7, 7})
	painted, checkPainted := fenced(t, width, uint32(7))
	taken := Inherit(labels, labelsAbove, fresh, l.Landings, l.Contacts, top.Starts)
	ranks = Ranks(ranks, l.Contacts, l.Starts, top.Starts)
	PaintRuns(painted, labels, cells, l.Starts)
	for _, check := range append(checks, checkLabels, checkRanks, checkPainted) {
		check()
	}
	return labelledRow{slices.Concat(l.Starts, l.Contacts, l.Landings, l.Further), labels[:runs+1], ranks, painted, [3]int{runs, taken, int(bit(anyFurther))}}
}

func TestRunKernelsEqualTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		width := 1 + rng.IntN(900)
		cells, above := randomRow(rng, width), randomRow(rng, width)
		if i%5 == 0 {
			copy(above, cells[:len(cells)/2])
		}
		got := labelRow(t, width, cells, above, i%2 == 0)
		if i%3 == 0 {
			simd.Narrowly(func() { got = labelRow(t, width, cells, above, i%2 == 0) })
		}
		var want labelledRow
		simd.Portably(func() { want = labelRow(t, width, cells, above, i%2 == 0) })
		if !slices.Equal(got.planes, want.planes) || !slices.Equal(got.labels, want.labels) ||
			!slices.Equal(got.ranks, want.ranks) || !slices.Equal(got.painted, want.painted) || got.counts != want.counts {
			t.Fatalf("the kernels differ on %x under %x", cells, above)
		}
	}
}
