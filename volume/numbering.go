package volume

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/forest"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/region"
)

// numbering is the first pass over a volume in memory. It knows the region of every
// piece, but not where the pieces lie: a second pass finds them again.
type numbering struct {
	*stack
	options Options
	memory  *budget.Budget
	// Each of slabs goroutines takes some slices, and has workers for each slice.
	slabs, workers int

	count int
	// regionOf[before[z]+piece] is the region of a piece of slice z, or 0 if a filter
	// dropped it. before has one more entry, for the end.
	before   []uint32
	regionOf []uint32
	// painted is set if the first pass has left the pieces in the label image.
	painted bool
}

// cellsPerWorker repays waking another core.
const cellsPerWorker = 1 << 18

var errTooManyPieces = fmt.Errorf("%w: the slices have too many regions to number in 32 bits; a Stream has no such limit", grid.ErrTooLarge)

const maxPieces = min(math.MaxUint32, math.MaxInt) - maxSliceCells

// number makes the first pass over a volume that is not empty. labels may be nil.
func number(ctx context.Context, s *stack, o Options, memory *budget.Budget, labels *grid.Grid[uint32]) (*numbering, error) {
	if err := memory.Take("the slices", 4*int64(s.Depth)); err != nil {
		return nil, err
	}
	n := &numbering{stack: s, options: o, memory: memory, before: make([]uint32, s.Depth+1)}
	workers := parallel.Workers(o.Workers)
	if o.Workers == 0 { // Workers that were asked for are used, which lets small tests reach the seams.
		workers = int(min(int64(workers), int64(s.width)*int64(s.rows())/cellsPerWorker+1))
	}
	// Half of the memory is left for the pieces.
	room := memory.Left() / 2 / (32 * int64(s.width*s.height))
	n.slabs = max(1, int(min(int64(workers), int64(s.Depth/2), room)))
	n.workers = workers / n.slabs

	if o.Labels || s.filtersByTally(o) {
		return n, n.byStream(ctx)
	}
	var image []uint32
	if n.painted = labels != nil && labels.Stride == labels.Width; n.painted {
		image = labels.Cells
	}
	return n, n.bySlabs(ctx, image)
}

// filtersByTally reports whether a filter needs more of a region than whether it is enclosed.
func (s *stack) filtersByTally(o Options) bool {
	return o.MinArea > 1 || o.MaxArea > 0 || o.Largest > 0 || s.Seeds != nil
}

// eachSlab calls do for the slices [z0, z1) of every slab, in parallel.
func (n *numbering) eachSlab(do func(slab, z0, z1 int) error) error {
	errs := make([]error, n.slabs)
	parallel.For(n.slabs, n.slabs, func(_, slab int) {
		z0, z1 := parallel.Split(n.Depth, n.slabs, slab)
		errs[slab] = do(slab, z0, z1)
	})
	return cmp.Or(errs...)
}

// bySlabs is the first pass where no filter needs a tally. Member 0 of each forest is
// all that is in no region, so a piece on the border is dropped by a union with it.
func (n *numbering) bySlabs(ctx context.Context, image []uint32) error {
	forests := make([]forest.Forest, n.slabs)
	err := n.eachSlab(func(slab, z0, z1 int) (err error) {
		forests[slab], err = n.uniteSlab(ctx, z0, z1, image)
		return err
	})
	if err != nil {
		return err
	}
	var total int64
	for z, pieces := range n.before {
		if total += int64(pieces); total > maxPieces {
			return errTooManyPieces
		}
		n.before[z] = uint32(total)
	}
	all := forests[0].Extend(int(total) + 1)
	for slab := 1; slab < n.slabs; slab++ {
		z0, _ := parallel.Split(n.Depth, n.slabs, slab)
		for member, parent := range forests[slab][1:] {
			if parent != 0 {
				parent += n.before[z0-1]
			}
			all.Union(n.before[z0-1]+uint32(member)+1, parent)
		}
	}
	n.count, n.regionOf = all.Number(all)-1, all
	for i := range all {
		all[i]--
	}
	return nil
}

