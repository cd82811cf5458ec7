package volume

import (
	"cmp"
	"context"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/region"
)

// Label writes each cell's region into labels, or 0 if it is in none, and returns the
// number of regions. labels must be of the size of v's grids, and must not share memory
// with v.Values. After an error its cells are undefined.
func Label(ctx context.Context, v Volume, labels *grid.Grid[uint32], o Options) (count int, err error) {
	s, err := stackFor(v, o)
	if err != nil {
		return 0, err
	}
	if err := s.check("the grid of labels", labels); err != nil || s.empty() {
		return 0, err
	}
	return label(ctx, s, labels, o, budget.New(o.MaxMemory))
}

func label(ctx context.Context, s *stack, labels *grid.Grid[uint32], o Options, memory *budget.Budget) (count int, err error) {
	n, err := number(ctx, s, o, memory, labels)
	if err == nil && !n.painted {
		err = n.revisit(ctx, func(_, z int, pieces *region.Set) error { return pieces.Paint(labels.SubGrid(s.slice(z))) })
	}
	if err != nil {
		return 0, err
	}
	return n.count, n.eachSlab(func(_, z0, z1 int) error {
		var table []uint32
		for z := z1 - 1; z >= z0 && ctx.Err() == nil; z-- { // The last are still in the cache.
			table = append(append(table[:0], 0), n.regionsOf(z)...)
			image, painted := labels.SubGrid(s.slice(z)), n.painted || n.hasRegion(z)
			if image.Stride == image.Width {
				image.Width, image.Height = len(image.Cells), 1
			}
			for y := range image.Height {
				if !painted {
					clear(image.Row(y))
				} else if len(table) > 1 {
					renumber(image.Row(y), table)
				}
			}
		}
		return ctx.Err()
	})
}

// renumber replaces each piece with its entry in table.
func renumber(pieces, table []uint32) {
	for ; len(pieces) >= 8; pieces = pieces[8:] {
		p := (*[8]uint32)(pieces)
		p[0], p[1], p[2], p[3] = table[p[0]], table[p[1]], table[p[2]], table[p[3]]
		p[4], p[5], p[6], p[7] = table[p[4]], table[p[5]], table[p[6]], table[p[7]]
	}
	for i, piece := range pieces {
		pieces[i] = table[piece]
	}
}

// Select returns the cells of the regions that pass the filters, and the number of those regions.
func Select(ctx context.Context, v Volume, o Options) (cells *grid.Mask, count int, err error) {
	s, err := stackFor(v, o)
	if err != nil {
		return nil, 0, err
	}
	return selectCells(ctx, s, o, budget.New(o.MaxMemory))
}

func selectCells(ctx context.Context, s *stack, o Options, memory *budget.Budget) (*grid.Mask, int, error) {
	cells, err := s.newMask(memory)
	if err != nil || s.empty() {
		return cells, 0, err
	}
	n, err := number(ctx, s, o, memory, nil)
	if err != nil {
		return nil, 0, err
	}
	err = n.revisit(ctx, func(_, z int, pieces *region.Set) error {
		regions := n.regionsOf(z)
		pieces.Keep(func(piece int) bool { return regions[piece-1] != 0 })
		kept := pieces.Mask()
		for y := range s.height {
			copy(cells.Row(z*s.height+y), kept.Row(y))
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	return cells, n.count, nil
}

func (s *stack) newMask(memory *budget.Budget) (*grid.Mask, error) {
	if err := memory.Take("a mask", s.maskBytes()); err != nil {
		return nil, err
	}
	return grid.NewMask(s.width, s.rows()), nil
}

// Regions returns the regions of v that pass the filters, region 1 first.
func Regions(ctx context.Context, v Volume, o Options) ([]Region, error) {
	var regions []Region
	stream := Stream{Options: o}
	stream.Complete = func(r *Region) error {
		regions = append(regions, r.clone())
		return stream.memory.Take("the regions", 2*stream.shape.bytesPerRegion())
	}
	if err := cmp.Or(stream.Add(ctx, v), stream.Close(ctx)); err != nil {
		return nil, err
	}
	if !o.Labels {
		slices.SortFunc(regions, func(a, b Region) int { return cmp.Compare(a.Piece, b.Piece) })
	}
	return regions, nil
}
