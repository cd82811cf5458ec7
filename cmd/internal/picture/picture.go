// Package picture makes a scene of each result of package job, whose request must
// have asked to draw. Package render writes a scene for a terminal, or as PNG, SVG or GIF.
package picture

import (
	"cmp"
	"image"
	"math"
	"path/filepath"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture/basemap"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// newScene starts a picture of an answer.
func newScene(r *job.Result, title string) *render.Scene {
	m := r.Map
	return &render.Scene{Width: m.Width, Height: m.Height, Depth: m.Depth, Title: title, Caption: filepath.Base(m.Name), Base: basemap.Under(m), Workers: r.Workers, Ruler: rulerOf(r)}
}

// rulerOf returns nil for a map with no known unit.
func rulerOf(r *job.Result) *render.Ruler {
	world, height := cmp.Or(r.World, r.Header.World), r.Header.Height
	width, _ := world.CellSize()
	switch unit := world.Unit(); {
	case unit == "foot":
		return &render.Ruler{Cell: width, Feet: true}
	case mapfile.MetresIn(unit) > 0:
		return &render.Ruler{Cell: width * mapfile.MetresIn(unit)}
	case unit == "degree":
		if sizes, err := world.Geodesic(height); err == nil {
			return &render.Ruler{Cell: sizes(height / 2).Width, Note: "along the middle row"}
		}
	}
	return nil
}

func inverse(m *grid.Mask) *grid.Mask {
	m = m.Clone()
	m.Invert()
	return m
}

// Map shows the map alone, or the cells that were chosen on it.
func Map(res *job.Inspection) *render.Scene {
	if m := res.Map; res.Mask == nil {
		return &render.Scene{
			Width: m.Width, Height: m.Height, Depth: m.Depth, Base: basemap.Alone(m), Workers: res.Workers, Ruler: rulerOf(&res.Result),
			Title: filepath.Base(m.Name), Caption: job.SizeOf(&m.Header) + " cells",
		}
	}
	scene := newScene(&res.Result, words.Counted(res.Mask.Count(), "cell")+" selected")
	scene.AddCells(render.Hole, res.Selection.String(), res.Mask)
	return scene
}

// terrainScene starts a picture that shows the closed cells.
func terrainScene(t *job.Terrain, title string) *render.Scene {
	scene := newScene(&t.Result, title)
	scene.AddCells(render.Wall, "closed", inverse(t.Passable))
	scene.Base.Schematic = scene.Base.Schematic || looksLikeWalls(scene, t.Passable)
	if t.Moving.Clearance > 0 {
		near := t.Passable.Clone()
		_ = near.AndNot(t.Open) // They are of one size.
		scene.AddCells(render.Shut, "too near a wall", near).Symbol = ":"
	}
	if links := t.Links(); len(links) > 0 {
		ends := make([]image.Point, 0, 2*len(links))
		for _, l := range links {
			ends = append(ends, l.From, l.To)
		}
		scene.AddPoints(render.Link, "link", ends...)
	}
	return scene
}

// looksLikeWalls reports whether the map draws most of some cells nearly black, as a mask of land does the sea.
func looksLikeWalls(scene *render.Scene, cells *grid.Mask) bool {
	votes := 0
	for i := 0; i < 256 && scene.Base.Colour != nil && scene.Width*scene.Height > 0; i++ {
		if x, y := render.Scatter(i, scene.Width, scene.Height); cells.At(x, y) {
			if c := scene.Base.Colour(x, y); max(c.R, c.G, c.B) < 64 {
				votes++
			} else {
				votes--
			}
		}
	}
	return votes > 0
}

// routeScene starts a picture of routes, on the costs that they heed.
func routeScene(t *job.Terrain, title string) *render.Scene {
	scene := terrainScene(t, title)
	scene.Legs = t.AnyAngle()
	if costs := t.CostAt(); costs != nil {
		scene.AddCosts("cost", costs)
	}
	return scene
}

// Distance shows a field and its sources.
func Distance(res *job.Distances) *render.Scene {
	name, unit := res.Measure()
	scene := terrainScene(res.Terrain, words.Counted(res.Reached, "cell")+" within "+words.Rounded(res.Max)+unit)
	scene.AddField(name, res.At)
	if res.SourceMask != nil {
		scene.AddCells(render.Source, "source", res.SourceMask)
	} else {
		scene.AddPoints(render.Source, "source", res.Sources...)
	}
	return scene
}

// Path shows a route and its ends.
func Path(res *job.Path) *render.Scene {
	scene := routeScene(res.Terrain, res.Summary())
	if res.Corridor != nil && res.Found() {
		scene.AddField("% dearer, capped", func(x, y int) float64 {
			const most = 20 // Long detours would take all of the ramp.
			switch through, best := res.Corridor.At(x, y), res.Route.Cost; {
			case math.IsInf(through, 1):
				return through
			case through > best:
				return min(100*(through/best-1), most)
			}
			return 0
		})
	}
	scene.AddRoute("route", inPieces(res.Terrain, res.Shown().Cells))
	scene.AddPoints(render.Goal, "goal", res.To...)
	scene.AddPoints(render.Source, "start", res.From...)
	return scene
}

// Queries shows all the routes and their ends.
func Queries(res *job.Queries) *render.Scene {
	scene := routeScene(res.Terrain, res.Summary())
	from, to := make([]image.Point, len(res.All)), make([]image.Point, len(res.All))
	for i, q := range res.All {
		from[i], to[i] = q.From, q.To
	}
	scene.AddRoutes("route", len(res.All), func(i int) []image.Point { return inPieces(res.Terrain, res.All[i].Cells) }, nil)
	scene.AddPoints(render.Goal, "goal", to...)
	scene.AddPoints(render.Source, "start", from...)
	return scene
}

// Breach shows the doors, and which of them to open.
func Breach(res *job.Breached) *render.Scene {
	scene := newScene(&res.Result, res.Summary())
	scene.AddCells(render.Wall, "wall", res.Walls)
	isText := job.HoldsSymbols(res.Header)
	if res.Costs != nil && !isText {
		scene.AddField("cost to open", func(x, y int) float64 {
			if !res.Doors.At(x, y) {
				return math.NaN()
			}
			return res.Costs.At(x, y)
		})
	} else if isText || 2*res.Doors.Count() < int64(scene.Width)*int64(scene.Height) {
		// Where most cells are doors, marking them would hide the map.
		scene.AddCells(render.Shut, "left shut", res.Doors)
	}
	scene.AddPoints(render.Door, "door to open", res.Plan.Doors...)
	scene.AddPoints(render.Goal, "target", res.To...)
	scene.AddPoints(render.Source, "place", res.From...)
	scene.AddPoints(render.Trapped, "cut off", res.Plan.CutOff...)
	return scene
}

// Escape shows the routes over the margins, and plays as a film.
func Escape(res *job.Escapes) *render.Scene {
	scene := terrainScene(res.Terrain, res.Summary())
	scene.AddHazard("hazard arrives", func(x, y int) float64 { return max(res.Arrival.At(x, y), 0) })
	scene.AddMargin("margin", render.Of(res.Margins))
	scene.AddRoutes("way out", len(res.Routes),
		func(i int) []image.Point { return inPieces(res.Terrain, res.Routes[i].Path()) },
		func(i int) []float64 { return timesInPieces(res.Terrain, res.Routes[i].Path(), res.Routes[i].Times()) })
	saved, trapped := grid.NewMask(scene.Width, scene.Height), grid.NewMask(scene.Width, scene.Height)
	for i, p := range res.People {
		if res.Routes[i].Found {
			saved.Set(p.X, p.Y, true)
		} else {
			trapped.Set(p.X, p.Y, true)
		}
	}
	scene.AddCells(render.Exit, "exit", res.Exits)
	scene.AddCells(render.Hazard, "hazard starts", res.Hazard)
	scene.AddCells(render.Person, "gets out", saved)
	scene.AddCells(render.Trapped, "trapped", trapped)
	return scene
}
