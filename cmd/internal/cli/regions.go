package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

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
first cell, after the filters have acted. A map of any height fits in memory,
since it is read in bands. Several maps, or --page all, make one table.

` + rasterHelp + "\n\n" + selectorHelp,
		Example: `  gridflood regions examples/yard.txt --count sheep=o --count wolves=v --show
  gridflood gen blobs --size 800x600 -o blobs.png
  gridflood regions blobs.png --of dark --min-area 50 --csv
  gridflood regions blobs.png --conn 8 --largest 5 -o labels.tif --picture largest.png`,
		Args: func(cmd *cobra.Command, args []string) error { return arguments("MAP")(cmd, args[:min(1, len(args))]) },
	}
	flags := cmd.Flags()
	f.addChoice(cmd, "of", "regions are made of the cells `SEL` (default all but # in text, else non-zero)")
	flags.BoolVar(&req.ByValue, "by-value", false, "join neighbours only if they are equal, and add a table of the values")
	listFlag(flags, "count", "NAME=SEL", "count the cells SEL in each region; can be repeated", func(text string) error { return addCount(&req.Counts, text) })
	rasterFlag(flags, &req.Measure, "measure", "give the sum, mean, least and greatest of `RASTER` in each region")
	flags.BoolVar(&req.Filters.Enclosed, "enclosed", false, "keep the regions that have no cell on the border")
	wholeFlag(flags, &req.Filters.MinArea, "min-area", 0, "keep the regions of at least so many cells")
	wholeFlag(flags, &req.Filters.MaxArea, "max-area", 1, "keep the regions of at most so many cells")
	wholeFlag(flags, &req.Filters.Largest, "largest", 1, "keep so many regions of greatest area")
	wrapFlag(cmd, &req.Filters.Wrap)
	flags.BoolVar(&summary, "summary", false, "give the totals, without the list of regions")
	f.add(cmd, "the labels (or, to .geojson, the outlines)")
	cmd.RunE = s.onMap(f, func() error {
		forPeople := f.format() == report.Text
		req.Lists, req.Ranks, req.Writes, req.Outlines = !summary && !forPeople, !summary && forPeople, len(f.rasters()) > 0, f.hasGeoJSON()
		if summary && req.Measure != nil && !req.Outlines {
			s.Hint("--measure gives numbers for each region, and --summary leaves the regions out")
		}
		if summary && f.csv && req.ByValue && len(req.Counts) > 0 {
			s.Hint("the table of values has no column for --count; --json gives the totals too")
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
