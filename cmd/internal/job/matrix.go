package job

import (
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/travel"
)

// Matrix is the cost from each source to each other.
type Matrix struct {
	// Costs has a row for each origin, and +Inf for no route.
	Costs *grid.Grid[float64]
	// Places has the first cell of each source, or -1,-1 if it has none.
	Places []image.Point
}

// matrixOf numbers some places, and has measure find the costs among them.
func (t *Terrain) matrixOf(list []place, measure func(travel.Sources) (*grid.Grid[float64], error)) (*Matrix, error) {
	sources, err := t.sourcesOf(list, true)
	if err != nil {
		return nil, err
	}
	_, end := t.run.host.Begin(Task{Name: "matrix"})
	defer end()
	m := new(Matrix)
	if m.Costs, err = measure(sources); err != nil {
		return nil, err
	}
	if more := emptyAtEnd(list); more > 0 {
		measured, count := m.Costs, m.Costs.Height+more
		if err := t.run.takeEach(int64(count)*int64(count), "pair", 8, 0); err != nil {
			return nil, err
		}
		defer t.Memory.Return(8 * int64(count) * int64(count))
		m.Costs = &grid.Grid[float64]{Cells: slices.Repeat([]float64{math.Inf(1)}, count*count), Width: count, Height: count, Stride: count}
		for y := range measured.Height {
			copy(m.Costs.Row(y), measured.Row(y))
		}
	}
	if m.Costs.Height == 1 {
		t.run.hintf("--matrix has only one source, since the cells of a selector that touch are one; repeat --from, or use --from-file")
	}
	m.Places = slices.Repeat([]image.Point{{-1, -1}}, m.Costs.Height)
	for i := len(sources.Cells) - 1; i >= 0; i-- {
		m.Places[sources.Groups[i]-1] = sources.Cells[i]
	}
	return m, t.run.takeEach(int64(len(m.Costs.Cells)), "pair", 8, 0)
}

// emptyAtEnd counts the sources that follow the last with a cell. No search sees them.
func emptyAtEnd(list []place) (count int) {
	for _, p := range list {
		if p.file == nil {
			count = 0
			continue
		}
		for cells := range p.file.sources {
			if count++; len(cells) > 0 {
				count = 0
			}
		}
	}
	return count
}

func (t *Terrain) costMatrix(sources travel.Sources) (*grid.Grid[float64], error) {
	o := t.moves()
	o.Groups = sources.Groups
	return t.costs.matrix(t.run.ctx, sources.Cells, o)
}

// straightMatrix reads each row off a Euclidean transform, which it makes in scratch.
func (t *Terrain) straightMatrix(sources travel.Sources, scratch *grid.Grid[float64], o edt.Options) (*grid.Grid[float64], error) {
	count := int(slices.Max(sources.Groups))
	if err := t.run.takeEach(int64(count)*int64(count), "pair", 8, 0); err != nil {
		return nil, err
	}
	defer t.Memory.Return(8 * int64(count) * int64(count))
	matrix, mask := grid.New[float64](count, count), new(grid.Mask)
	o.MaxMemory = t.Memory.Left()
	for origin := range count {
		if err := mask.Reset(scratch.Width, scratch.Height); err != nil {
			return nil, err
		}
		for i, p := range sources.Cells {
			if int(sources.Groups[i]) == origin+1 {
				mask.Set(p.X, p.Y, true)
			}
		}
		if err := edt.Transform(t.run.ctx, mask, scratch, o); err != nil {
			return nil, err
		}
		row := matrix.Row(origin)
		for i := range row {
			row[i] = math.Inf(1)
		}
		for i, p := range sources.Cells {
			row[sources.Groups[i]-1] = min(row[sources.Groups[i]-1], scratch.At(p.X, p.Y))
		}
	}
	return matrix, nil
}
