package cli

import (
	"errors"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report/geojson"
	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

type escapeFlags struct {
	commonFlags
	moving              movingFlags
	from, hazard, exits []string
	arrival             string
	pace, delay         float64
	safest              bool
}

func escapeCommand(s *session) *cobra.Command {
	f := new(escapeFlags)
	cmd := &cobra.Command{
		Use:   "escape MAP",
		Short: "Find who gets out before a spreading hazard, and how",
		Long: `Find who gets out before a spreading hazard, by which way, and with how much time
to spare. The exit status is 1 if somebody cannot.

The margin of a route is the least, over its cells, of the hazard's arrival time
minus the person's, and must be above 0. -o writes the best margin of every cell,
or the routes to a .geojson file. --show and --picture draw the routes over those
margins, and --picture FILE.gif plays the escape.

A step's cost is the time that a person takes for it.
` + movingHelp + "\n\n" + placeHelp + "\n\n" + selectorHelp,
		Example: `  gridflood escape examples/office.txt --from P --hazard F --exit E --show
  gridflood escape examples/office.txt --from P --hazard F --hazard-pace 2 --picture drill.gif
  gridflood escape examples/office.txt --hazard F -o margins.tif`,
		Args: arguments("MAP"),
		RunE: func(_ *cobra.Command, args []string) error { return s.escape(args[0], f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.from, "from", nil, "a person stands on each cell of `PLACE`")
	flags.StringArrayVar(&f.hazard, "hazard", nil, "the hazard starts at `PLACE`")
	funcFlag(flags, "hazard-pace", "N", "the hazard takes so many time units a cell (default 1)", func(text string) (err error) {
		if f.pace, err = parseAmount(text); err != nil || f.pace == 0 {
			return errors.New("it must be a number above 0")
		}
		return nil
	})
	funcFlag(flags, "hazard-delay", "N", "the hazard starts at this time, and people at 0 (default 0)", func(text string) (err error) {
		if f.delay, err = strconv.ParseFloat(text, 64); err != nil || math.IsNaN(f.delay) || math.IsInf(f.delay, 0) {
			return errors.New("it must be a number")
		}
		return nil
	})
	fileFlag(flags, &f.arrival, "arrival", "", "take the hazard's arrival times from the raster `FILE`, where no-data is never")
	flags.StringArrayVar(&f.exits, "exit", nil, "people are out at `PLACE` (default border, where stepping off takes 1)")
	flags.BoolVar(&f.safest, "safest", false, "take the route of greatest margin, not the quickest")
	f.moving.add(cmd)
	f.commonFlags.add(cmd, "each cell's best margin")
	before(cmd, func() error {
		for _, name := range []string{"hazard", "hazard-pace", "hazard-delay"} {
			if err := atMostOne(cmd, "arrival", name); err != nil {
				return err
			}
		}
		if len(f.from) == 0 && (f.safest || isGeoJSON(f.output)) {
			return errors.New("--from is missing: routes need people, as X,Y or a selector")
		}
		return checkOutput(f.output)
	})
	return cmd
}

// bytesPerCell is the memory of the arrival times, the margins, and any searches.
func (f *escapeFlags) bytesPerCell() float64 {
	bytes := 24.0
	if len(f.from) > 0 {
		bytes += 36
	}
	if f.arrival != "" {
		bytes += 16
	}
	return bytes
}

// escapeJob is an escape command, with its answers once they are known.
type escapeJob struct {
	*terrain
	f       *escapeFlags
	race    escape.Options
	people  []image.Point
	routes  []escape.Route
	margins *grid.Grid[float64]
}

func (s *session) escape(file string, f *escapeFlags) error {
	defer limitGarbage(f.maxMemory())()
	t, err := s.readTerrain(file, &f.commonFlags, &f.moving, f.bytesPerCell())
	if err != nil {
		return err
	}
	const bytesPerPerson = 270
	people, err := t.places().needing(bytesPerPerson).readAll("--from", f.from)
	if err != nil {
		return err
	}
	j := &escapeJob{terrain: t, f: f, people: allCells(people)}
	j.race = escape.Options{Moves: t.options, Costs: t.costs(), Pace: f.pace, Delay: f.delay, Progress: s.stagedProgress()}
	if err := s.readHazard(j); err != nil {
		return err
	}
	if err := s.readExits(j); err != nil {
		return err
	}
	race, err := s.runRace(j)
	if err != nil {
		return fmt.Errorf("%s: %w", t.m.Name, err)
	}
	cells := countMargins(j.margins)
	if f.draws() {
		if err := s.drawEscape(j, race, cells); err != nil {
			return err
		}
	}
	if err := s.writeEscape(j); err != nil {
		return err
	}
	if err := s.printEscape(j, cells); err != nil || j.saved() == len(j.people) {
		return err
	}
	return errNo
}

// stagedProgress shows each stage of a race as a task of its own.
func (s *session) stagedProgress() func(stage string, done, total int) {
	var shown string
	var report func(done, total int64)
	return func(stage string, done, total int) {
		if stage != shown {
			shown, report = stage, s.startProgress(stage, "")
		}
		report(int64(done), int64(total))
	}
}

func (s *session) readHazard(j *escapeJob) error {
	f := j.f
	if f.arrival != "" {
		times, err := s.readBeside("--arrival", f.arrival, &j.m.Header, &f.readFlags)
		if err != nil {
			return err
		}
		j.race.Arrival = times.Float64(nil)
		for i, time := range j.race.Arrival.Cells {
			// A word would pass for no-data, and so for ground that never burns.
			if x, y := i%times.Width, i/times.Width; math.IsNaN(time) && j.open.At(x, y) && !times.At(x, y).Missing {
				return fmt.Errorf("--arrival: %s: the cell %d,%d holds %s, which is neither a time nor no-data", times.Name, x, y, times.At(x, y))
			}
		}
		return nil
	}
	p := j.places()
	p.open = j.passable // The hazard needs no clearance.
	sources, err := p.readOptional("--hazard", f.hazard)
	if err != nil {
		return err
	}
	if j.race.Hazard = j.maskOf(sources); len(f.hazard) == 0 {
		s.warnf("there is no hazard; --hazard or --arrival gives one")
	} else if j.race.Hazard.Count() == 0 {
		s.warnf("--hazard matches no open cell of %s, so there is no hazard", j.m.Name)
	}
	return nil
}

func (s *session) readExits(j *escapeJob) error {
	texts := slices.DeleteFunc(slices.Clone(j.f.exits), func(text string) bool { return text == "border" })
	j.race.Border = len(texts) < len(j.f.exits) || len(texts) == 0
	if len(texts) > 0 {
		exits, err := j.places().read("--exit", texts)
		j.race.Exits = j.maskOf(exits)
		return err
	}
	gaps, err := j.places().readOptional("--exit", []string{"border"})
	if err == nil && len(gaps[0].cells) == 0 {
		s.hintf("the border of %s is closed all round; --exit names other ways out", j.m.Name)
	}
	return err
}

func (j *escapeJob) maskOf(list []place) *grid.Mask {
	m := grid.NewMask(j.m.Width, j.m.Height)
	for _, p := range allCells(list) {
		m.Set(p.X, p.Y, true)
	}
	return m
}

func (s *session) runRace(j *escapeJob) (*escape.Race, error) {
	defer s.endProgress()
	race, err := escape.NewRace(j.passable, j.race)
	if err != nil {
		return nil, err
	}
	if j.margins, err = race.Margins(s.ctx); err != nil || len(j.people) == 0 {
		return race, err
	}
	if j.f.safest {
		j.routes, err = race.Safest(s.ctx, j.people)
	} else {
		j.routes, err = race.Quickest(s.ctx, j.people)
	}
	return race, err
}

func (j *escapeJob) saved() (count int) {
	for _, r := range j.routes {
		if r.Found {
			count++
		}
	}
	return count
}

func (s *session) writeEscape(j *escapeJob) error {
	f := j.f
	if f.output == "" {
		return nil
	}
	if isGeoJSON(f.output) {
		routes := make([]geojson.Route, len(j.routes))
		for i, r := range j.routes {
			routes[i] = geojson.Route{Cells: r.Path(), Properties: j.outcome(i)}
		}
		return s.writeRoutes(j.terrain, &f.commonFlags, routes...)
	}
	for i, margin := range j.margins.Cells {
		if math.IsInf(margin, -1) {
			j.margins.Cells[i] = math.NaN() // A file has one kind of no-data.
		}
	}
	m, err := mapfile.FromGrid(j.margins, j.m.World)
	if err != nil {
		return err
	}
	return s.writeMap(target{path: f.output}, m, &f.readFlags)
}

func (s *session) drawEscape(j *escapeJob, race *escape.Race, cells marginCounts) error {
	arrival, err := race.Arrival(s.ctx)
	s.endProgress()
	if err != nil {
		return err
	}
	scene := j.newScene(j.summary(cells))
	scene.AddHazard("hazard arrives", func(x, y int) float64 { return max(arrival.At(x, y), 0) })
	var saved, trapped []image.Point
	for i, r := range j.routes {
		if scene.AddTimedRoute("way out", r.Path(), r.Times()); r.Found {
			saved = append(saved, j.people[i])
		} else {
			trapped = append(trapped, j.people[i])
		}
	}
	scene.AddCells(render.Exit, "exit", j.race.Exits)
	scene.AddCells(render.Hazard, "hazard starts", j.race.Hazard)
	scene.AddPoints(render.Person, "gets out", saved...)
	scene.AddPoints(render.Trapped, "trapped", trapped...)
	stills := j.f.drawFlags
	if strings.EqualFold(filepath.Ext(stills.picture), ".gif") {
		// A film's hazard could not be told from the cells that are too late.
		if err := stills.writePicture(scene); err != nil {
			return err
		}
		stills.picture = ""
	}
	scene.AddMargin("margin", render.Of(j.margins))
	return s.draw(scene, &stills)
}
