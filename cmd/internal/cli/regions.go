package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
	"github.com/gridflood/gridflood/region"
)

func regionsCommand(s *session) *cobra.Command {
	var req job.RegionsRequest
	var summary bool
	f := &commonFlags{req: &req.Request, outputFlags: outputFlags{takesGeoJSON: true}}
	cmd := &cobra.Command{
		Use:   "regions MAP...",
		Short: "Label the connected components, and tell what is in each",
		Long: `Find the regions (connected components) of the selected cells, with the area, box,
centroid and perimeter of each. Regions are numbered from 1 in the order of their
first cell, after the filters have acted; with --labels they keep the map's own
ids. A map of any height fits in memory, since it is read in bands. Several maps,
or --page all, make one table. With --volume the regions are those of a stack, in
three dimensions: areas count cells, and perimeters faces.

` + placeHelp + "\n\n" + rasterHelp + "\n\n" + selectorHelp,
		Example: `  gridflood regions examples/yard.txt --count sheep=o --count wolves=v --show
  gridflood gen blobs --size 800x600 -o blobs.png
  gridflood regions blobs.png --of dark --min-area 50 --csv
  gridflood regions blobs.png --conn 8 --largest 5 -o labels.tif --picture largest.png
  gridflood regions labels.tif --labels --shape --measure grey=blobs.png --csv`,
		Args: func(cmd *cobra.Command, args []string) error { return arguments("MAP")(cmd, args[:min(1, len(args))]) },
	}
	flags := cmd.Flags()
	f.addChoice(cmd, "of", "regions are made of the cells `SEL` (default all but # in text, else non-zero)")
	flags.BoolVar(&req.ByValue, "by-value", false, "join neighbours only if they are equal, and add a table of the values")
	flags.BoolVar(&req.Labels, "labels", false, "the map is a label image: each non-zero value is one region, and its id")
	listFlag(flags, "count", "NAME=SEL", "count the cells SEL in each region; can be repeated", func(text string) error { return addCount(&req.Counts, text) })
	listFlag(flags, "measure", "[NAME=]RASTER", "give the sum, mean, least and greatest of RASTER in each region; can be repeated",
		func(text string) error { return addMeasure(&req.Measures, text) })
	flags.BoolVar(&req.Shape, "shape", false, "give axes, orientation, convex area, Euler number, Crofton perimeter and circularity")
	amountFlag(flags, "core", "D", "count the cells that are farther than D from all that is outside their region", true, func(d float64) { req.Core = &d })
	flags.BoolVar(&req.Isolation, "isolation", false, "give the nearest other region (of the same value, with --by-value) and its distance")
	flags.BoolVar(&req.Contacts, "contacts", false, "tell which regions share sides, and how many")
	placeFlags(flags, &req.From, "from", "keep the regions that hold a cell of `PLACE`")
	flags.BoolVar(&req.Filters.Enclosed, "enclosed", false, "keep the regions that have no cell on the border")
	areaFlag(flags, &req.MinArea, "min-area", 0, "keep the regions of at least so many cells, or such an area as 5ha")
	areaFlag(flags, &req.MaxArea, "max-area", 1, "keep the regions of at most so many cells, or such an area as 5ha")
	wholeFlag(flags, &req.Filters.Largest, "largest", 1, "keep so many regions of greatest area")
	wrapFlag(cmd, &req.Filters.Wrap)
	flags.BoolVar(&summary, "summary", false, "give the totals, without the list of regions")
	flags.BoolVar(&req.KeepValues, "keep-values", false, "have -o write the map's own values in the regions, and 0 elsewhere")
	f.add(cmd, "the labels (or, to .geojson, the outlines)")
	cmd.RunE = s.onMap(f, func() error {
		forPeople := f.format() == report.Text
		req.Lists, req.Ranks, req.Writes, req.Outlines = !summary && !forPeople, !summary && forPeople, len(f.rasters()) > 0, f.hasGeoJSON()
		if err := cmp.Or(req.Check(), s.checkTables(&req, summary, f.csv)); err != nil {
			return err
		}
		if files := flags.Args(); len(files) > 1 || req.Map.AllPages {
			return s.severalRegions(&f.outputFlags, req, files)
		}
		res, err := job.FindRegions(s.ctx, s, req)
		if err != nil {
			return err
		}
		defer res.Close()
		return s.deliver(&f.outputFlags, answer{
			Result: &res.Result, raster: res.Raster,
			geoJSON: func(w io.Writer) error { return report.RegionOutlines(w, res) },
			scene:   func() *render.Scene { return picture.Regions(res) },
			report:  func(p *report.Printer) error { return p.Regions(res) },
		})
	})
	return cmd
}

