package cli

import (
	"errors"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/travel"
)

// movingHelp goes in the help of a command that has the moving flags.
const movingHelp = `A step costs its length, times the cost of the ground if --cost or --cost-map
gives one. Cost 0 is free ground, and cells without data are closed. The default
of 4 neighbours overstates distances over open terrain by up to 41%; --conn 8
brings that to 8%.`

// movingFlags say where one may go, and what a step costs.
type movingFlags struct {
	open       selectFlags
	prices     []price
	costValues bool
	costMap    string
	clearance  float64
	options    travel.Options // its Rule, Corners and Diagonal
}

// price is one --cost SEL:N.
type price struct {
	selector string
	cost     float64
}

func (f *movingFlags) add(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	f.open.add(cmd, "open", "one may enter the cells `SEL` (default all but # in text, else non-zero)")
	funcFlag(flags, "cost", "SEL:N", "open the cells SEL at cost N, where others cost 1; or 'values' for the map's own numbers", f.parseCost)
	fileFlag(flags, &f.costMap, "cost-map", "", "take each cell's cost from the raster `FILE`")
	choiceFlag(cmd, &o.Rule, "rule", "a step pays the mean of both cells' costs, or that of the cell entered", []string{"mean", "enter"}, travel.Mean, travel.Enter)
	funcFlag(flags, "diagonal", "N", "a diagonal step is so many cells long (default √2)", func(text string) (err error) {
		if o.Diagonal, err = parseAmount(text); err != nil || o.Diagonal == 0 {
			return errors.New("it must be a number above 0")
		}
		return nil
	})
	choiceFlag(cmd, &o.Corners, "cut-corners", "a diagonal step may pass no closed cell, one, or two",
		[]string{"never", "one", "always"}, travel.CutNever, travel.CutOne, travel.CutAlways)
	funcFlag(flags, "clearance", "R", "close the cells nearer than R to a closed one", func(text string) (err error) {
		f.clearance, err = parseAmount(text)
		return err
	})
	before(cmd, func() error {
		if f.costValues && len(f.prices) > 0 {
			return errors.New("--cost values and --cost SEL:N cannot be used together")
		}
		return atMostOne(cmd, "cost", "cost-map")
	})
}

// parseAmount reads a finite number from 0 up.
func parseAmount(text string) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || !(n >= 0 && n <= math.MaxFloat64) {
		return 0, errors.New("it must be a number from 0 up")
	}
	return math.Abs(n), nil
}

func (f *movingFlags) parseCost(text string) error {
	if text == "values" {
		f.costValues = true
		return nil
	}
	colon := strings.LastIndexByte(text, ':')
	cost, err := strconv.ParseFloat(text[colon+1:], 64)
	if colon < 1 || err != nil || math.IsNaN(cost) {
		return errors.New("it must be a selector, a colon and a number, as in '~:5', or the word values")
	}
	f.prices = append(f.prices, price{text[:colon], cost})
	return nil
}

// hasCosts reports whether cells differ in cost.
func (f *movingFlags) hasCosts() bool { return f.costValues || f.costMap != "" || len(f.prices) > 0 }

// terrain is a map as the moving flags make it.
type terrain struct {
	s *session
	m *mapfile.Map
	// world is nil without --world.
	world *mapfile.World
	// open is the cells that one may enter, after costs and clearance.
	open *grid.Mask
	// options has all that the flags say, Open included.
	options travel.Options

	flags    *movingFlags
	selected *selection
	chosen   *grid.Mask   // open, before costs closed any cell
	passable *grid.Mask   // open, before the clearance
	values   *mapfile.Map // the map of costs, or nil if they are not a file's numbers
	reals    *grid.Grid[float64]
	memory   *allowance
}