// uniteSlab returns the forest of the pieces of the slices [z0, z1), after those of the
// slice before, which it labels again. It leaves the number of each slice's pieces in n.before.
func (n *numbering) uniteSlab(ctx context.Context, z0, z1 int, image []uint32) (forest.Forest, error) {
	w, err := newSlicer(n.stack, n.options.Conn, newPieceFinder(n.options, n.workers, n.memory), image != nil)
	if err != nil {
		return nil, err
	}
	trees, area := forest.Forest{0}, n.width*n.height
	for z := max(z0-1, 0); z < z1; z++ {
		var pieces []uint32
		if image != nil && z >= z0 {
			pieces = image[z*area:][:area]
		}
		if _, err := w.next(ctx, n.stack, z, pieces); err != nil {
			return nil, err
		}
		if len(trees) > maxPieces {
			return nil, errTooManyPieces
		}
		if err := n.memory.Take("the pieces", bytesPerPiece*int64(w.now.count)); err != nil {
			return nil, err
		}
		w.now.base = uint32(len(trees) - 1)
		trees = trees.Extend(len(trees) + w.now.count)
		w.unite(trees)
		if z >= z0 {
			n.before[z+1] = uint32(w.now.count)
			if n.options.Enclosed {
				w.dropBorder(trees, z == 0 || z == n.Depth-1)
			}
		}
	}
	return trees, nil
}

// bytesPerPiece allows for a table that doubles, and for a second one.
const bytesPerPiece = 16

// dropBorder unites the pieces at the edges of the slice in hand, or all, with member 0.
func (w *slicer) dropBorder(trees forest.Forest, all bool) {
	drop := func(piece uint32) {
		if piece != 0 {
			trees.Union(0, w.now.base+piece)
		}
	}
	for piece := 1; all && piece <= w.now.count; piece++ {
		drop(uint32(piece))
	}
	pieces := w.now.pieces
	for x := range w.width {
		drop(pieces[x])
		drop(pieces[len(pieces)-1-x])
	}
	for first := 0; first < len(pieces); first += w.width {
		drop(pieces[first])
		drop(pieces[first+w.width-1])
	}
}

// byStream is the first pass for any options.
func (n *numbering) byStream(ctx context.Context) error {
	var firsts []uint32
	earlier := forest.Forest{0}
	stream := Stream{Options: n.options, memory: n.memory, Complete: func(r *Region) error {
		firsts = append(firsts, uint32(r.Piece))
		return nil
	}}
	stream.Options.Axes = nil
	stream.Joined = func(piece, to int64) error {
		earlier = earlier.Extend(int(piece) + 1)
		earlier[piece] = uint32(to)
		return nil
	}
	bare := *n.stack
	bare.Marks, bare.Measures = nil, nil
	err := stream.addStack(ctx, &bare, func(z int) error {
		if stream.pieces > maxPieces {
			return errTooManyPieces
		}
		n.before[z+1] = uint32(stream.pieces)
		return n.memory.Take("the pieces", bytesPerPiece*int64(n.before[z+1]-n.before[z]))
	})
	if err = cmp.Or(err, stream.Close(ctx)); err != nil {
		return err
	}
	if !n.options.Labels {
		slices.Sort(firsts)
	}
	n.count, n.regionOf = len(firsts), make([]uint32, n.before[n.Depth]+1)
	for i, piece := range firsts {
		n.regionOf[piece] = uint32(i + 1)
	}
	for piece, to := range earlier {
		n.regionOf[piece] = n.regionOf[to]
	}
	return nil
}

// regionsOf returns the region of each piece of slice z, that of piece 1 first.
func (n *numbering) regionsOf(z int) []uint32 { return n.regionOf[n.before[z]+1 : n.before[z+1]+1] }

// revisit is the second pass. It calls visit, in order within a slab, with the pieces of
// each slice that has a region.
func (n *numbering) revisit(ctx context.Context, visit func(slab, z int, pieces *region.Set) error) error {
	return n.eachSlab(func(slab, z0, z1 int) error {
		// The first pass has shown that the slices fit in memory.
		f := newPieceFinder(n.options, n.workers, nil)
		var v, spare values
		for z := z0; z < z1; z++ {
			if !n.hasRegion(z) {
				continue
			}
			if n.values != nil {
				v = n.values.slice(n.slice(z), false, &spare)
			}
			pieces, err := f.find(ctx, n.stack, z, v)
			if err == nil {
				err = visit(slab, z, pieces)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (n *numbering) hasRegion(z int) bool {
	return slices.ContainsFunc(n.regionsOf(z), func(region uint32) bool { return region != 0 })
}
