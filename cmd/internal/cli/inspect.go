package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
)

// inspectFlags are those of info, show and convert. Each can report on a map,
// draw it and write it, and they differ in which of these they do unasked.
type inspectFlags struct {
	commonFlags
	job.InspectRequest
}

// add takes the help of --of.
func (f *inspectFlags) add(s *session, cmd *cobra.Command, of string) {
	f.req = &f.Request
	f.addChoice(cmd, "of", of)
	f.commonFlags.add(cmd, "the map, or the mask of --of,")
	// These are taken so that a script can give the same flags to every command.
	for _, name := range []string{"conn", "world", "geodesic"} {
		cmd.Flags().Lookup(name).Usage = "has no effect here"
	}
	cmd.Flags().Lookup("conn").Usage = "6, 18 and 26 stand for --volume; 4 and 8 have no effect here"
	cmd.RunE = s.onMap(&f.commonFlags, func() error { return s.inspect(f) })
}

func (s *session) inspect(f *inspectFlags) error {
	f.Describes, f.Copies = f.Describes || f.json || f.csv, len(f.files)
	res, err := job.Inspect(s.ctx, s, f.InspectRequest)
	if err != nil {
		return err
	}
	defer res.Close()
	a := answer{Result: &res.Result, scene: func() *render.Scene { return picture.Map(res) }}
	a.others = func(out *files) error {
		for _, name := range f.files {
			format, _ := formatOf(name, f.printed)
			if err := out.writeRaster(func() (job.Raster, error) { return res.Raster(job.SetValue(format)), nil }, name); err != nil {
				return err
			}
		}
		return nil
	}
	if f.Describes {
		a.report = func(p *report.Printer) error { return p.Info(res) }
	}
	return s.deliver(&f.outputFlags, a)
}

func infoCommand(s *session) *cobra.Command {
	f := &inspectFlags{InspectRequest: job.InspectRequest{Describes: true}}
	cmd := &cobra.Command{
		Use:   "info MAP",
		Short: "Tell a map's format, size, values and place in the world",
		Long: `Tell how a map is read: its format, its size, its place in the world, the cells
that the other commands select by default, and how many cells hold each value.
Of a map with more than 65,536 values it gives only their range.

` + selectorHelp,
		Example: `  gridflood info examples/yard.txt
  gridflood info examples/yard.txt --json`,
		Args: arguments("MAP"),
	}
	f.add(s, cmd, "count the cells `SEL`")
	return cmd
}

func showCommand(s *session) *cobra.Command {
	f := new(inspectFlags)
	cmd := &cobra.Command{
		Use:   "show MAP",
		Short: "Draw a map, or what a selector picks from it",
		Long: `Draw a map in the terminal, or with --picture in a file. A large map is reduced
to fit, and --window looks closer. --of tries a selector out before another
command uses it. --json and --csv give the report of info in place of the drawing.

` + selectorHelp,
		Example: `  gridflood show examples/yard.txt
  gridflood gen terrain --size 800x600 -o terrain.png
  gridflood show terrain.png --of '>otsu' --picture high.svg`,
		Args: arguments("MAP"),
	}
	f.add(s, cmd, "mark the cells `SEL`")
	cmd.Flags().Lookup("show").Usage = "draw in the terminal, even with --picture or -o"
	before(cmd, func() error {
		f.show = f.show || f.picture == "" && len(f.files) == 0 && f.format() == report.Text
		if slices.ContainsFunc(f.files, func(name string) bool { format, _ := formatOf(name, ""); return format == "png" }) {
			s.Hint("-o writes the cells as they are, a pixel each; --picture makes a drawing")
		}
		return nil
	})
	return cmd
}

func convertCommand(s *session) *cobra.Command {
	f := new(inspectFlags)
	cmd := &cobra.Command{
		Use:   "convert MAP OUT",
		Short: "Write a map, a part of it or a mask of it in another format",
		Long: `Write a map in the format that the extension of OUT names: .tif, .png, .pgm,
.pbm, .ppm, .npy, .asc, .csv, .tsv, .json, .map, .nii or .txt, and then .gz or .zst
if you like. With - for OUT it is printed. Values, no-data and the place in the world
are kept, and a value that the format cannot hold is an error. A volume goes to
.tif, .npy or .nii.

With --of or --wall it writes a mask: 1 for a selected cell (white in a picture),
and 0 for any other. --json and --csv add the report of info on MAP.

` + selectorHelp,
		Example: `  gridflood convert examples/yard.txt yard.csv
  gridflood convert examples/yard.txt fences.png --of '#'
  gridflood convert examples/yard.txt - --window 0,0,5,4`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(f.files) > 0 {
				return arguments("MAP")(cmd, args)
			}
			if err := arguments("MAP", "OUT")(cmd, args); err != nil {
				return err
			}
			return cmd.Flags().Set("output", args[1])
		},
	}
	textFlag(cmd.Flags(), &f.printed, "to", "with - for OUT, print in this `FORMAT` (default text)")
	f.add(s, cmd, "write a mask of the cells `SEL`")
	cmd.Flags().Lookup("output").Usage = "another way to give OUT; can be repeated"
	before(cmd, func() error {
		if f.printed != "" && !slices.ContainsFunc(f.files, isStandardOutput) {
			return errors.New("--to goes with - for OUT; the format of a file is told by its extension")
		}
		return nil
	})
	return cmd
}
