package job

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/job/twopass"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/spill"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// RegionsRequest asks for the connected regions of a map, and what is in each.
type RegionsRequest struct {
	Request
	// Labels takes the map for a label image.
	ByValue, Labels bool
	// Filters has Enclosed, Largest and Wrap.
	Filters          region.Options
	MinArea, MaxArea Area
	From             Places
	Counts           []Count
	Measures         []Measure

	Shape, Contacts, Isolation bool
	// Core, if set, is the depth of a region's edge.
	Core *float64
	// KeepValues has the Raster hold the map's own values.
	KeepValues bool

	// What the caller will ask of the result. Without them only totals are kept.
	Lists    bool // Each
	Ranks    bool // Largest
	Writes   bool // Raster
	Outlines bool // Labels and Each
}

// Count asks for the number of some cells in each region.
type Count struct{ Name, Cells string }

// Measure asks for the values of a raster in each region.
type Measure struct {
	Input Input
	Name  string
	// IsNamed says that the name is the user's, and not the file's.
	IsNamed bool
}

// Check refuses the parts that make no sense together.
func (req *RegionsRequest) Check() error {
	switch wraps := req.Filters.Wrap != 0; {
	case req.Labels && req.ByValue:
		return errors.New("--labels makes all the cells of a value one region, and --by-value only those that touch; give one of them")
	case req.Contacts && !req.Labels && !req.ByValue:
		return errors.New("--contacts needs --by-value or --labels: without them, cells that share a side are in one region")
	case req.Shape && wraps:
		return errors.New("--shape cannot be used with --wrap, since a region that goes round the map has no axes and no hull")
	case req.measuresDistances() && wraps:
		return errors.New("--core and --isolation cannot be used with --wrap, since they do not measure across the map's edges")
	case req.KeepValues && !req.Writes:
		return errors.New("--keep-values says what -o writes to a raster, and no raster is written")
	}
	return nil
}

func (req *RegionsRequest) measuresDistances() bool { return req.Core != nil || req.Isolation }
func (req *RegionsRequest) holdsLabels() bool {
	return req.Draws || req.Outlines || req.measuresDistances()
}

// Regions is the answer to a RegionsRequest. It must be closed.
type Regions struct {
	Result
	Totals
	Request RegionsRequest
	// Classes has a row for each value. It is nil unless the regions are by value
	// and the rows fit in memory.
	Classes []*Class
	// Contacts names regions by their numbers.
	Contacts []region.Contact
	// Labels has the regions' numbers, if the request needs them all at once.
	Labels *grid.Grid[uint32]
	// Measured is the last of the request's Measures, if the request draws.
	Measured *mapfile.Map

	bands *bands
	// zero is set if the Raster has the map's own values.
	zero *mapfile.Fill
	// These have an entry for each region, or are nil.
	ids        []string
	shapes     *spill.Table
	cores      []region.Core
	isolations []region.Isolation
}

// Region is a region with all that the request asks of it.
type Region struct {
	*region.Region
	Deep
	// Number counts from 1. [Regions.ID] gives what the user knows it by.
	Number    int64
	Shape     region.Shape
	Core      region.Core
	Isolation region.Isolation
}

// FindRegions streams the map, so that one of any height fits in memory.
func FindRegions(ctx context.Context, host Host, req RegionsRequest) (_ *Regions, err error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	r := newRun(ctx, host, req.Request)
	res := &Regions{Request: req}
	r.allowVolume = req.allowVolume
	if res.bands, err = r.openBands(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			res.Close()
		}
	}()
	if res.Result, err = r.resultOn(&res.bands.r.Header); err != nil {
		return nil, err
	}
	r.warnOfDegrees(res.World, "areas are in square degrees")
	areas, err := res.areaOptions(req.MinArea, req.MaxArea)
	if err != nil {
		return nil, err
	}
	filters := &res.Request.Filters
	filters.MinArea, filters.MaxArea, filters.Ground = areas.MinArea, areas.MaxArea, areas.Ground
	for _, step := range []func() error{res.openMeasures, res.takeForWhole, res.parseSelectors, res.find, res.holdMaps} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return res, nil
}

// Close frees the files that the result holds.
func (res *Regions) Close() {
	res.bands.close()
	res.shapes.Close()
}

func (res *Regions) openMeasures() error {
	for _, m := range res.Request.Measures {
		measured, err := res.run.openSecond("--measure", m.Input, res.Header)
		if err != nil {
			return err
		}
		res.bands.measured = append(res.bands.measured, measured)
	}
	return nil
}

// drawn returns the measured raster that a picture shows, or nil.
func (res *Regions) drawn() *mapfile.Reader {
	if all := res.bands.measured; res.Request.Draws && len(all) > 0 && !HoldsSymbols(res.Header) {
		return all[len(all)-1]
	}
	return nil
}

// takeForWhole takes the memory of what cannot stream.
func (res *Regions) takeForWhole() error {
	req, h := &res.Request, res.Header
	if !req.holdsLabels() {
		return nil
	}
	held, engine := cellBytes(h, 4), maskBytes(h, 2)
	if req.Core != nil {
		engine = max(engine, region.CoresBytes(h.Width, h.Height, 0))
	}
	if req.Isolation {
		engine = max(engine, region.IsolationsBytes(h.Width, h.Height, 0))
	}
	if under := res.drawn(); under != nil {
		held += cellBytes(h, under.CellBytes())
		under.Keep()
	}
	if req.Draws {
		return res.run.takeWhole(h, held+maskBytes(h, drawnMasks), engine)
	}
	return res.run.takeFor(h, held, engine)
}

