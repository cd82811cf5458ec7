package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/report/geojson"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/atomicfile"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// label is the second pass of regions. It writes the labels or the outlines, and
// returns all the labels if a picture or the outlines need them.
func (s *session) label(b *bands, p *regionsReport) (*grid.Grid[uint32], error) {
	switch {
	case p.f.needsLabelGrid() && p.count > math.MaxUint32:
		return nil, fmt.Errorf("%d regions are too many to draw or outline", p.count)
	case p.count <= math.MaxUint8:
		return labelAs[uint8](s, b, p)
	case p.count <= math.MaxUint16:
		return labelAs[uint16](s, b, p)
	case p.count <= math.MaxUint32:
		return labelAs[uint32](s, b, p)
	}
	return labelAs[uint64](s, b, p)
}

type label interface {
	uint8 | uint16 | uint32 | uint64
}

func labelAs[T label](s *session, b *bands, p *regionsReport) (all *grid.Grid[uint32], err error) {
	f, h := p.f, p.h
	if f.needsLabelGrid() {
		all = grid.New[uint32](h.Width, h.Height)
	}
	var w *mapfile.Writer
	if f.output != "" && !isGeoJSON(f.output) {
		values := &mapfile.Range{Greatest: float64(p.count)}
		if w, err = s.createMap(target{path: f.output}, mapfile.HeaderOf[T](h.Width, h.Height, h.World), values, &f.readFlags); err != nil {
			return nil, err
		}
		defer w.Abort()
	}
	var pieces grid.Grid[uint32]
	var labels grid.Grid[T]
	err = b.each("labelling", func(next *band) error {
		set, numbers, err := p.found.Revisit(s.ctx, next.Band)
		if err != nil {
			return err
		}
		if err := set.Paint(reshaped(&pieces, next.m)); err != nil {
			return err
		}
		if all != nil {
			lookUp(all.Cells[next.top*h.Width:], pieces.Cells, numbers, f.read.Workers)
		}
		if w == nil {
			return nil
		}
		lookUp(reshaped(&labels, next.m).Cells, pieces.Cells, numbers, f.read.Workers)
		rows, err := mapfile.FromGrid(&labels, nil)
		if err != nil {
			return err
		}
		return w.Write(rows)
	})
	switch {
	case err != nil:
		return nil, err
	case w != nil:
		return all, w.Commit()
	case f.output != "":
		return all, p.writeOutlines(all)
	}
	return all, nil
}

// reshaped gives g the size of m, and undefined cells.
func reshaped[T any](g *grid.Grid[T], m *mapfile.Map) *grid.Grid[T] {
	*g = grid.Grid[T]{Cells: mem.Resize(g.Cells, m.Width*m.Height), Width: m.Width, Height: m.Height, Stride: m.Width}
	return g
}

// lookUp writes the number of each of pieces to dst.
func lookUp[T label](dst []T, pieces []uint32, numbers []uint64, workers int) {
	tasks := 1 + len(pieces)>>20
	parallel.For(parallel.Workers(workers), tasks, func(_, task int) {
		from, to := parallel.Split(len(pieces), tasks, task)
		dst, numbers := dst[from:to], numbers
		for i, piece := range pieces[from:to] {
			dst[i] = T(numbers[piece])
		}
	})
}

// writeOutlines goes through the regions in step with the outlines, which come
// in the order of their labels, so that no list of them is held.
func (p *regionsReport) writeOutlines(labels *grid.Grid[uint32]) error {
	var listErr error
	next, stop := iter.Pull(func(yield func(json.RawMessage) bool) {
		var properties []byte
		listErr = p.found.Each(p.s.ctx, func(id int64, r *region.Region) error {
			if properties = p.appendRegion(properties[:0], id, r); !yield(properties) {
				return io.ErrClosedPipe
			}
			return nil
		})
	})
	defer stop()
	return atomicfile.Write(p.f.output, func(w io.Writer) error {
		err := geojson.WriteRegions(w, geoPlace(p.h.World), labels, func(uint32) any {
			properties, _ := next()
			return properties
		})
		return cmp.Or(listErr, err)
	})
}