// readTerrain reads a map and what the moving flags name. The command needs
// workBytes for each cell beside the terrain, whose costs are counted here.
func (s *session) readTerrain(path string, common *commonFlags, f *movingFlags, workBytes float64) (*terrain, error) {
	workBytes += f.bytesPerCell()
	m, err := s.readMap(path, common, workBytes)
	if err != nil {
		return nil, err
	}
	t := &terrain{s: s, m: m, flags: f, options: f.options}
	if t.world, err = common.worldOf(&m.Header); err != nil {
		return nil, err
	}
	t.options.Conn, t.options.Workers = common.conn, common.read.Workers
	t.options.CellWidth, t.options.CellHeight = t.world.CellSize()
	s.warnOfDegrees(t.world, "lengths are in degrees")
	if common.conn == grid.Four && (f.options.Diagonal != 0 || f.options.Corners != travel.CutNever) {
		s.hintf("--diagonal and --cut-corners do nothing without --conn 8")
	}

	byDefault := m.DefaultSelector()
	if f.costValues {
		byDefault = m.DefaultCosts()
	}
	if t.selected, err = s.choose(&f.open, m, byDefault); err != nil {
		return nil, err
	}
	if t.chosen, err = t.selected.mask(nil, m); err != nil {
		return nil, err
	}
	if !f.hasCosts() || !t.selected.isDefault {
		s.hintAtExtremes(t.selected, &m.Header)
	}
	if err := s.readCosts(t, common, workBytes); err != nil {
		return nil, err
	}
	if f.costMap != "" {
		workBytes += float64(t.values.CellBytes())
	}
	t.memory = common.allowanceFor(&m.Header, workBytes)
	if f.costMap != "" && sameFile(path, f.costMap) && t.selected.isDefault && t.selected.leftAny && !t.places().holdsSymbols() {
		s.hintf("the selection, %s, closes some cells of %s; with --cost values, a 0 is free ground", t.selected, m.Name)
	}
	t.open = t.passable
	if f.clearance > 0 {
		if t.open, err = travel.Clearance(t.passable, f.clearance, t.options); err != nil {
			return nil, fmt.Errorf("--clearance: %w", err)
		}
	}
	t.options.Open = t.open
	return t, nil
}

// bytesPerCell is the memory of a terrain beside its files: masks, and costs.
func (f *movingFlags) bytesPerCell() float64 {
	if f.hasCosts() {
		return 9
	}
	return 1
}

// places reads PLACE flags on the terrain.
func (t *terrain) places() places {
	return places{s: t.s, m: t.m, world: t.world, open: t.open, whyClosed: t.whyClosed, memory: t.memory, cellBytes: listedBytes}
}

func (t *terrain) whyClosed(p image.Point) string {
	switch value := t.m.At(p.X, p.Y); {
	case t.passable.At(p.X, p.Y):
		return fmt.Sprintf("but is nearer than %s to a closed cell; a smaller --clearance would open it", exact(t.flags.clearance))
	case t.chosen.At(p.X, p.Y) && t.flags.costMap != "":
		return fmt.Sprintf("but %s gives it no finite cost; another --cost-map would open it", t.values.Name)
	case t.chosen.At(p.X, p.Y) || t.flags.costValues && (value.Missing || !value.IsNumber):
		return "which has no finite cost; --cost SEL:N would give it one"
	case value.Missing:
		return "which is closed; --open with nodata among its values would open it"
	}
	return "which is a wall; --open or --wall would change that"
}

// newScene starts a picture that shows the closed cells.
func (t *terrain) newScene(title string) *render.Scene {
	scene := newScene(t.m, title)
	scene.Workers = t.options.Workers
	walls := t.passable.Clone()
	walls.Invert()
	scene.AddCells(render.Wall, "closed", walls)
	if t.flags.clearance > 0 {
		near := t.passable.Clone()
		_ = near.AndNot(t.open) // They are of one size.
		scene.AddCells(render.Shut, "too near a wall", near).Symbol = ":"
	}
	return scene
}

// measure names what a distance on the terrain is, and its unit if it has one.
func (t *terrain) measure() (name, unit string) {
	switch {
	case t.flags.hasCosts():
		return "cost", ""
	case t.world != nil:
		return "distance", " " + unitOf(t.world)
	}
	return "distance", ""
}

// printTerrain starts a report for people.
func (s *session) printTerrain(t *terrain) {
	s.printHeading(&t.m.Header, t.selected.describe(), t.options.Conn)
	f := t.flags
	if f.clearance > 0 {
		s.printf("clearance: %s\n", exact(f.clearance))
	}
	if !f.hasCosts() {
		return
	}
	costs, rule := "the map's values", "the mean of both cells"
	if f.costMap != "" {
		costs = t.values.Name
	} else if !f.costValues {
		costs = ""
		for _, p := range f.prices {
			costs += fmt.Sprintf("%s for %s, ", exact(p.cost), p.selector)
		}
		costs += "else 1"
	}
	if f.options.Rule == travel.Enter {
		rule = "the cell entered"
	}
	s.printf("costs: %s; a step pays %s\n", printable(costs), rule)
}

// printFourNote ends a report for people, if it applies.
func (s *session) printFourNote(t *terrain) {
	if t.options.Conn == grid.Four {
		s.printf("4 neighbours overstate distances over open terrain; --conn 8 adds diagonals\n")
	}
}
