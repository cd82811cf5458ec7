package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job/twopass"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

type regionsFlags struct {
	commonFlags
	of                     selectFlags
	filters                region.Options
	byValue, summary       bool
	countNames, countCells []string
	measure                string
}

func regionsCommand(s *session) *cobra.Command {
	f := new(regionsFlags)
	cmd := &cobra.Command{
		Use:   "regions MAP",
		Short: "Find the connected regions, and what is in each",
		Long: `Find the connected regions of the selected cells, with the area, box, centroid
and perimeter of each. Regions are numbered from 1 in the order of their first
cell, after the filters have acted. A map of any height fits in memory, since
it is read in bands.

` + selectorHelp,
		Example: `  gridflood regions examples/yard.txt --count sheep=o --count wolves=v --show
  gridflood gen blobs --size 800x600 -o blobs.png
  gridflood regions blobs.png --of dark --min-area 50 --csv
  gridflood regions blobs.png --conn 8 --largest 5 -o labels.tif --picture largest.png`,
		Args: arguments("MAP"),
		RunE: func(_ *cobra.Command, args []string) error { return s.regions(args[0], f) },
	}
	flags := cmd.Flags()
	f.of.add(cmd, "of", "regions are made of the cells `SEL` (default all but # in text, else non-zero)")
	flags.BoolVar(&f.byValue, "by-value", false, "join neighbours only if they are equal, and add a table of the values")
	funcFlag(flags, "count", "NAME=SEL", "count the cells SEL in each region; can be repeated", f.addCount)
	fileFlag(flags, &f.measure, "measure", "", "give the sum, mean, least and greatest of the raster `FILE` in each region")
	flags.BoolVar(&f.filters.Enclosed, "enclosed", false, "keep the regions that have no cell on the border")
	wholeFlag(flags, &f.filters.MinArea, "min-area", 0, "keep the regions of at least so many cells")
	wholeFlag(flags, &f.filters.MaxArea, "max-area", 1, "keep the regions of at most so many cells")
	wholeFlag(flags, &f.filters.Largest, "largest", 1, "keep so many regions of greatest area")
	wrapFlag(cmd, &f.filters.Wrap)
	flags.BoolVar(&f.summary, "summary", false, "give the totals, without the list of regions")
	f.commonFlags.add(cmd, "the labels (or, to .geojson, the outlines)")
	before(cmd, func() error { return checkOutput(f.output) })
	return cmd
}

func wrapFlag(cmd *cobra.Command, dst *region.Wrap) {
	choiceFlag(cmd, dst, "wrap", "join the left edge to the right (x), the top to the bottom (y), or both",
		[]string{"x", "y", "xy"}, region.WrapX, region.WrapY, region.WrapX|region.WrapY)
}

func (f *regionsFlags) addCount(text string) error {
	name, cells, _ := strings.Cut(text, "=")
	if name == "" || cells == "" {
		return errors.New("it must be NAME=SEL, such as sheep=o")
	}
	if slices.Contains(f.countNames, name) {
		return fmt.Errorf("the name %q is taken by another --count", name)
	}
	f.countNames, f.countCells = append(f.countNames, name), append(f.countCells, cells)
	return nil
}

// needsLabelGrid reports whether an output needs all the labels in memory at once.
func (f *regionsFlags) needsLabelGrid() bool { return f.draws() || isGeoJSON(f.output) }

func (s *session) regions(path string, f *regionsFlags) error {
	defer limitGarbage(f.maxMemory())()
	b, err := s.openBands(path, f.readFlags)
	if err != nil {
		return err
	}
	r := b.r
	defer r.Close()
	report, err := newRegionsReport(s, f, &r.Header)
	if err != nil {
		return err
	}
	if f.needsLabelGrid() {
		if err := f.checkFits(&r.Header, 5); err != nil {
			return err
		}
	}
	b.byValue = f.byValue
	if f.measure != "" {
		if b.measured, err = s.openBeside("--measure", f.measure, &r.Header, &f.readFlags); err != nil {
			return err
		}
		defer b.measured.Close()
	}
	if err := s.parseSelectors(b, f); err != nil {
		return err
	}
	labelling := f.output != "" || f.draws()
	b.plan(f.maxMemory(), labelling)

	f.filters.Conn, f.filters.Workers = f.conn, f.read.Workers
	found := twopass.New(twopass.Plan{
		Options:  f.filters,
		Complete: report.add,
		List:     !f.summary && !f.forPeople() || isGeoJSON(f.output),
		Number:   !f.summary && f.forPeople() || labelling,
		Budget:   b.keptBytes,
	})
	defer found.Close()
	if err := s.survey(found, b); err != nil {
		return err
	}
	report.found, report.selection = found, b.selection
	s.hintAtRegions(b, f)
	if f.measure != "" && report.count > 0 && !report.measuredAny {
		s.warnf("--measure: %s has no number under any region", b.measured.Name)
	}
	if labelling {
		if err := s.labelAndDraw(b, report); err != nil {
			return err
		}
	}
	return report.print()
}

func (s *session) labelAndDraw(b *bands, p *regionsReport) error {
	labels, err := s.label(b, p)
	if err != nil || !p.f.draws() {
		return err
	}
	m, err := b.whole()
	if err != nil {
		return err
	}
	return s.draw(regionsScene(m, labels, p), &p.f.drawFlags)
}

func (s *session) parseSelectors(b *bands, f *regionsFlags) (err error) {
	if b.selection, err = s.choose(&f.of, b.r, b.r.DefaultSelector()); err != nil {
		return err
	}
	b.marks, b.marked = make([]*mapfile.Selector, len(f.countCells)), make([]bool, len(f.countCells))
	for i, cells := range f.countCells {
		if b.marks[i], err = s.parseSelector("--count "+f.countNames[i], b.r, cells); err != nil {
			return err
		}
	}
	return nil
}

// survey is the first pass.
func (s *session) survey(found *twopass.Labeller, b *bands) error {
	if err := b.each("finding regions", func(next *band) error { return found.Add(s.ctx, next.Band) }); err != nil {
		return err
	}
	return found.Finish(s.ctx)
}

func (s *session) hintAtRegions(b *bands, f *regionsFlags) {
	chosen, h := b.selection, &b.r.Header
	for i, marked := range b.marked {
		if !marked {
			s.hintf("--count %s=%s matches no cell of %s", f.countNames[i], f.countCells[i], h.Name)
		}
	}
	// Taking every cell is the usual thing by value.
	if !f.byValue || !chosen.tookAny {
		s.hintAtExtremes(chosen, h)
		return
	}
	isNumeric := h.Kind == mapfile.Numbers || h.Kind == mapfile.Picture || h.Kind == mapfile.Palette
	if noData, has := h.NoData(); has && isNumeric && chosen.isDefault && chosen.leftAny {
		s.hintf("cells of 0 are left out, though %s has a no-data value of its own, %s; --wall nodata takes them in", h.Name, noData.Text)
	}
}
