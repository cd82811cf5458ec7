package job

import (
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

// This file is the fills that need the whole map, and change it where it lies.

func (r *run) fillByValue(most Area) (res *Filled, err error) {
	res = new(Filled)
	res.Result, err = r.readMap(func(h *mapfile.Header) (held, engine int64) {
		return maskBytes(h, 3+r.masksToDraw()), maskBytes(h, 1)
	})
	if err != nil {
		return nil, err
	}
	m := res.Map
	o, data, err := res.prepare(most)
	if err != nil {
		return nil, err
	}
	if res.Selection, err = r.choose("--of", m, m.DefaultHoles()); err != nil {
		return nil, err
	}
	gaps, err := res.Selection.mask(nil, m)
	if err != nil {
		return nil, err
	}
	r.hintAtExtremes(res.Selection, res.Header)
	_, end := r.host.Begin(Task{Name: "filling"})
	var done region.Changes
	if res.IsVolume() {
		done, err = volume.FillHolesByValue(r.ctx, volume.Volume{Depth: m.Depth, Mask: gaps, Values: m.Classes()}, data, r.volumeOptions(o))
	} else {
		done, err = new(region.Finder).FillHolesByValue(r.ctx, m.Classes(), gaps, data, o)
	}
	if end(); err != nil {
		return nil, res.Explain(err)
	}
	res.Mask = done.Mask
	if res.count(done, most); res.Holes == 0 && res.Selection.tookAny && most == (Area{}) {
		r.hintf("nothing is filled: there is no hole, or none whose outer edge holds one value")
	}
	return res, m.RefreshSamples(done.Mask)
}

func (r *run) fillHeights(most Area, depths bool) (res *Filled, err error) {
	res = new(Filled)
	res.Result, err = r.readMap(func(h *mapfile.Header) (held, engine int64) {
		if held = maskBytes(h, 1+r.masksToDraw()); depths {
			held += maskBytes(h, 1) + 8*int64(h.Width)
		}
		return held, cellBytes(h, h.CellBytes()) + maskBytes(h, 3)
	})
	if err != nil {
		return nil, err
	}
	m := res.Map
	switch {
	case m.IsColour():
		return nil, fmt.Errorf("--heights: %s holds colours, not heights; --band takes one channel", m.Name)
	case HoldsSymbols(&m.Header) || m.Kind == mapfile.Occupancy:
		return nil, fmt.Errorf("--heights: %s holds %s, not heights; 'gridflood info' lists its values", m.Name, m.Kind)
	}
	o, data, err := res.prepare(most)
	if err != nil {
		return nil, err
	}
	res.Selection = &Selection{Selector: m.WithData(), IsDefault: true, tookAny: true}
	_, end := r.host.Begin(Task{Name: "filling"})
	d, err := new(region.Finder).FillDepressions(r.ctx, m.Samples(), data, o)
	if end(); err != nil {
		return nil, res.Explain(err)
	}
	if err := r.takeFor(res.Header, cellBytes(res.Header, m.CellBytes())+maskBytes(res.Header, 1), 0); err != nil {
		return nil, err
	}
	res.Depressions, res.Mask, res.Volume = d, d.Mask, new(Amount(d.Volume))
	if res.count(d.Changes, most); res.World != nil {
		res.InWorld.Volume = new(Amount(res.overGround(d.GroundVolume)))
	}
	return res, nil
}

func (r *run) masksToDraw() int {
	if r.Draws {
		return drawnMasks
	}
	return 0
}

// prepare returns the engine's options, and the cells that have data.
func (res *Filled) prepare(most Area) (o region.Options, data *grid.Mask, err error) {
	if o, err = res.areaOptions(Area{}, most); err != nil {
		return o, nil, err
	}
	o.MaxMemory = res.Memory.Left()
	data, err = res.Map.WithData().Mask(nil, res.Map)
	return o, data, err
}

// DepthRaster offers how far each cell of a map of heights rose, with NaN for no-data.
// It is float32 where that is as precise as the heights.
func (res *Filled) DepthRaster() (Raster, error) {
	if res.Header.CellBytes() <= 2 || res.Header.Type() == "float32" {
		return depthRaster[float32](res)
	}
	return depthRaster[float64](res)
}

func depthRaster[T float32 | float64](res *Filled) (Raster, error) {
	h := res.Header
	data, err := h.WithData().Mask(nil, res.Map)
	if err != nil {
		return Raster{}, err
	}
	values := &mapfile.Range{Missing: data.Count() < int64(h.Width)*int64(h.Height)}
	for p := range res.Mask.Cells() {
		depth := float64(T(res.Depressions.Depth(p.X, p.Y)))
		values.Greatest, values.Fractions = max(values.Greatest, depth), values.Fractions || depth != math.Trunc(depth)
	}
	bands := func(write func(*mapfile.Map) error) error {
		var depths grid.Grid[T]
		for top, rows := 0, writtenBandRows(h.Width); top < h.Height; top += rows {
			for y := range reshaped(&depths, h.Width, min(rows, h.Height-top)).Height {
				row := depths.Row(y)
				for x := range row {
					if row[x] = T(res.Depressions.Depth(x, top+y)); values.Missing && !data.At(x, top+y) {
						row[x] = T(math.NaN())
					}
				}
			}
			if err := writeGrid(write, &depths); err != nil {
				return err
			}
		}
		return nil
	}
	header := mapfile.HeaderOf[T](h.Width, h.Height, h.World)
	if values.Missing {
		err = header.SetNoData(math.NaN())
	}
	return Raster{Header: header, Values: values, Bands: bands}, err
}
