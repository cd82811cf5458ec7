package job

import (
	"context"
	"errors"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// SieveRequest asks that the small same-value regions of a map merge into their neighbours.
type SieveRequest struct {
	Request
	MinArea Area
}

// Sieved is the answer to a SieveRequest. It must be closed.
type Sieved struct {
	Result `json:"-"`
	Width  int `json:"width"`
	Height int `json:"height"`
	// Merged counts the regions that took another value, and Changed their cells.
	Merged  int64        `json:"merged"`
	Changed int64        `json:"changed"`
	InWorld *SievedWorld `json:"world,omitempty"`
	// Mask has the changed cells, and Map is sieved, if the request draws.
	Mask *grid.Mask `json:"-"`

	bands *bands
	plan  *region.SievePlan
}

// SievedWorld is a [Sieved] in the map's own units.
type SievedWorld struct {
	Unit    string  `json:"unit"`
	Changed float64 `json:"changed"`
}

// Sieve streams the map, and holds a table of its regions.
func Sieve(ctx context.Context, host Host, req SieveRequest) (_ *Sieved, err error) {
	r, res := newRun(ctx, host, req.Request), new(Sieved)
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
	o, err := res.areaOptions(req.MinArea, Area{})
	if err != nil {
		return nil, err
	}
	if req.Draws {
		if err := r.takeWhole(h, maskBytes(h, 1+drawnMasks), 0); err != nil {
			return nil, err
		}
	}
	if res.Selection, err = r.choose("--of", b.r, h.WithData()); err != nil {
		return nil, err
	}
	b.selection, b.byValue = res.Selection, true

	var done region.Changes
	if req.Draws {
		done, err = res.sieveWhole(o)
	} else {
		done, err = res.planInBands(o)
	}
	if err != nil {
		return nil, err
	}
	res.Width, res.Height, res.Merged, res.Changed, res.Mask = h.Width, h.Height, done.Regions, done.Cells, done.Mask
	if res.World != nil {
		r.warnOfDegrees(res.World, "areas are in square degrees")
		res.InWorld = &SievedWorld{res.UnitName(), res.overGround(done.Area)}
	}
	switch {
	case !res.Selection.tookAny:
		r.hintAtExtremes(res.Selection, h)
	case res.Merged == 0 && req.MinArea.Cells != 0 && res.World != nil:
		res.hintAtCells("no region has changed", "--min-area", req.MinArea)
	case res.Merged == 0:
		r.hintf("no region has changed: none is below --min-area, or none that is leads to a large one of another value")
	}
	return res, nil
}

// Close frees the files that the result holds.
func (res *Sieved) Close() { res.bands.close() }

func (res *Sieved) sieveWhole(o region.Options) (done region.Changes, err error) {
	if res.Map, err = res.bands.r.ReadAll(); err != nil {
		return done, err
	}
	cells, err := res.Selection.mask(nil, res.Map)
	if err != nil {
		return done, err
	}
	o.MaxMemory = res.Memory.Left()
	if done, err = new(region.Finder).Sieve(res.run.ctx, res.Map.Classes(), cells, o); err != nil {
		return done, res.Explain(err)
	}
	return done, res.Map.RefreshSamples(done.Mask)
}

// planInBands is the first two passes. The bands get a part of the memory, and the
// table of regions the rest.
func (res *Sieved) planInBands(o region.Options) (done region.Changes, err error) {
	b, tableBytes := res.bands, res.Memory.Left()/2
	if err := res.Memory.Take("the table of regions", tableBytes); err != nil {
		return done, res.Explain(err)
	}
	if err := b.plan(true); err != nil {
		return done, res.Explain(err)
	}
	o.MaxMemory = tableBytes + b.keptBytes + b.labellingBytes
	task := "finding regions"
	res.plan, err = region.PlanSieve(res.run.ctx, func(visit func(region.Band) error) error {
		defer func() { task = "finding neighbours" }()
		return b.each(task, func(next *band) error { return visit(next.Band) })
	}, o)
	if err != nil {
		return done, res.explainTable(err)
	}
	return region.Changes{Regions: res.plan.Regions, Cells: res.plan.Cells, Area: res.plan.Area}, nil
}

// explainTable leaves alone an error of reading, which names the map already.
func (res *Sieved) explainTable(err error) error {
	if errors.Is(err, grid.ErrTooLarge) {
		return res.Explain(err)
	}
	return err
}

// Raster offers the sieved map.
func (res *Sieved) Raster() (Raster, error) {
	if res.Map != nil {
		return Raster{Source: res.Map}, nil
	}
	bands := func(write func(*mapfile.Map) error) error {
		return res.bands.each("sieving", func(next *band) error {
			changed, err := res.plan.Apply(res.run.ctx, next.Band)
			if err != nil {
				return res.Explain(err)
			}
			if err := next.m.RefreshSamples(changed); err != nil {
				return err
			}
			return write(next.m)
		})
	}
	return Raster{Header: res.Header, Bands: bands}, nil
}
