package job

import (
	"context"
	"image"

	"github.com/gridflood/gridflood/cmd/internal/job/twopass"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// FillRequest asks for the holes of a map: the regions with no cell on the border.
type FillRequest struct {
	Request
	// Filters has MaxArea and Wrap.
	Filters region.Options
	// With is the value to fill with, or "" for the default.
	With string
	// Writes says that the caller will ask for the Raster, and WritesText that it
	// will if the map is text.
	Writes, WritesText bool
}

// Filled is the answer to a FillRequest. It must be closed.
type Filled struct {
	Result  `json:"-"`
	Width   int          `json:"width"`
	Height  int          `json:"height"`
	Holes   int64        `json:"holes"`
	Cells   int64        `json:"filled"`
	InWorld *FilledWorld `json:"world,omitempty"`
	// Mask has the holes, if the request draws.
	Mask *grid.Mask `json:"-"`

	bands *bands
	fill  *mapfile.Fill
	// mayWarn says that the value is the default, and that no fault of it has been seen.
	mayWarn bool
}

// FilledWorld is a [Filled] in the map's own units.
type FilledWorld struct {
	Unit string  `json:"unit"`
	Area float64 `json:"filled"`
}

// Fill streams the map, so that one of any height fits in memory.
func Fill(ctx context.Context, host Host, req FillRequest) (_ *Filled, err error) {
	r := newRun(ctx, host, req.Request)
	res := &Filled{mayWarn: req.With == ""}
	if res.bands, err = r.openBands(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			res.Close()
		}
	}()
	b, h := res.bands, &res.bands.r.Header
	if res.Result, err = r.resultOn(h); err != nil {
		return nil, err
	}
	if req.Draws {
		if err := r.takeWhole(h, maskBytes(h, 1+drawnMasks), 0); err != nil {
			return nil, err
		}
	}

	if res.Selection, err = r.choose("--of", b.r, h.DefaultHoles()); err != nil {
		return nil, err
	}
	b.selection = res.Selection
	writes := req.Writes || req.WritesText && h.IsText()
	if writes || req.With != "" {
		if res.fill, err = mapfile.NewFill(b.r, req.With); err != nil {
			return nil, err
		}
	}

	if err := res.find(req.Filters, writes || req.Draws); err != nil {
		return nil, err
	}
	r.hintAtExtremes(res.Selection, h)
	if res.Holes == 0 && res.Selection.tookAny {
		res.hintAtFilters("hole", req.Filters)
	}
	if res.Width, res.Height = h.Width, h.Height; res.World != nil {
		r.warnOfDegrees(res.World, "areas are in square degrees")
		res.InWorld = &FilledWorld{res.World.Unit(), res.WorldArea(res.Cells)}
	}
	if req.Draws {
		err = res.holdHoles()
	}
	return res, err
}

// Close frees the files that the result holds.
func (res *Filled) Close() { res.bands.close() }

// find is the first pass, of one or two.
func (res *Filled) find(o region.Options, twice bool) error {
	if err := res.bands.plan(twice); err != nil {
		return res.Explain(err)
	}
	o.Enclosed = true
	count := func(hole *region.Region) { res.Holes, res.Cells = res.Holes+1, res.Cells+hole.Area }
	return res.bands.findRegions(twopass.Plan{Options: o, Complete: count, Number: twice})
}

// eachWithHoles is the second pass.
func (res *Filled) eachWithHoles(use func(next *band, holes *grid.Mask) error) error {
	return res.bands.revisit("filling", func(next *band, pieces *region.Set, numbers []uint64) error {
		pieces.Keep(func(piece int) bool { return numbers[piece] != 0 })
		return use(next, pieces.Mask())
	})
}

func (res *Filled) holdHoles() error {
	res.Mask = grid.NewMask(res.Width, res.Height)
	err := res.eachWithHoles(func(next *band, holes *grid.Mask) error {
		for y := range holes.Height() {
			copy(res.Mask.Row(next.top+y), holes.Row(y))
		}
		return nil
	})
	if err == nil {
		res.Map, err = res.bands.whole()
	}
	return err
}

// Raster offers the filled map. Writing it fills the result's Map too.
func (res *Filled) Raster() (Raster, error) {
	bands := func(write func(*mapfile.Map) error) error {
		fill := func(m *mapfile.Map, top int, holes *grid.Mask) error {
			if err := res.fill.Apply(m, holes); err != nil {
				return err
			}
			res.adviseOnValue(m, top, holes)
			return write(m)
		}
		if res.Map != nil {
			return fill(res.Map, 0, res.Mask)
		}
		return res.eachWithHoles(func(next *band, holes *grid.Mask) error { return fill(next.m, next.top, holes) })
	}
	return Raster{Header: &res.fill.Header, Bands: bands}, nil
}

// adviseOnValue looks whether the default value suits the holes just filled in m,
// which is the map from row top on.
func (res *Filled) adviseOnValue(m *mapfile.Map, top int, holes *grid.Mask) {
	if !res.mayWarn {
		return
	}
	first, found := firstCell(holes)
	if !found {
		return
	}
	value, chosen := res.fill.Value(), res.Selection
	if !chosen.IsDefault {
		// Light holes are filled with white.
		if after, err := chosen.Mask(nil, m); err == nil && after.At(first.X, first.Y) {
			res.run.hintf("the holes are filled with %s, which the selection, %s, takes too; --with chooses another value", value, chosen)
		}
	} else if value.IsNumber && !HoldsSymbols(&m.Header) && m.Kind != mapfile.Occupancy {
		other, found := rimOtherThan(value, m, holes)
		if !found {
			return
		}
		res.run.warnf("%s looks like a map of labels or classes: a hole in the %s at %d,%d is filled with %s, as all holes are; --with chooses the value",
			m.Name, m.At(other.X, other.Y), other.X, other.Y+top, value)
	}
	res.mayWarn = false
}

// rimOtherThan returns a cell just left of a hole that holds another value.
func rimOtherThan(value mapfile.Value, m *mapfile.Map, holes *grid.Mask) (image.Point, bool) {
	selector, err := mapfile.ParseSelector(m, "!="+value.Text)
	if err != nil {
		return image.Point{}, false
	}
	others, _ := selector.Mask(nil, m) // It was made for m.
	for y := range m.Height {
		row, holes := others.Row(y), holes.Row(y)
		for i := range row {
			next := holes[i] >> 1
			if i+1 < len(row) {
				next |= holes[i+1] << 63
			}
			row[i] &= next
		}
	}
	return firstCell(others)
}
