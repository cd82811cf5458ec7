package route

import (
	"image"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel/internal/bitmap"
)

// regions tells which region an open cell is in. It keeps runs of cells, which
// take far less memory than a label for each.
type regions struct {
	count   int
	rowEnds []int   // row y has the runs from rowEnds[y] up to rowEnds[y+1]
	lastX   []int32 // of each run
	numbers []int32 // of each run's region, from 0
	// stale says that the map has changed, so that one region may stand for several.
	stale bool
	bytes int64 // that were taken for them
}

// RegionsAreStale reports whether [Map.FindRegions] might spare some searches.
func (m *Map) RegionsAreStale() bool { return m.regions.stale }

// FindRegions finds them afresh. If it fails, the whole map is taken for one.
func (m *Map) FindRegions(open *bitmap.Bitmap, workers int) error {
	m.dropRegions()
	memory := &budget.Account{What: "the map for routes", From: m.memory}
	found, err := findRegions(open, &m.moves, workers, memory)
	if err == nil {
		err = found.join(m, open, memory)
	}
	if err != nil {
		memory.Return(memory.Held())
		return err
	}
	m.regions, m.regions.bytes = found, memory.Held()
	return nil
}

func (m *Map) dropRegions() {
	m.memory.Return(m.regions.bytes)
	m.regions = regions{count: 1, stale: true}
}

// findRegions takes a long strip for one region, since its runs are so short or its
// rows so long that labelling them would cost more than a search.
func findRegions(open *bitmap.Bitmap, set *moves.Set, workers int, memory *budget.Account) (regions, error) {
	if open.Full || min(open.Width, open.Height) < 32 && max(open.Width, open.Height) > 4096 {
		return regions{count: 1}, nil
	}
	if !memory.Take(open.MaskBytes()) {
		return regions{}, memory.Err()
	}
	mask, runs := open.Mask(), 0
	for y := range open.Height {
		var before uint64
		for _, word := range mask.Row(y) {
			runs, before = runs+bits.OnesCount64(word&^(word<<1|before)), word>>63
		}
	}
	// The tables are paid for first, so that labelling gets only what is left.
	tables := 8 * (int64(runs) + int64(open.Height) + 1)
	if !memory.Take(tables) {
		return regions{}, memory.Err()
	}
	o := region.Options{Workers: workers, MaxMemory: memory.From.Left()}
	if set.Count == 8 && set.Sides == 0 {
		o.Conn = grid.Eight // Any other diagonal step can be made in two straight ones.
	}
	found, err := region.Find(mask, o)
	if err != nil {
		return regions{}, err
	}
	r := regions{count: found.Len()}
	if r.count < 2 {
		memory.Return(tables)
		return r, nil
	}
	r.rowEnds, r.lastX, r.numbers = make([]int, open.Height+1), make([]int32, 0, runs), make([]int32, 0, runs)
	for run := range found.Runs() {
		r.lastX, r.numbers = append(r.lastX, int32(run.X1-1)), append(r.numbers, int32(run.Region-1))
		r.rowEnds[run.Y+1]++
	}
	for y := range open.Height {
		r.rowEnds[y+1] += r.rowEnds[y]
	}
	return r, nil
}

// join gives one number to the regions that links join, by union-find.
func (r *regions) join(m *Map, open *bitmap.Bitmap, memory *budget.Account) error {
	if r.count < 2 || m.links.Len() == 0 {
		return nil
	}
	parents := budget.Resize[int32](memory, nil, r.count)
	if err := memory.Err(); err != nil {
		return err
	}
	for i := range parents {
		parents[i] = int32(i)
	}
	root := func(n int32) int32 {
		for ; parents[n] != n; n = parents[n] {
			parents[n] = parents[parents[n]]
		}
		return n
	}
	for _, step := range m.links.All() {
		a, b := image.Pt(m.point(int32(m.links.End(int(step))))), image.Pt(m.point(int32(m.links.End(int(step^1)))))
		if open.At(a.X, a.Y) && open.At(b.X, b.Y) {
			parents[root(r.of(a))] = root(r.of(b))
		}
	}
	for i, n := range r.numbers {
		r.numbers[i] = root(n)
	}
	return nil
}

func (r *regions) of(p image.Point) int32 {
	if r.count < 2 {
		return 0
	}
	first := r.rowEnds[p.Y]
	i, _ := slices.BinarySearch(r.lastX[first:r.rowEnds[p.Y+1]], int32(p.X))
	return r.numbers[first+i]
}

// sharing returns, in the memory of dst, those of cells that share a region with
// one of others. seen has a false for each region, and is left so.
func (r *regions) sharing(dst, cells, others []image.Point, seen []bool) []image.Point {
	for _, p := range others {
		seen[r.of(p)] = true
	}
	dst = dst[:0]
	for _, p := range cells {
		if seen[r.of(p)] {
			dst = append(dst, p)
		}
	}
	for _, p := range others {
		seen[r.of(p)] = false
	}
	return dst
}
