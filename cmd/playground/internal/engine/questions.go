package engine

import (
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/travel"
)

// savesRaster reports whether the request is for what -o writes.
func (r *Request) savesRaster() bool { return r.Save == "tif" || r.Save == "txt" }

func (s *session) regions() error {
	res, err := job.FindRegions(s.ctx, s, job.RegionsRequest{
		Request: s.common, ByValue: s.ByValue, Counts: s.Counts, Lists: true, Ranks: s.Save == "", Writes: s.savesRaster(),
	})
	if err != nil {
		return err
	}
	defer res.Close()
	return s.deliver(answer{
		Result: &res.Result, summary: words.Counted(res.Count, "region"), raster: res.Raster,
		report: func(p *report.Printer) error { return p.Regions(res) },
		scene:  func() *render.Scene { return picture.Regions(res) },
		layers: func() error { return s.regionLayers(res) },
	})
}

// regionLayers has, in "regions", the area, 1 if enclosed, and the counts of each.
func (s *session) regionLayers(res *job.Regions) error {
	var table []uint32
	err := res.Each(func(r *job.Region) error {
		if table = append(table, uint32(r.Area), 0); r.Enclosed {
			table[len(table)-1] = 1
		}
		for _, count := range r.Counts {
			table = append(table, uint32(count))
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.reply.Layers["regions"], s.reply.Layers["labels"] = bytesOf(table), bytesOf(res.Labels.Cells)
	inside := grid.Where(res.Labels, func(label uint32) bool { return label != 0 })
	if s.addCells(inside); s.ByValue {
		return nil // One flood would run over the regions' edges.
	}
	var firsts []image.Point
	for i, label := range res.Labels.Cells {
		if int(label) > len(firsts) {
			firsts = append(firsts, image.Pt(i%res.Labels.Width, i/res.Labels.Width))
		}
	}
	return s.addFlood(inside, firsts)
}

func (s *session) fill() error {
	res, err := job.Fill(s.ctx, s, job.FillRequest{Request: s.common, Writes: s.savesRaster(), WritesText: s.Save == ""})
	if err != nil {
		return err
	}
	defer res.Close()
	return s.deliver(answer{
		Result: &res.Result, summary: res.Summary() + ", " + words.Counted(res.Cells, "cell"), raster: res.Raster,
		report: func(p *report.Printer) error {
			if s.Save == "" && res.Header.IsText() { // The command prints such a map filled.
				return s.writeRaster(p.Out, "txt", res.Raster)
			}
			return p.Fill(res)
		},
		scene:  func() *render.Scene { return picture.Fill(res) },
		layers: func() error { return s.fillLayers(res) },
	})
}

func (s *session) fillLayers(res *job.Filled) error {
	open, err := res.Selection.Mask(nil, res.Map)
	if err != nil {
		return err
	}
	s.addCells(open).markAll(hole, res.Mask)
	var gaps []image.Point
	for p := range open.Cells() {
		if p.X == 0 || p.Y == 0 || p.X == res.Width-1 || p.Y == res.Height-1 {
			gaps = append(gaps, p)
		}
	}
	return s.addFlood(open, gaps)
}

func (s *session) breach() error {
	res, err := job.Breach(s.ctx, s, job.BreachRequest{Request: s.common, Doors: s.Doors, From: job.Places{Texts: s.From}, Together: s.Together})
	if err != nil {
		return err
	}
	summary := res.Summary()
	if res.Plan.Found && !res.Plan.Optimal {
		summary += ", and no less than " + words.Rounded(res.Plan.LowerBound) + " would do"
	}
	return s.deliver(answer{
		Result: &res.Result, summary: summary, raster: res.Raster,
		report: func(p *report.Printer) error { return p.Breach(res) },
		scene:  func() *render.Scene { return picture.Breach(res) },
		layers: func() error { return s.breachLayers(res) },
	})
}

// breachLayers floods from the places by the cost of the doors on the way.
func (s *session) breachLayers(res *job.Breached) error {
	o := s.joining()
	o.Rule, o.Open = travel.Enter, res.Walls.Clone()
	o.Open.Invert()
	c := s.addCells(o.Open)
	c.markAll(door, res.Doors)
	c.mark(opened, res.Plan.Doors...)
	c.mark(person, res.From...)
	c.mark(trapped, res.Plan.CutOff...)

	costs := grid.New[float64](c.Width, c.Height)
	for p := range res.Doors.Cells() {
		costs.Set(p.X, p.Y, res.CostOf(p))
	}
	field, err := travel.Costs(costs, res.From, o)
	if err == nil {
		s.addTimes("flood", field.Grid().At)
	}
	return err
}

func (s *session) escape() error {
	res, err := job.Escape(s.ctx, s, job.EscapeRequest{
		Request: s.common, Moving: s.moving(), Pace: s.Pace, Delay: s.Delay, Safest: s.Safest,
		From: job.Places{Texts: s.From}, Hazard: job.Places{Texts: s.Hazard}, Exits: job.Places{Texts: s.Exit},
	})
	if err != nil {
		return err
	}
	summary := res.Summary()
	if len(res.People) == 1 && res.Saved == 1 {
		summary += " at minute " + words.Rounded(res.Routes[0].Time)
	}
	return s.deliver(answer{
		Result: &res.Result, summary: summary, raster: res.Raster,
		report: func(p *report.Printer) error { return p.Escape(res) },
		scene:  func() *render.Scene { return picture.Escape(res) },
		layers: func() error { return s.escapeLayers(res) },
	})
}

// escapeLayers has the hazard as the flood, and in "walk" the people's times if there were none.
func (s *session) escapeLayers(res *job.Escapes) error {
	const mostRoutes = 300 // More would hide the map, and a crowd's could fill the memory.
	c := s.addCells(res.Open)
	c.markAll(exit, res.Exits)
	c.markAll(fire, res.Hazard)
	var ways routes
	drawn := 0
	for i, route := range res.Routes {
		if !route.Found {
			c.mark(trapped, res.People[i])
		} else if c.mark(person, res.People[i]); drawn < mostRoutes {
			ways.add(route.Path(), route.Times())
			drawn++
		}
	}
	if drawn < res.Saved {
		s.reply.Summary += fmt.Sprintf("; the first %d routes are drawn", drawn)
	}
	s.reply.Layers["routes"] = bytesOf(ways)
	s.addTimes("flood", func(x, y int) float64 { return max(res.Arrival.At(x, y), 0) })
	s.addField("margins", res.Margins.At)
	if len(res.People) == 0 {
		return nil
	}
	return s.addDistances("walk")
}

func (s *session) path() error {
	res, err := job.FindPath(s.ctx, s, job.PathRequest{Request: s.common, Moving: s.moving(), From: job.Places{Texts: s.From}, To: job.Places{Texts: s.To}})
	if err != nil {
		return err
	}
	return s.deliver(answer{
		Result: &res.Result, summary: res.Summary(), raster: res.Raster,
		report: func(p *report.Printer) error { return p.Path(res) },
		scene:  func() *render.Scene { return picture.Path(res) },
		layers: func() error { return s.pathLayers(res) },
	})
}

func (s *session) pathLayers(res *job.Path) error {
	c := s.addCells(res.Open)
	c.mark(goal, res.To...)
	c.mark(start, res.From...)
	if res.Route.Cost < math.Inf(1) {
		var costs []float64
		for _, cost := range res.Route.RunningCost() {
			costs = append(costs, cost)
		}
		var way routes
		way.add(res.Route.Cells, costs)
		s.reply.Layers["routes"] = bytesOf(way)
	}
	return s.addDistances("flood")
}

// addDistances adds a layer with each cell's distance from the nearest of From.
func (s *session) addDistances(name string) error {
	notes := s.reply.Notes // The command that the page shows would not print this job's.
	res, err := job.Distance(s.ctx, s, job.DistanceRequest{Request: s.common, Moving: s.moving(), From: job.Places{Texts: s.From}})
	if s.reply.Notes = notes; err == nil {
		s.addTimes(name, res.At)
	}
	return err
}
