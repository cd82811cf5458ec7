package cli

import (
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job/twopass"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

type fillFlags struct {
	commonFlags
	of    selectFlags
	holes region.Options
	with  string
}

type fillReport struct {
	Width  int        `json:"width"`
	Height int        `json:"height"`
	Holes  int64      `json:"holes"`
	Filled int64      `json:"filled"`
	World  *fillWorld `json:"world,omitempty"`
}

type fillWorld struct {
	Unit   string  `json:"unit"`
	Filled float64 `json:"filled"`
}

func fillCommand(s *session) *cobra.Command {
	f := new(fillFlags)
	cmd := &cobra.Command{
		Use:   "fill MAP",
		Short: "Fill the holes: what has no way to the border",
		Long: `Fill the holes: the regions of the selected cells that have no cell on the
border. A text map is printed filled, and -o writes a map of any kind. --conn is
that of the holes, so with 8 they leak through diagonal gaps.

` + selectorHelp,
		Example: `  gridflood fill examples/yard.txt
  gridflood gen blobs --size 800x600 -o blobs.png
  gridflood fill blobs.png --max-area 500 -o filled.png`,
		Args: arguments("MAP"),
		RunE: func(_ *cobra.Command, args []string) error { return s.fill(args[0], f) },
	}
	f.of.add(cmd, "of", "holes are made of the cells `SEL` (default all but # in text, else zero)")
	cmd.Flags().StringVar(&f.with, "with", "", "fill with `VALUE` (default # in text, else the map's greatest value)")
	wholeFlag(cmd.Flags(), &f.holes.MaxArea, "max-area", 1, "fill only the holes of at most so many cells")
	wrapFlag(cmd, &f.holes.Wrap)
	f.commonFlags.add(cmd, "the filled map")
	before(cmd, func() error { return checkRasterOutput(f.output) })
	return cmd
}

func (s *session) fill(path string, f *fillFlags) error {
	defer limitGarbage(f.maxMemory())()
	b, err := s.openBands(path, f.readFlags)
	if err != nil {
		return err
	}
	r := b.r
	defer r.Close()
	world, err := f.worldOf(&r.Header)
	if err != nil {
		return err
	}
	if f.draws() {
		if err := f.checkFits(&r.Header, 1); err != nil {
			return err
		}
	}
	if b.selection, err = s.choose(&f.of, r, r.DefaultHoles()); err != nil {
		return err
	}
	prints := r.IsText() && f.output == "" && f.forPeople() && !f.show
	out, err := s.startFilled(r, f, prints)
	if err != nil {
		return err
	}
	defer out.abort()
	twice := out.w != nil || f.draws()
	b.plan(f.maxMemory(), twice)

	report := fillReport{Width: r.Width, Height: r.Height}
	f.holes.Conn, f.holes.Workers, f.holes.Enclosed = f.conn, f.read.Workers, true
	found := twopass.New(twopass.Plan{
		Options:  f.holes,
		Complete: func(hole *region.Region) { report.Holes, report.Filled = report.Holes+1, report.Filled+hole.Area },
		Number:   twice,
		Budget:   b.keptBytes,
	})
	defer found.Close()
	if err := s.survey(found, b); err != nil {
		return err
	}
	s.hintAtExtremes(b.selection, &r.Header)
	if world != nil {
		s.warnOfDegrees(world, "areas are in square degrees")
		report.World = &fillWorld{world.Unit(), float64(report.Filled) * world.CellArea()}
	}
	if twice {
		if err := s.fillBands(found, b, out); err != nil {
			return err
		}
	}
	if f.draws() {
		m, err := b.whole()
		if err != nil {
			return err
		}
		if err := s.draw(fillScene(m, out.holes, report), &f.drawFlags); err != nil {
			return err
		}
	}
	if prints {
		return nil
	}
	return s.printFill(report, f, b, world)
}

// filled is where the second pass puts the holes. Any part may be nil.
type filled struct {
	fill  *mapfile.Fill
	w     *mapfile.Writer
	holes *grid.Mask
	// byDefault says that the value is not one of --with.
	byDefault bool
}

func (s *session) startFilled(r *mapfile.Reader, f *fillFlags, prints bool) (out filled, err error) {
	out.byDefault = f.with == ""
	if f.draws() {
		out.holes = grid.NewMask(r.Width, r.Height)
	}
	if prints || f.output != "" || f.with != "" {
		if out.fill, err = mapfile.NewFill(r, f.with); err != nil {
			return out, err
		}
	}
	if prints || f.output != "" {
		out.w, err = s.createMap(target{path: cmp.Or(f.output, "-")}, &out.fill.Header, nil, &f.readFlags)
	}
	return out, err
}

func (out filled) abort() {
	if out.w != nil {
		out.w.Abort()
	}
}

func (s *session) fillBands(found *twopass.Labeller, b *bands, out filled) error {
	checked := !out.byDefault
	err := b.each("filling", func(next *band) error {
		pieces, numbers, err := found.Revisit(s.ctx, next.Band)
		if err != nil {
			return err
		}
		pieces.Keep(func(piece int) bool { return numbers[piece] != 0 })
		holes := pieces.Mask()
		for y := 0; out.holes != nil && y < holes.Height(); y++ {
			copy(out.holes.Row(next.top+y), holes.Row(y))
		}
		if out.w == nil {
			return nil
		}
		if err := out.fill.Apply(next.m, holes); err != nil {
			return err
		}
		if !checked {
			checked = s.hintAtIdleFill(b.selection, out.fill, next.m, holes)
		}
		return out.w.Write(next.m)
	})
	if err != nil || out.w == nil {
		return err
	}
	return out.w.Commit()
}

// hintAtIdleFill gives a hint if the holes of m are still selected once filled, as
// light holes are by the default value. It reports whether there was one to look at.
func (s *session) hintAtIdleFill(chosen *selection, fill *mapfile.Fill, m *mapfile.Map, holes *grid.Mask) bool {
	cell, found := firstCell(holes)
	if !found {
		return false
	}
	if after, err := chosen.Mask(nil, m); err == nil && after.At(cell.X, cell.Y) {
		s.hintf("the holes are filled with %s, which the selection, %s, takes too; --with chooses another value", fill.Value(), chosen)
	}
	return true
}

func (s *session) printFill(report fillReport, f *fillFlags, b *bands, world *mapfile.World) error {
	if f.json {
		return s.printJSON(report)
	}
	if f.csv {
		headings, fields := []string{"holes", "filled"}, []string{strconv.FormatInt(report.Holes, 10), strconv.FormatInt(report.Filled, 10)}
		if world != nil {
			headings, fields = append(headings, "world_filled"), append(fields, exact(report.World.Filled))
		}
		return s.printCSV(headings, fields)
	}
	s.printHeading(&b.r.Header, b.selection.describe(), f.conn)
	s.printf("%s, %s", counted(report.Holes, "hole"), counted(report.Filled, "cell"))
	if world != nil {
		s.printf(" (%s %s²)", rounded(report.World.Filled), unitOf(world))
	}
	if f.output == "" && !f.draws() {
		s.printf("; -o FILE writes the filled map")
	}
	s.printf("\n")
	return nil
}
