package edt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/cells"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/simd"
)

// A volume's first pass is a map's, on a mask that has a whole slice for each row. That
// gives every cell its nearest source in front and behind. Each slice is then finished by
// itself: along its columns, for which it is transposed, and along its rows.

// bandDepth is a volume's bandHeight. A band holds 4 bytes for each of its cells.
const bandDepth = 16

func volumeBytes(width, height int, o Options) int64 {
	bands := bandsIn(o.Depth, bandDepth)
	// A slice's squares and its values are held twice, in 8 bytes each at most.
	perCell := float64(o.Depth)/8 + 8*float64(bands) + float64(workersFor(bands, o))*(4*float64(min(o.Depth, bandDepth)+1)+32)
	lines := float64(workersFor(bands, o)) * scratchPerColumn * (float64(width) + float64(height) + 4*blockWidth)
	return budget.Bytes(1.125*(perCell*(float64(width)*float64(height)+64)+lines) + 4096)
}

func transformVolume[V grid.Number, T float32 | float64](ctx context.Context, sources *grid.Mask, values *grid.Grid[V], distances *grid.Grid[T], o Options) error {
	width, height := sources.Width(), sources.Height()/o.Depth
	if float64(width)*float64(height) > maxSide || o.Depth > maxSide {
		return fmt.Errorf("%w: the volume has %d slices of %d×%d, and the limit on slices and on the cells of one is %d", grid.ErrTooLarge, o.Depth, width, height, maxSide)
	}
	if err := budget.New(o.MaxMemory).Take("the distance transform", volumeBytes(width, height, o)); err != nil {
		return err
	}
	flat := grid.NewMask(width*height, o.Depth)
	for z := range o.Depth {
		cells.Flatten(flat.Row(z), sources, z*height, (z+1)*height)
	}
	m, bands := o.metric(), bandsIn(o.Depth, bandDepth)
	workers := workersFor(bands, o)
	columns := newColumns(ctx, flat, bandDepth, workers)
	inBlocks := values == nil && volumeSuitsBlocks(width, height, o.Depth, m) && columns.anySource()
	sweeps, finishers := make([]sweep, workers), make([]rowPass, workers)
	parallel.For(workers, bands, func(worker, band int) {
		if ctx.Err() != nil {
			return
		}
		switch {
		case finishers[worker] != nil:
		case inBlocks:
			finishers[worker] = blockSlices(distances, height, m)
		default:
			finishers[worker] = newEnvelopeSlices(values, distances, width, height, o.Depth, m).slice
		}
		sweeps[worker].band(ctx, columns, band, finishers[worker])
	})
	return ctx.Err()
}

func volumeSuitsBlocks(width, height, depth int, m metric) bool {
	return simd.Vector() && m.across == m.down && m.across == m.deep && min(width, height) >= blockWidth/2 &&
		math.Hypot(math.Hypot(float64(width+2*blockWidth), float64(height+2*blockWidth)), float64(depth)) < farRows
}

// blockSlices finishes slices of cubic cells, by a blockSearch along each axis.
func blockSlices[T float32 | float64](distances *grid.Grid[T], height int, m metric) rowPass {
	width := distances.Width
	down, across := newBlockSearch(height), newBlockSearch(width)
	rows, columns := mem.Make[uint32](roundUp(width*height, lanes)), mem.Make[uint32](width*height)
	return func(z int, front, behind []int32) {
		squareGaps(rows, front, behind, int32(z))
		transpose(columns, rows, width, height)
		for column := range slices.Chunk(columns, height) {
			if slices.ContainsFunc(column, func(square uint32) bool { return square < farRows*farRows }) {
				copy(down.heights, column)
				down.search(farRows) // The column before is in another plane, and says nothing of this one.
				copy(column, down.squares)
			}
		}
		transpose(rows, columns, height, width)
		for y, rowsOn := 0, farRows; y < height; y, rowsOn = y+1, 1 {
			copy(across.heights, rows[y*width:][:width])
			across.search(rowsOn)
			takeRoots(distances.Row(z*height+y), across.squares, m.wholeLimit(), m.scale)
		}
	}
}

// transpose writes the columns of src, which has rows of so many cells, as the rows of dst.
// It takes four rows at a time, which a cache can hold whatever their length.
func transpose[T any](dst, src []T, width, height int) {
	y := 0
	for ; y+4 <= height; y += 4 {
		a := src[y*width:][:width]
		b, c, d := src[(y+1)*width:][:len(a)], src[(y+2)*width:][:len(a)], src[(y+3)*width:][:len(a)]
		for x, at := 0, y; x < len(a); x, at = x+1, at+height {
			to := dst[at : at+4 : at+4]
			to[0], to[1], to[2], to[3] = a[x], b[x], c[x], d[x]
		}
	}
	for ; y < height; y++ {
		for x, cell := range src[y*width:][:width] {
			dst[x*height+y] = cell
		}
	}
}