func (res *Regions) parseSelectors() (err error) {
	r, b, req := res.run, res.bands, &res.Request
	if req.Labels {
		if b.labelled, err = labelCells(b.r); err != nil {
			return err
		}
	}
	if res.Selection, err = r.choose("--of", b.r, b.r.DefaultSelector()); err != nil {
		return err
	}
	b.selection, b.byValue = res.Selection, req.ByValue || req.Labels
	b.marks, b.marked = make([]*mapfile.Selector, len(req.Counts)), make([]bool, len(req.Counts))
	for i, count := range req.Counts {
		if b.marks[i], err = r.parseSelector("--count "+count.Name, b.r, count.Cells); err != nil {
			return err
		}
	}
	if req.Writes && (req.KeepValues || req.Labels) {
		if res.zero, err = mapfile.NewFill(b.r, "0"); err != nil {
			return err
		}
		b.rereads = req.Draws // Writing changes the bands, and a picture needs them as they were.
	}
	if !req.From.IsEmpty() {
		b.seeds, err = res.readSeeds(b.r, req.From)
	}
	return err
}

// surveys reports whether a further pass is needed. The first gives the axes of a volume's regions.
func (res *Regions) surveys() bool {
	return res.Request.Contacts || res.Request.Shape && !res.IsVolume()
}

func (res *Regions) addRegion(r *region.Region) { res.add(r, &res.bands.deep) }

// find makes the passes that stream.
func (res *Regions) find() error {
	req := &res.Request
	res.Counts, res.measured = make([]int64, len(req.Counts)), make([]bool, len(req.Measures))
	if req.ByValue {
		each := bytesPerClass + bytesPerMeasure*int64(len(req.Measures))
		most := min(res.Memory.Left()/4/each, math.MaxInt32)
		if bytes := res.Header.CellBytes(); bytes <= 2 {
			most = min(most, 1<<(8*bytes))
		}
		res.classes, res.maxClasses = map[any]*Class{}, int(most)
		if err := res.Memory.Take("the table of values", most*each); err != nil {
			return res.Explain(err)
		}
	}
	var surveyBytes int64
	if req.Shape && res.IsVolume() {
		res.bands.axes = new(res.cellSides())
	}
	if res.surveys() {
		surveyBytes = res.Memory.Left() / surveyShare
	}
	again := req.Writes || req.holdsLabels() || res.surveys()
	if err := cmp.Or(res.Memory.Take("the shapes and contacts", surveyBytes), res.bands.plan(again)); err != nil {
		return res.Explain(err)
	}
	lists := req.Lists || req.Outlines || req.ByValue && req.measuresDistances()
	plan := twopass.Plan{Options: req.Filters, Complete: res.addRegion, List: lists, Number: req.Ranks || again}
	if req.Labels {
		plan.Complete = res.addLabel
	}
	if err := res.bands.findRegions(plan); err != nil {
		return err
	}
	if res.surveys() {
		if err := res.survey(surveyBytes); err != nil {
			return err
		}
		const bytesPerContact = 24
		res.Memory.Return(max(0, surveyBytes-min(surveyBytes/4, res.bands.keptBytes)-bytesPerContact*int64(len(res.Contacts))))
	}
	res.advise()
	return nil
}

// holdMaps does what cannot stream, and puts the table of values in order.
func (res *Regions) holdMaps() (err error) {
	req := &res.Request
	if req.holdsLabels() {
		if err := res.holdLabels(); err != nil {
			return err
		}
	}
	if req.measuresDistances() {
		if err := res.measureDistances(); err != nil {
			return err
		}
	}
	if res.classes != nil {
		res.Classes, res.classes = res.sortedClasses(res.Header), nil
	}
	if under := res.drawn(); under != nil {
		if res.Measured, err = readAgain(under); err != nil {
			return err
		}
	}
	if req.Core != nil && res.Count > 0 && res.Core.Cells == 0 && res.World == nil && res.Header.World != nil {
		res.run.hintf("no region has a core; --core counts cells, and with --world the map's own units")
	}
	if req.Draws {
		res.Map, err = res.bands.whole()
	}
	return err
}

// Each visits the regions in the order of their numbers. A region is valid until
// visit returns.
func (res *Regions) Each(visit func(*Region) error) error {
	report, end := res.run.host.Begin(Task{Name: Listing, Unit: "regions"})
	defer end()
	var described Region
	return res.bands.labeller.Each(res.run.ctx, func(number int64, r *region.Region) error {
		if number%4096 == 0 {
			report(number, res.Count)
		}
		described.Region, described.Deep, described.Number = r, res.bands.deep, number
		if err := res.describe(&described); err != nil {
			return err
		}
		return visit(&described)
	})
}

// Listing names the task of [Regions.Each], during which a report is being written.
const Listing = "listing"

// Largest returns at most FewRegions regions, the greatest first.
func (res *Regions) Largest() (list []*Region, err error) {
	for _, r := range res.keepLargest() {
		described := &r
		if described.Number, err = res.bands.labeller.NumberOf(r.Piece); err != nil {
			return nil, err
		}
		if err := res.describe(described); err != nil {
			return nil, err
		}
		list = append(list, described)
	}
	return list, nil
}
