package job

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// This file is the second pass of FindRegions.

type label interface {
	uint8 | uint16 | uint32 | uint64
}

// eachLabelled hands over each band's pieces, and the number of each one's region.
func (res *Regions) eachLabelled(use func(top int, pieces *grid.Grid[uint32], numbers []uint64) error) error {
	var pieces grid.Grid[uint32]
	return res.bands.revisit("labelling", func(next *band, set *region.Set, numbers []uint64) error {
		if err := set.Paint(reshaped(&pieces, next.m.Width, next.m.Height)); err != nil {
			return err
		}
		return use(next.top, &pieces, numbers)
	})
}

func (res *Regions) holdLabels() error {
	if res.Count > math.MaxUint32 {
		return fmt.Errorf("%d regions are too many for a label image in memory", res.Count)
	}
	res.Labels = grid.New[uint32](res.Header.Width, res.Header.Height)
	return res.eachLabelled(func(top int, pieces *grid.Grid[uint32], numbers []uint64) error {
		lookUp(res.Labels.Cells[top*pieces.Width:], pieces.Cells, numbers, res.Workers)
		return nil
	})
}

// Raster offers the labels, in the narrowest type that holds them, or else the
// map's own values.
func (res *Regions) Raster() (Raster, error) {
	switch {
	case res.zero != nil:
		return Raster{Header: &res.zero.Header, Bands: res.writeValues}, nil
	case res.Labels != nil:
		return gridRaster(&res.Result, res.Labels)
	case res.Count <= math.MaxUint8:
		return streamedLabels[uint8](res), nil
	case res.Count <= math.MaxUint16:
		return streamedLabels[uint16](res), nil
	case res.Count <= math.MaxUint32:
		return streamedLabels[uint32](res), nil
	}
	return streamedLabels[uint64](res), nil
}

// writeValues writes the map with 0 in the cells that have data and are in no region.
func (res *Regions) writeValues(write func(*mapfile.Map) error) error {
	var others *grid.Mask
	withData := res.Header.WithData()
	return res.bands.revisit("labelling", func(next *band, pieces *region.Set, numbers []uint64) (err error) {
		pieces.Keep(func(piece int) bool { return numbers[piece] != 0 })
		if others, err = withData.Mask(others, next.m); err != nil {
			return err
		}
		if err := cmp.Or(others.AndNot(pieces.Mask()), res.zero.Apply(next.m, others)); err != nil {
			return err
		}
		return write(next.m)
	})
}

func streamedLabels[T label](res *Regions) Raster {
	bands := func(write func(*mapfile.Map) error) error {
		var labels grid.Grid[T]
		return res.eachLabelled(func(_ int, pieces *grid.Grid[uint32], numbers []uint64) error {
			lookUp(reshaped(&labels, pieces.Width, pieces.Height).Cells, pieces.Cells, numbers, res.Workers)
			return writeGrid(write, &labels)
		})
	}
	return Raster{Header: headerLike[T](res.Header), Values: &mapfile.Range{Greatest: float64(res.Count)}, Bands: bands}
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