// envelopeSlices finishes slices of cells of any shape, with or without values.
type envelopeSlices[V grid.Number, T float32 | float64] struct {
	metric
	width, height, depth int
	values               *grid.Grid[V]
	distances            *grid.Grid[T]
	envelope             envelope[V]
	// The squared distance of each cell so far, or +Inf, and the value of that source:
	// by rows, and by columns.
	squares [2][]float64
	nearest [2][]V
}

func newEnvelopeSlices[V grid.Number, T float32 | float64](values *grid.Grid[V], distances *grid.Grid[T], width, height, depth int, m metric) *envelopeSlices[V, T] {
	s := &envelopeSlices[V, T]{metric: m, width: width, height: height, depth: depth, values: values, distances: distances}
	s.envelope.lowest = make([]parabola[V], 0, max(width, height))
	for i := range 2 {
		s.squares[i], s.nearest[i] = mem.Make[float64](width*height), mem.Make[V](width*height)
	}
	return s
}

func (s *envelopeSlices[V, T]) slice(z int, front, behind []int32) {
	s.start(z, front, behind)
	for i, pass := range [...]struct {
		lines, length int
		step          float64
	}{{s.width, s.height, s.down}, {s.height, s.width, s.across}} {
		squares, nearest := s.squares[1-i], s.nearest[1-i]
		if transpose(squares, s.squares[i], pass.lines, pass.length); s.values != nil {
			transpose(nearest, s.nearest[i], pass.lines, pass.length)
		}
		s.envelope.step = pass.step
		for at := 0; at < len(squares); at += pass.length {
			s.lower(squares[at:][:pass.length], nearest[at:][:pass.length])
		}
	}
	for y := range s.height {
		s.write(z*s.height+y, s.squares[0][y*s.width:][:s.width], s.nearest[0][y*s.width:][:s.width])
	}
}

// start takes the nearer of the sources in front of each cell and behind it.
func (s *envelopeSlices[V, T]) start(z int, front, behind []int32) {
	squares, nearest := s.squares[0], s.nearest[0]
	for y, i := 0, 0; y < s.height; y++ {
		for x := 0; x < s.width; x, i = x+1, i+1 {
			back, on := z-int(front[i]), int(behind[i])-z
			apart := min(back, on)
			if apart >= s.depth { // No source is so far, and a missing one is farther.
				squares[i] = math.Inf(1)
				continue
			}
			if squares[i] = s.deep * float64(apart) * float64(apart); s.values == nil || squares[i] > s.limit {
				continue
			}
			at := func(z int) V { return s.values.Cells[(z*s.height+y)*s.values.Stride+x] }
			if on < back || on == back && cmp.Less(at(z+on), at(z-back)) {
				nearest[i] = at(z + on)
			} else {
				nearest[i] = at(z - back)
			}
		}
	}
}

// lower replaces a line with the lower envelope of its parabolas. It takes each gap between
// the line's own sources alone, since nothing beyond its two ends can be nearer than they are.
func (s *envelopeSlices[V, T]) lower(squares []float64, nearest []V) {
	e := &s.envelope
	for from := 0; from < len(squares); from++ {
		if squares[from] == 0 {
			continue
		}
		end := from + 1
		for end < len(squares) && squares[end] != 0 {
			end++
		}
		e.reset(from, end)
		for at := max(from-1, 0); at < min(end+1, len(squares)); at++ {
			if squares[at] <= s.limit {
				e.add(at, squares[at], nearest[at])
			}
		}
		from = end
		for _, p := range slices.Backward(e.lowest) {
			for x := int(p.start); x < end; x++ {
				along := float64(x - int(p.at))
				squares[x], nearest[x] = float64(e.step*along*along)+p.height, p.value
			}
			end = int(p.start)
		}
	}
}

// write leaves the values of sources alone, since other workers read them.
func (s *envelopeSlices[V, T]) write(row int, squares []float64, nearest []V) {
	if s.values != nil {
		values := s.values.Row(row)
		for x, square := range squares {
			if square > 0 && square <= s.limit {
				values[x] = nearest[x]
			}
		}
	}
	if s.distances != nil {
		distances := s.distances.Row(row)
		for x, square := range squares {
			if distances[x] = T(math.Sqrt(square) * s.scale); square > s.limit {
				distances[x] = T(math.Inf(1))
			}
		}
	}
}
