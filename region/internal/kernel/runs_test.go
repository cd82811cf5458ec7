package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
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

// checkBits compares what fill writes, on both kernels, with want for each bit.
func checkBits(t *testing.T, n int, fill func(dst []uint64), want func(i int) bool) {
	t.Helper()
	test := func() {
		dst, check := fenced(t, simd.Words(n), ^uint64(0))
		fill(dst)
		check()
		for i := range 64 * len(dst) {
			if got := dst[i/64]>>(i%64)&1 != 0; got != (i < n && want(i)) {
				t.Fatalf("%s: bit %d of %d is %v", simd.Name(), i, n, got)
			}
		}
	}
	test()
	simd.Portably(test)
}

func checkEqual[T grid.Number](t *testing.T, values ...T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for n := range 200 {
		cells := make([]T, n+1)
		for i := range cells {
			cells[i] = values[rng.IntN(len(values))]
		}
		a, b := cells[:n], cells[1:]
		checkBits(t, n, func(dst []uint64) { Equal(dst, a, b) }, func(i int) bool { return a[i] == b[i] || a[i] != a[i] && b[i] != b[i] })
	}
}

func TestEqual(t *testing.T) {
	var zero float32
	checkEqual[uint8](t, 0, 1, 128)
	checkEqual[int16](t, 0, 1, 256, -1)
	checkEqual[uint32](t, 0, 1, 1<<16, 1<<31)
	checkEqual[int64](t, 0, 1, 1<<40)
	checkEqual(t, zero, -zero, zero/zero, 1)
}
