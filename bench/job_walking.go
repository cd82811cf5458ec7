package main

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

func init() {
	register(harness.Job{Name: "walking", Order: 220, Title: "Walking time, the ellipsoid and wrapping", Run: runWalking,
		About: "`travel.Costs` from the centre of smooth terrain with 8 neighbours, with each option, beside the same call without it. The heights are another such terrain, from 4 to 400 m on cells of 30 m. The tests compare these fields with a plain Dijkstra's search."})
	register(harness.Job{Name: "grass", Order: 230, Title: "Cost distance and walking time, from file to file", Run: runGRASS,
		About: "The whole process of `gridflood distance` on one thread, from GeoTIFFs to a GeoTIFF of 64-bit floats, with 8 neighbours. GRASS links its inputs with `r.external`, searches with the whole map in memory, and writes with `r.out.gdal`, uncompressed. It runs once, and the start of its sessions is not counted. The cells of `r.cost` must agree to 6 digits. `r.walk` goes by Langmuir's rule and not Tobler's, so its times need only be within a factor of two."})
}

// hills returns heights in metres, for cells of 30 m.
func hills(r *harness.Run) *grid.Grid[float64] {
	heights := grid.New[float64](r.Side, r.Side)
	for i, height := range r.Map(gen.Terrain, gen.Options{Seed: 2}).Cells {
		heights.Cells[i] = 4 * float64(height)
	}
	return heights
}

func runWalking(r *harness.Run) {
	walking := r.Compare(harness.Comparison{Title: "Walking time, beside our cost field", Peer: "cost field", AtMost: 3})
	others := r.Table("Other ground, on one thread", "Case", "Time", "Of the cost field's")
	costs, from := newCostCase(r, costRule{}, r.Side, 1).costs, []image.Point{{r.Side / 2, r.Side / 2}}
	timeOf := func(o travel.Options) time.Duration {
		o.Conn = grid.Eight
		return r.Time(func() error {
			_, err := travel.Costs(costs, from, o)
			return err
		})
	}
	onFoot := travel.Options{CellWidth: 30, CellHeight: 30, Elevation: hills(r)}
	for range r.Threads() {
		walking.Add("hills", timeOf(onFoot), timeOf(travel.Options{}))
	}
	r.OneThread(func() {
		row := func(name string, o travel.Options) {
			ours := timeOf(o)
			others.Row(name, ours, harness.Times(harness.Ratio(ours, timeOf(travel.Options{}))))
		}
		row("rows of their own sizes", travel.Options{RowSizes: func(y int) grid.CellSize {
			return grid.CellSize{Width: math.Cos(float64(y) / float64(r.Side)), Height: 1}
		}})
		row("a torus", travel.Options{Wrap: region.WrapX | region.WrapY})
		r.Portably(func() { row("hills, both with portable kernels", onFoot) })
	})
}

func runGRASS(r *harness.Run) {
	costs, heights := geoTIFF(r, r.Map(gen.Terrain, gen.Options{Seed: 1})), geoTIFF(r, asFloats(hills(r)))
	r.OneThread(func() {
		g := newGRASS(r, costs)
		race := func(title, module string, ours []string, theirs func() time.Duration, tolerance float64) {
			if !r.Wants(module) {
				return
			}
			ourField, theirField := r.Path("field.tif"), r.Path("field.tif")
			args := append([]string{"distance", "--conn", "8", "--from", fmt.Sprintf("%d,%[1]d", r.Side/2), "-o", ourField}, ours...)
			took := r.TimeProcess(harness.Command{Path: r.Gridflood(), Args: args}).Time
			peer := theirs() + g.run("r.out.gdal", "-c", "-f", "input=field", "output="+theirField, "type=Float64")
			harness.Close(r, module, readField(r, ourField), readField(r, theirField), tolerance)
			r.Compare(harness.Comparison{Title: title + ", from file to file", Peer: "GRASS " + module, Target: 10}).Add("terrain", took, peer)
		}
		search := []string{"output=field", "memory=8000", "start_coordinates=" + g.centre}
		race("Cost distance", "r.cost", []string{costs, "--cost", "values"}, func() time.Duration {
			return g.link(costs, "costs") + g.run("r.cost", append(search, "input=costs")...)
		}, 1e-6)
		race("Walking time", "r.walk", []string{heights, "--elevation", heights}, func() time.Duration {
			// r.walk must have a raster of friction, which a weight of 0 leaves unused.
			return g.link(heights, "heights") + g.run("r.walk", append(search, "elevation=heights", "friction=heights", "lambda=0")...)
		}, 1)
	})
}

// geoTIFF writes a grid with cells of 30 m, in a zone of UTM.
func geoTIFF[T grid.Number](r *harness.Run, cells *grid.Grid[T]) string {
	world, err := mapfile.NewWorld([6]float64{400000, 30, 0, 5200000, 0, -30}, "metre", 32632)
	r.Check(err)
	m, err := mapfile.FromGrid(cells, world)
	r.Check(err)
	path := r.Path("input.tif")
	r.Check(mapfile.WriteFile(path, m, mapfile.Options{}))
	return path
}

// A grassProject runs the modules of GRASS.
type grassProject struct {
	r       *harness.Run
	mapset  string
	centre  string        // of the middle cell
	session time.Duration // the time to start and end one
}

func newGRASS(r *harness.Run, like string) *grassProject {
	project, grass := r.Path("project"), r.ProgramApart("grass")
	version, _, _ := strings.Cut(string(r.Exec(harness.Command{Path: grass, Args: []string{"--config", "version"}}).Stdout), "\n")
	r.Version("GRASS", version)
	r.Check(os.RemoveAll(project))
	r.Exec(harness.Command{Path: grass, Args: []string{"-c", like, project, "-e"}})
	m, err := mapfile.ReadFile(like, mapfile.Options{})
	r.Check(err)
	x, y := m.World.Centre(image.Pt(r.Side/2, r.Side/2))
	g := &grassProject{r: r, mapset: filepath.Join(project, "PERMANENT"), centre: fmt.Sprint(x, ",", y)}
	g.session = min(g.run("g.region", "-p"), g.run("g.region", "-p"), g.run("g.region", "-p"))
	return g
}

func (g *grassProject) run(module string, args ...string) time.Duration {
	args = append([]string{g.mapset, "--exec", module, "--overwrite", "--quiet"}, args...)
	return max(g.r.Exec(harness.Command{Path: g.r.ProgramApart("grass"), Args: args}).Time-g.session, 0)
}

func (g *grassProject) link(path, name string) time.Duration {
	return g.run("r.external", "-o", "-r", "input="+path, "output="+name)
}

func readField(r *harness.Run, path string) *grid.Grid[float64] {
	m, err := mapfile.ReadFile(path, mapfile.Options{})
	r.Check(err)
	return m.Float64(nil)
}
