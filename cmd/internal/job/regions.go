package job

import (
	"context"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/job/twopass"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// RegionsRequest asks for the connected regions of a map, and what is in each.
type RegionsRequest struct {
	Request
	ByValue bool
	// Filters has Enclosed, MinArea, MaxArea, Largest and Wrap.
	Filters region.Options
	Counts  []Count
	Measure *Input

	// What the caller will ask of the result. Without them only totals are kept.
	Lists    bool // Each
	Ranks    bool // Largest
	Writes   bool // Raster
	Outlines bool // Labels and Each
}

// Count asks for the number of some cells in each region.
type Count struct{ Name, Cells string }

// Regions is the answer to a RegionsRequest. It must be closed.
type Regions struct {
	Result
	Totals
	Request RegionsRequest
	// Classes has a row for each value. It is nil unless the regions are by value
	// and the rows fit in memory.
	Classes []*Class
	// Labels is nil unless the request draws or outlines.
	Labels *grid.Grid[uint32]

	bands *bands
}

// FindRegions streams the map, so that one of any height fits in memory.
func FindRegions(ctx context.Context, host Host, req RegionsRequest) (_ *Regions, err error) {
	r := newRun(ctx, host, req.Request)
	res := &Regions{Request: req}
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
	r.warnOfDegrees(res.World, "areas are in square degrees")
	holdsLabels := req.Draws || req.Outlines
	if req.Draws {
		err = r.takeWhole(h, cellBytes(h, 4)+maskBytes(h, drawnMasks), 0)
	} else if req.Outlines {
		err = r.takeFor(h, cellBytes(h, 4), maskBytes(h, 2))
	}
	if err != nil {
		return nil, err
	}
	if req.Measure != nil {
		if b.measured, err = r.openSecond("--measure", *req.Measure, h); err != nil {
			return nil, err
		}
	}

	if err := res.parseSelectors(); err != nil {
		return nil, err
	}

	if err := res.find(req.Writes || holdsLabels); err != nil {
		return nil, err
	}
	res.advise()
	if holdsLabels {
		if err := res.holdLabels(); err != nil {
			return nil, err
		}
	}
	if req.Draws {
		res.Map, err = b.whole()
	}
	return res, err
}

// Close frees the files that the result holds.
func (res *Regions) Close() { res.bands.close() }

func (res *Regions) parseSelectors() (err error) {
	r, b, req := res.run, res.bands, &res.Request
	if res.Selection, err = r.choose("--of", b.r, b.r.DefaultSelector()); err != nil {
		return err
	}
	b.selection, b.byValue = res.Selection, req.ByValue
	b.marks, b.marked = make([]*mapfile.Selector, len(req.Counts)), make([]bool, len(req.Counts))
	for i, count := range req.Counts {
		if b.marks[i], err = r.parseSelector("--count "+count.Name, b.r, count.Cells); err != nil {
			return err
		}
	}
	return nil
}

// find is the first pass, of one or two.
func (res *Regions) find(twice bool) error {
	req := &res.Request
	res.Counts = make([]int64, len(req.Counts))
	if req.ByValue {
		const bytesPerClass = 128
		most := min(res.Memory.Left()/4/bytesPerClass, math.MaxInt32)
		if bytes := res.Header.CellBytes(); bytes <= 2 {
			most = min(most, 1<<(8*bytes))
		}
		res.classes, res.maxClasses = map[any]*Class{}, int(most)
		if err := res.Memory.Take("the table of values", most*bytesPerClass); err != nil {
			return res.Explain(err)
		}
	}
	if err := res.bands.plan(twice); err != nil {
		return res.Explain(err)
	}
	plan := twopass.Plan{Options: req.Filters, Complete: res.add, List: req.Lists || req.Outlines, Number: req.Ranks || twice}
	if err := res.bands.findRegions(plan); err != nil {
		return err
	}
	if res.classes != nil {
		res.Classes, res.classes = res.sortedClasses(res.Header), nil
	}
	return nil
}

// advise says what may have made the answer other than the user meant.
func (res *Regions) advise() {
	r, req, h, chosen := res.run, &res.Request, res.Header, res.Selection
	for i, count := range req.Counts {
		if !res.bands.marked[i] {
			r.hintf("--count %s=%s matches no cell of %s", count.Name, count.Cells, h.Name)
		}
	}
	// Taking every cell is the usual thing by value.
	if !req.ByValue || !chosen.tookAny {
		r.hintAtExtremes(chosen, h)
	} else if noData, has := h.NoData(); has && chosen.leavesZeros(h) {
		r.hintf("cells of 0 are left out, though %s has a no-data value of its own, %s; --wall nodata takes them in", h.Name, noData.Text)
	}
	if res.Count == 0 && chosen.tookAny {
		res.hintAtFilters("region", req.Filters)
	}
	if req.Measure != nil && res.Count > 0 && !res.measuredAny {
		r.warnf("--measure: %s has no number under any region", res.bands.measured.Name)
	}
	if req.ByValue && res.Classes == nil {
		r.warnf("the table of values is left out: more than %d of them do not fit in --max-memory", res.maxClasses)
	}
}

// hintAtFilters explains why the filters may have left no region, or no hole.
func (r *Result) hintAtFilters(thing string, filters region.Options) {
	flag, area := "--min-area", filters.MinArea
	if area == 0 {
		flag, area = "--max-area", filters.MaxArea
	}
	switch {
	case filters.MaxArea != 0 && filters.MinArea > filters.MaxArea:
		r.run.hintf("no %s can pass, since --min-area is above --max-area", thing)
	case area != 0 && r.World != nil:
		r.run.hintf("no %s is left; %s counts cells, also with --world, and %s are %s %s²",
			thing, flag, words.Counted(area, "cell"), words.Rounded(r.WorldArea(area)), r.Unit())
	case filters.MinArea != 0:
		r.run.hintf("no %s is left; --min-area counts cells", thing)
	case filters.Enclosed && area == 0:
		r.run.hintf("no %s is left, since each has a cell on the border, and --enclosed drops those", thing)
	}
}

// Each visits the regions in the order of their numbers. A region is valid until
// visit returns.
func (res *Regions) Each(visit func(id int64, r *region.Region) error) error {
	report, end := res.run.host.Begin(Task{Name: Listing, Unit: "regions"})
	defer end()
	return res.bands.labeller.Each(res.run.ctx, func(id int64, r *region.Region) error {
		if id%4096 == 0 {
			report(id, res.Count)
		}
		return visit(id, r)
	})
}

// Listing names the task of [Regions.Each], during which a report is being written.
const Listing = "listing"

// Numbered is a region with its number.
type Numbered struct {
	ID int64
	region.Region
}

// Largest returns at most FewRegions regions, the greatest first.
func (res *Regions) Largest() (list []Numbered, err error) {
	for _, r := range res.keepLargest() {
		id, err := res.bands.labeller.NumberOf(r.Piece)
		if err != nil {
			return nil, err
		}
		list = append(list, Numbered{id, r})
	}
	return list, nil
}

// WorldEdge returns the length of so many cell sides, of which some are upright.
func (res *Regions) WorldEdge(sides, upright int64) float64 {
	width, height := res.World.CellSize()
	return float64(float64(sides-upright)*width) + float64(float64(upright)*height)
}
