// Package gen makes seeded maps for trying things out and for the benchmark.
//
// Cells come from integer arithmetic alone, so the same options give the same
// map on every CPU, with any number of cores.
package gen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/parallel"
)

// Options choose one map of a kind. A kind ignores what it has no use for.
type Options struct {
	Width, Height int
	Seed          uint64
	// Grain is the size of the map's features in cells, or 0 for the kind's own.
	Grain int
	// Density is the share of cells that are 1, or 0 for the kind's own.
	Density float64
	// Workers is 0 for all cores.
	Workers int
}

const (
	maxGrain = 1 << 16
	maxSide  = 1<<31 - 1
	// maxCells bounds a map that is made whole. Larger ones are made by bands.
	maxCells = 1 << 32
)

// Kind is a family of maps.
type Kind struct {
	Name  string
	About string // one line, for help texts
	// Max is the greatest value. If it is 1, then 1 is open and 0 is wall.
	// Other kinds hold values from 1.
	Max uint8
	// Grain and Density are the defaults, or 0 if the kind has no such option.
	Grain   int
	Density float64

	// A kind has one of these two.
	rows  func(o Options) rowFiller
	whole func(dst *grid.Grid[uint8], o Options)
}

// A rowFiller writes the rows of the map from y0 on into dst. Several
// goroutines may call it at once.
type rowFiller func(dst *grid.Grid[uint8], y0 int)

// The kinds of map.
var (
	Noise     = Kind{Name: "noise", About: "random squares, one grain on a side", Max: 1, Grain: 1, Density: 0.5, rows: noise}
	Blobs     = Kind{Name: "blobs", About: "rounded patches with holes", Max: 1, Grain: 64, Density: 0.5, rows: blobs}
	Caves     = Kind{Name: "caves", About: "winding caverns, nearly all joined", Max: 1, whole: caves}
	Maze      = Kind{Name: "maze", About: "a maze with one way between any two cells", Max: 1, Grain: 1, whole: maze}
	Rings     = Kind{Name: "rings", About: "concentric square rings", Max: 1, Grain: 1, rows: rings}
	Terrain   = Kind{Name: "terrain", About: "smooth costs from 1 to 100", Max: 100, Grain: 128, rows: terrain}
	LandCover = Kind{Name: "landcover", About: "ragged patches of classes 1 to 9", Max: 9, Grain: 64, rows: landCover}
	Open      = Kind{Name: "open", About: "no walls at all", Max: 1, rows: open}
	Scattered = Kind{Name: "scattered", About: "open ground with 20% scattered walls", Max: 1, Grain: 1, Density: 0.8, rows: noise}
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{Noise, Blobs, Caves, Maze, Rings, Terrain, LandCover, Open, Scattered}
}

// Lookup returns the kind of that name.
func Lookup(name string) (Kind, error) {
	var names []string
	for _, k := range Kinds() {
		if k.Name == name {
			return k, nil
		}
		names = append(names, k.Name)
	}
	return Kind{}, fmt.Errorf("no kind of map is named %q; there are %s", name, strings.Join(names, ", "))
}

// Make returns a whole map.
func (k Kind) Make(o Options) (*grid.Grid[uint8], error) {
	o, err := k.complete(o)
	if err != nil {
		return nil, err
	}
	if int64(o.Width)*int64(o.Height) > maxCells {
		return nil, fmt.Errorf("a %d×%d map is too large to make in memory", o.Width, o.Height)
	}
	g := grid.New[uint8](o.Width, o.Height)
	if err := g.Validate(); err != nil {
		return nil, err
	}
	switch {
	case len(g.Cells) == 0:
	case k.Banded():
		fillInParallel(k.rows(o), g, 0, o.Workers)
	default:
		k.whole(g, o)
	}
	return g, nil
}

// Banded reports whether [Kind.Bands] works for k.
func (k Kind) Banded() bool { return k.rows != nil }

// Bands makes any rows of a map without the others.
type Bands struct {
	fill          rowFiller
	width, height int
	workers       int
}

// Bands returns the map that Make would, to be read piece by piece.
func (k Kind) Bands(o Options) (*Bands, error) {
	o, err := k.complete(o)
	if err != nil {
		return nil, err
	}
	if !k.Banded() {
		return nil, fmt.Errorf("%s cannot be made band by band", k.Name)
	}
	return &Bands{k.rows(o), o.Width, o.Height, o.Workers}, nil
}

// Fill writes the rows from y0 on into dst, which must be as wide as the map
// and end within it. Several goroutines may call it at once.
func (b *Bands) Fill(dst *grid.Grid[uint8], y0 int) error {
	if err := dst.Validate(); err != nil {
		return err
	}
	if dst.Width != b.width || y0 < 0 || y0 > b.height-dst.Height {
		return fmt.Errorf("a %d×%d band at row %d does not fit a %d×%d map", dst.Width, dst.Height, y0, b.width, b.height)
	}
	if dst.Width > 0 && dst.Height > 0 {
		fillInParallel(b.fill, dst, y0, b.workers)
	}
	return nil
}

// complete checks o and fills in the defaults.
func (k Kind) complete(o Options) (Options, error) {
	switch {
	case o.Width < 0 || o.Height < 0 || o.Width > maxSide || o.Height > maxSide:
		return o, fmt.Errorf("the size, %d×%d, must be from 0 to %d on a side", o.Width, o.Height, maxSide)
	case o.Grain < 0 || o.Grain > maxGrain:
		return o, fmt.Errorf("the grain, %d, must be from 1 to %d", o.Grain, maxGrain)
	case !(o.Density >= 0 && o.Density <= 1):
		return o, fmt.Errorf("the density, %v, must be above 0 and at most 1", o.Density)
	}
	o.Grain, o.Density = cmp.Or(o.Grain, k.Grain), cmp.Or(o.Density, k.Density)
	return o, nil
}

func fillInParallel(fill rowFiller, dst *grid.Grid[uint8], y0, workers int) {
	const cellsPerTask = 1 << 20
	tasks := min(dst.Height, 1+dst.Width*dst.Height/cellsPerTask)
	parallel.For(parallel.Workers(workers), tasks, func(_, task int) {
		from, to := parallel.Split(dst.Height, tasks, task)
		fill(&grid.Grid[uint8]{Cells: dst.Cells[from*dst.Stride:], Width: dst.Width, Height: to - from, Stride: dst.Stride}, y0+from)
	})
}
