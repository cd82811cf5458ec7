package job

import (
	"context"
	"image"
	"strconv"

	"github.com/gridflood/gridflood/cmd/internal/job/twopass"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/exact"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// FillRequest asks for the holes of a map: the regions with no cell on the border.
type FillRequest struct {
	Request
	MaxArea Area
	Wrap    region.Wrap
	// ByValue gives each hole the value around it, and Heights fills depressions.
	// At most one is set, and then neither Wrap nor With.
	ByValue, Heights bool
	// Depths says that the caller will ask for the DepthRaster.
	Depths bool
	// With is the value to fill with, or "" for the default.
	With string
	// Writes says that the caller will ask for the Raster, and WritesText that it
	// will if the map is text.
	Writes, WritesText bool
}

// Filled is the answer to a FillRequest. It must be closed.
type Filled struct {
	Result `json:"-"`
	Width  int   `json:"width"`
	Height int   `json:"height"`
	Depth  int   `json:"depth,omitempty"`
	Holes  int64 `json:"holes"`
	Cells  int64 `json:"filled"`
	// Volume is the sum of the rises, and nil unless heights were filled.
	Volume  *Amount      `json:"volume,omitempty"`
	InWorld *FilledWorld `json:"world,omitempty"`
	// Mask has the holes, if the request draws.
	Mask *grid.Mask `json:"-"`

	// Depressions is nil unless heights were filled.
	Depressions *region.Depressions `json:"-"`

	// bands is nil if the whole map was read, and filled where it lies.
	bands *bands
	fill  *mapfile.Fill
	// mayWarn says that the value is the default, and that no fault of it has been seen.
	mayWarn bool
}

// FilledWorld is a [Filled] in the map's own units.
type FilledWorld struct {
	Unit string  `json:"unit"`
	Area float64 `json:"filled"`
	// Volume is in square units times the unit of the heights.
	Volume *Amount `json:"volume,omitempty"`
}

// Amount is a number that JSON has as a string if it is infinite.
type Amount float64

// MarshalJSON implements json.Marshaler.
func (a Amount) MarshalJSON() ([]byte, error) {
	text := words.Exact(float64(a))
	if a-a != 0 {
		text = strconv.Quote(text)
	}
	return []byte(text), nil
}

// Fill fills holes or depressions.
func Fill(ctx context.Context, host Host, req FillRequest) (*Filled, error) {
	r := newRun(ctx, host, req.Request)
	r.allowVolume = req.allowVolume
	switch {
	case req.ByValue:
		return r.fillByValue(req.MaxArea)
	case req.Heights:
		return r.fillHeights(req.MaxArea, req.Depths)
	}
	return r.fillWithOne(req)
}

// fillWithOne streams the map, so that one of any height fits in memory.
func (r *run) fillWithOne(req FillRequest) (_ *Filled, err error) {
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
	o, err := res.areaOptions(Area{}, req.MaxArea)
	if err != nil {
		return nil, err
	}
	o.Wrap = req.Wrap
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

	found, err := res.find(o, writes || req.Draws)
	if err != nil {
		return nil, err
	}
	r.hintAtExtremes(res.Selection, h)
	res.count(found, req.MaxArea)
	if req.Draws {
		err = res.holdHoles()
	}
	return res, err
}

// count sets the totals.
func (res *Filled) count(done region.Changes, most Area) {
	res.Width, res.Height, res.Depth, res.Holes, res.Cells = res.Header.Width, res.Header.SliceHeight(), res.Header.Depth, done.Regions, done.Cells
	if res.Holes == 0 && res.Selection.tookAny {
		res.hintAtCells("no hole is left", "--max-area", most)
	}
	if res.World != nil {
		res.run.warnOfDegrees(res.World, "areas are in square degrees")
		res.InWorld = &FilledWorld{Unit: res.UnitName(), Area: res.overGround(done.Area)}
	}
}

// Summary counts the holes, by their proper name.
func (res *Filled) Summary() string {
	if res.Depressions != nil {
		return words.Counted(res.Holes, "depression")
	}
	return words.Counted(res.Holes, "hole")
}

// Close frees the files that the result holds.
func (res *Filled) Close() {
	if res.bands != nil {
		res.bands.close()
	}
}

// find is the first pass, of one or two.
func (res *Filled) find(o region.Options, twice bool) (found region.Changes, err error) {
	if err := res.bands.plan(twice); err != nil {
		return found, res.Explain(err)
	}
	o.Enclosed = true
	var area exact.Sum
	count := func(hole *region.Region) {
		found.Regions, found.Cells = found.Regions+1, found.Cells+hole.Area
		if o.Ground != nil {
			area.Add(exact.Of(hole.Extent.Area))
		}
	}
	err = res.bands.findRegions(twopass.Plan{Options: o, Complete: count, Number: twice})
	if found.Area = float64(found.Cells); o.Ground != nil {
		found.Area = area.Float()
	}
	return found, err
}

// eachWithHoles is the second pass.
func (res *Filled) eachWithHoles(use func(next *band, holes *grid.Mask) error) error {
	return res.bands.revisit("filling", func(next *band, pieces *region.Set, numbers []uint64) error {
		pieces.Keep(func(piece int) bool { return numbers[piece] != 0 })
		return use(next, pieces.Mask())
	})
}

func (res *Filled) holdHoles() error {
	res.Mask = grid.NewMask(res.Width, res.Header.Height)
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
	if res.bands == nil {
		return Raster{Source: res.Map}, nil
	}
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
		res.run.warnf("%s looks like a map of labels or classes: a hole in the %s at %s is filled with %s, as all holes are; --by-value gives each the value around it, and --with chooses one for all",
			m.Name, m.At(other.X, other.Y), cellName(res.Header, other.Add(image.Pt(0, top))), value)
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
