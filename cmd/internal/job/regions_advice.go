package job

import (
	"github.com/gridflood/gridflood/region"
)

// advise says what may have made the answer other than the user meant.
func (res *Regions) advise() {
	r, req, h, chosen := res.run, &res.Request, res.Header, res.Selection
	for i, count := range req.Counts {
		if !res.bands.marked[i] {
			r.hintf("--count %s=%s matches no cell of %s", count.Name, count.Cells, h.Name)
		}
	}
	// Taking every cell is the usual thing by value.
	if !res.bands.byValue || !chosen.tookAny {
		r.hintAtExtremes(chosen, h)
	} else if noData, has := h.NoData(); has && req.ByValue && chosen.leavesZeros(h) {
		r.hintf("cells of 0 are left out, though %s has a no-data value of its own, %s; --wall nodata takes them in", h.Name, noData.Text)
	}
	if res.bands.seeds != nil {
		res.bands.seeds.advise(r, h)
	} else if res.Count == 0 && chosen.tookAny {
		res.hintAtFilters()
	}
	if req.Labels && res.Count == 1 && (res.ids[0] == "1" || res.ids[0] == "255") && req.Filters == (region.Options{}) && req.From.IsEmpty() {
		r.hintf("%s has one label, as a mask has; without --labels, each connected part is a region", h.Name)
	}
	if req.Labels && res.Neighbours() > 6 {
		r.hintf("--conn has no effect with --labels, since a label is one region whether or not its cells touch")
	}
	for i, measured := range res.bands.measured {
		if res.Count > 0 && !res.measured[i] {
			r.warnf("--measure: %s has no number under any region", measured.Name)
		}
	}
	if req.ByValue && res.classes == nil {
		r.warnf("the table of values is left out: more than %d of them do not fit in --max-memory", res.maxClasses)
	}
}

// hintAtFilters explains why the filters may have left no region.
func (res *Regions) hintAtFilters() {
	const outcome = "no region is left"
	r, filters, least, most := res.run, &res.Request.Filters, res.Request.MinArea, res.Request.MaxArea
	switch {
	case filters.MaxArea != 0 && filters.MinArea > filters.MaxArea && least.Cells+most.Cells > 0, most.amount() != 0 && least.amount() > most.amount():
		r.hintf("no region can pass, since --min-area is above --max-area")
	case least.Cells != 0 && res.World == nil:
		r.hintf("%s; --min-area counts cells", outcome)
	case least.Cells != 0:
		res.hintAtCells(outcome, "--min-area", least)
	case filters.Enclosed && least == Area{} && most == Area{}:
		r.hintf("%s, since each has a cell on the border, and --enclosed drops those", outcome)
	default:
		res.hintAtCells(outcome, "--max-area", most)
	}
}