// checkTables sees that what is asked for has a table to go in.
func (s *session) checkTables(req *job.RegionsRequest, summary, csv bool) error {
	perRegion := req.Shape || req.Isolation
	switch {
	case req.Outlines:
	case summary && perRegion:
		return errors.New("--shape and --isolation give numbers for each region, and --summary leaves the regions out")
	case csv && req.Contacts && (perRegion || req.Core != nil || req.Measures != nil || req.Counts != nil):
		return errors.New("CSV is one table, which with --contacts is theirs; --json, or -o FILE.geojson, holds the regions' numbers too")
	case summary && req.Measures != nil && !req.ByValue:
		s.Hint("--measure gives numbers for each region, and --summary leaves the regions out")
	}
	if summary && csv && req.ByValue && len(req.Counts) > 0 {
		s.Hint("the table of values has no column for --count; --json gives the totals too")
	}
	return nil
}

func wrapFlag(cmd *cobra.Command, dst *region.Wrap) {
	choiceFlag(cmd, dst, "wrap", "join the left edge to the right (x), the top to the bottom (y), or both",
		[]string{"x", "y", "xy"}, region.WrapX, region.WrapY, region.WrapX|region.WrapY)
}

func addCount(counts *[]job.Count, text string) error {
	name, cells, _ := strings.Cut(text, "=")
	if name == "" || cells == "" {
		return errors.New("it must be NAME=SEL, such as sheep=o")
	}
	if slices.ContainsFunc(*counts, func(c job.Count) bool { return c.Name == name }) {
		return fmt.Errorf("the name %q is taken by another --count", name)
	}
	*counts = append(*counts, job.Count{Name: name, Cells: cells})
	return nil
}

// addMeasure reads [NAME=]RASTER. Files of one name are told apart by _2, _3 and so on.
func addMeasure(measures *[]job.Measure, text string) (err error) {
	var m job.Measure
	isNotInName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	name, file, found := strings.Cut(text, "=")
	switch {
	case !found || exists(text):
	case name != "" && !strings.ContainsFunc(name, isNotInName):
		m.Name, m.IsNamed, text = name, true, file
	case !strings.Contains(name, ":") && exists(file):
		return fmt.Errorf("the name %q must be letters, digits and _", name)
	}
	if m.Input, err = job.ParseInput(text, exists); err != nil || text == "" {
		return cmp.Or(checkFileName(text), err)
	}
	isTaken := func(other job.Measure) bool { return other.Name == m.Name }
	if m.IsNamed && slices.ContainsFunc(*measures, isTaken) {
		return fmt.Errorf("the name %q is taken by another --measure", m.Name)
	} else if !m.IsNamed {
		stem := stemOf(m.Input.Name)
		m.Name = stem
		for n := 2; slices.ContainsFunc(*measures, isTaken); n++ {
			m.Name = fmt.Sprintf("%s_%d", stem, n)
		}
	}
	*measures = append(*measures, m)
	return nil
}

// stemOf returns a file's name less its folder, its extension and that of its compression.
func stemOf(name string) string {
	name = filepath.Base(name)
	if _, isCompressed := formatOf(name, ""); isCompressed {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}
