// Package edt is the exact Euclidean distance transform: how far each cell is, in
// a straight line from centre to centre, from the nearest of some source cells.
//
// [Transform] gives the distances. [Spread] gives every cell the value of its
// nearest source, which makes a feature transform, a Voronoi partition or grown
// labels. [Erode] only asks which cells are far enough, and needs less memory.
//
// The method is separable, after Felzenszwalb and Huttenlocher, and Meijster: the
// nearest source in each column, then a lower envelope of parabolas along each row.
// A volume takes one such pass more.
// It takes O(cells) time. No result depends on the number of workers or on the CPU.
package edt

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/parallel"
)

// Options says how distances are measured. The zero value measures in cells,
// without limit, on all cores.
type Options struct {
	// CellWidth and CellHeight are the size of a cell. 0 stands for 1.
	CellWidth, CellHeight float64
	// Depth, unless 0, makes the masks and grids a volume of so many slices, which lie one
	// below the other as in package volume. CellDepth is their distance, and 0 stands for 1.
	Depth     int
	CellDepth float64
	// Max, if set, leaves the cells that are farther unreached. A cell at Max is
	// reached, though 3 × 0.05 rounds above 0.15.
	Max *float64
	// Workers is the most goroutines to use, and 0 means all cores.
	Workers int
	// MaxMemory, unless 0, limits the bytes that a call allocates. If it needs more,
	// it returns a *grid.MemoryError before it writes anything.
	MaxMemory int64
}

const (
	// maxSide keeps the difference of two rows, or of a row and noneAbove, within 32 bits.
	maxSide = 1 << 30
	// rounding is the share by which a squared distance may miss a limit that it is meant to equal.
	rounding = 1e-12
)

func (o *Options) cellSize() (width, height float64) {
	return cmp.Or(o.CellWidth, 1), cmp.Or(o.CellHeight, 1)
}

func (o *Options) check(m *grid.Mask) error {
	switch width, height := o.cellSize(); {
	case !(min(width, height) >= 1e-100 && max(width, height) <= 1e100):
		return fmt.Errorf("the size of a cell, %v by %v, is not between 1e-100 and 1e100", width, height)
	case o.CellDepth != 0 && !(o.CellDepth >= 1e-100 && o.CellDepth <= 1e100):
		return fmt.Errorf("the depth of a cell, %v, is not between 1e-100 and 1e100", o.CellDepth)
	case m != nil && (o.Depth < 0 || o.Depth > 0 && m.Height()%o.Depth != 0):
		return fmt.Errorf("%d rows do not make %d slices", m.Height(), o.Depth)
	case o.Max != nil && !(*o.Max >= 0):
		return fmt.Errorf("the greatest distance, %v, is not a number from 0 up", *o.Max)
	case o.Workers < 0:
		return fmt.Errorf("the number of workers, %d, is negative", o.Workers)
	case o.MaxMemory < 0:
		return fmt.Errorf("the memory limit, %d, is negative", o.MaxMemory)
	}
	return m.Validate()
}

func checkGrid[T any](what string, g *grid.Grid[T], sources *grid.Mask) error {
	if err := g.Validate(); err != nil {
		return fmt.Errorf("the %s: %w", what, err)
	}
	if g.Bounds() != sources.Bounds() {
		return fmt.Errorf("the %s are %d×%d but the sources are %d×%d", what, g.Width, g.Height, sources.Width(), sources.Height())
	}
	return nil
}

// Transform sets each cell of distances, which must be of the size of sources, to
// its distance from the nearest cell that is set in sources. A cell that none
// reaches gets +Inf. A float32 is the float64 rounded.
func Transform[T float32 | float64](ctx context.Context, sources *grid.Mask, distances *grid.Grid[T], o Options) error {
	if err := distances.Validate(); err != nil {
		return fmt.Errorf("the distances: %w", err)
	}
	return transform[uint8](ctx, sources, nil, distances, o)
}

// Spread gives each cell of values the value that its nearest source has there. Of
// sources that are equally near, the least value wins, and NaN is least of all.
// Sources, and cells that none reaches, keep their values. To learn the nearest
// source itself, give each its index as its value.
//
// Unless distances is nil, Spread also fills it as [Transform] does.
func Spread[V grid.Number](ctx context.Context, sources *grid.Mask, values *grid.Grid[V], distances *grid.Grid[float64], o Options) error {
	if err := values.Validate(); err != nil {
		return fmt.Errorf("the values: %w", err)
	}
	return transform(ctx, sources, values, distances, o)
}

// Bytes returns the most memory that [Transform] or [Spread] allocates on a map of
// that size. On a large map that is about a quarter of a byte for each cell. Of a volume, height
// is that of all the slices together.
func Bytes(width, height int, o Options) int64 {
	if o.Depth > 1 {
		return volumeBytes(width, height/o.Depth, o)
	}
	bands := bandsIn(height, bandHeight)
	columns := float64(width) + 2*blockWidth
	perColumn := 8*float64(bands) + float64(workersFor(bands, o))*(4*float64(min(height, bandHeight))+scratchPerColumn)
	// The allocator rounds sizes up.
	return budget.Bytes(1.125*columns*perColumn + 4096)
}

// scratchPerColumn is a worker's bytes for a row of sources above, and for an
// envelope or else a blockSearch.
const scratchPerColumn = 4 + 32

func workersFor(bands int, o Options) int { return min(parallel.Workers(o.Workers), bands) }

// metric measures squared distances. On square cells they are in cells, and so whole.
type metric struct {
	// across, down and deep are the squares of one step, and limit is the greatest square that is reached.
	across, down, deep, limit float64
	// scale turns a root into a distance.
	scale float64
}

func (o *Options) metric() metric {
	width, height := o.cellSize()
	depth := width
	if o.Depth > 1 {
		depth = cmp.Or(o.CellDepth, 1)
	}
	m := metric{across: width * width, down: height * height, deep: depth * depth, limit: math.MaxFloat64, scale: 1}
	if width == height && width == depth {
		m.across, m.down, m.deep, m.scale = 1, 1, 1, width
	}
	if o.Max != nil {
		reach := *o.Max / m.scale
		m.limit = min(m.limit, reach*reach*(1+rounding))
	}
	return m
}

// transform fills those of values and distances that are not nil.
func transform[V grid.Number, T float32 | float64](ctx context.Context, sources *grid.Mask, values *grid.Grid[V], distances *grid.Grid[T], o Options) error {
	err := o.check(sources)
	if err == nil && values != nil {
		err = checkGrid("values", values, sources)
	}
	if err == nil && distances != nil {
		err = checkGrid("distances", distances, sources)
	}
	if err != nil || sources.Bounds().Empty() {
		return err
	}
	width, height := sources.Width(), sources.Height()
	if o.Depth > 1 {
		return transformVolume(ctx, sources, values, distances, o)
	}
	if max(width, height) > maxSide {
		return fmt.Errorf("%w: the map is %d×%d, and the limit on a side is %d", grid.ErrTooLarge, width, height, maxSide)
	}
	if err := budget.New(o.MaxMemory).Take("the distance transform", Bytes(width, height, o)); err != nil {
		return err
	}

	m, bands := o.metric(), bandsIn(height, bandHeight)
	workers := workersFor(bands, o)
	columns := newColumns(ctx, sources, bandHeight, workers)
	inBlocks := values == nil && suitsBlocks(width, height, m) && columns.anySource()
	sweeps, finishers := make([]sweep, workers), make([]rowPass, workers)
	parallel.For(workers, bands, func(worker, band int) {
		if ctx.Err() != nil {
			return
		}
		switch {
		case finishers[worker] != nil:
		case inBlocks:
			finishers[worker] = blockRows(distances, m)
		default:
			finishers[worker] = newEnvelopeRows(sources, values, distances, m).row
		}
		sweeps[worker].band(ctx, columns, band, finishers[worker])
	})
	return ctx.Err()
}
