package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/mapfile"
)

type genFlags struct {
	gen.Options
	files         []string
	format, shape string
	cases         int
	limits        job.Limits
}

func genCommand(s *session) *cobra.Command {
	f := &genFlags{shape: "random"}
	cmd := &cobra.Command{
		Use:   "gen KIND",
		Short: "Make a seeded map, or an input of a contest problem",
		Example: `  gridflood gen maze --size 41x15
  gridflood gen terrain --size 1024x768 --seed 7 -o terrain.tif
  gridflood gen blobs --size 4000x4000 --to pbm | gridflood regions - --summary
  gridflood gen fire --size 1000x1000 --shape corridor | gridflood solve fire`,
		Args: arguments("KIND"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			problems, _ := completeProblem(cmd, args, typed)
			if len(args) == 0 {
				problems = append(mapKindNames(), problems...)
			}
			return problems, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error { return s.gen(cmd, args[0], f) },
	}
	// The long help is put together from tables, which no other command should wait for.
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Long = genHelp()
		cmd.Parent().HelpFunc()(cmd, args)
	})
	flags := cmd.Flags()
	seedFlag(flags, &f.Seed)
	sizeFlag(flags, &f.Width, &f.Height, "size", "the width and the height (default 64x32 for a map, 12x8 for a problem)")
	outputFlag(flags, &f.files, "write to `FILE`; a map takes the format that its extension names; can be repeated")
	textFlag(flags, &f.format, "to", "maps: write standard output as `FORMAT`, such as pbm, png or npy (default text)")
	wholeFlag(flags, &f.Grain, "grain", 1, "maps: the size of the features, in cells")
	funcFlag(flags, "density", "SHARE", "maps: the share of the cells that are open", func(text string) (err error) {
		if f.Density, err = strconv.ParseFloat(text, 64); err != nil || !(f.Density > 0 && f.Density <= 1) {
			return errors.New("it must be above 0 and at most 1")
		}
		return nil
	})
	textFlag(flags, &f.shape, "shape", "problems: the `NAME` of the maps' shape")
	wholeFlag(flags, &f.cases, "cases", 1, "problems: the number of cases, where an input has several (default 1)")
	limitFlags(flags, &f.limits)
	return cmd
}

func genHelp() string {
	var text strings.Builder
	text.WriteString("Make a map, or a valid input of a contest problem. The same flags give the same\nbytes on every machine.\n\nKIND is a map:\n")
	for _, kind := range gen.Kinds() {
		fmt.Fprintf(&text, "  %-11s %s\n", kind.Name, kind.About)
	}
	text.WriteString(`Wall and open ground are # and . in text, black and white in a picture, and
otherwise 0 and 1. All but caves and maze are made band by band, at any size.

Or KIND is a problem, by any name or number that solve takes, with these shapes:
`)
	for _, p := range slices.CompactFunc(judge.Problems(), func(a, b judge.Problem) bool { return a.Kind == b.Kind }) {
		fmt.Fprintf(&text, "  %-11s %s\n", p.Name, casegen.ShapeNames(p.Kind))
	}
	return text.String()
}

func mapKindNames() (names []string) {
	for _, kind := range gen.Kinds() {
		names = append(names, kind.Name)
	}
	return names
}

// sizeFlag adds a flag that takes WxH, or one number for a square.
func sizeFlag(flags *pflag.FlagSet, width, height *int, name, usage string) {
	funcFlag(flags, name, "WxH", usage, func(text string) error {
		across, down, both := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x")
		if !both {
			down = across
		}
		w, widthErr := strconv.ParseUint(across, 10, 31)
		h, heightErr := strconv.ParseUint(down, 10, 31)
		if widthErr != nil || heightErr != nil || w == 0 || h == 0 {
			return errors.New("it must be a width and a height from 1 to 2147483647, as 800x600")
		}
		*width, *height = int(w), int(h)
		return nil
	})
}

func (s *session) gen(cmd *cobra.Command, name string, f *genFlags) error {
	if len(f.files) == 0 {
		f.files = []string{"-"}
	}
	if slices.ContainsFunc(f.files, isStandardOutput) {
		s.quietTask = job.Making // In a pipeline, the line is the reader's to draw.
	}
	kind, notMap := gen.Lookup(name)
	problem, notProblem := judge.Lookup(name)
	if notMap != nil && notProblem != nil {
		problems, _ := completeProblem(cmd, nil, "")
		return fmt.Errorf("there is no kind %q: the maps are %s, and the problems are %s", name, words.List(mapKindNames(), "and"), words.List(problems, "and"))
	}
	applies := map[string]bool{
		"to": notMap == nil, "grain": kind.Grain != 0, "density": kind.Density != 0,
		"shape": notProblem == nil, "cases": problem.Counted || notProblem == nil && f.cases == 1,
	}
	for _, flag := range slices.Sorted(maps.Keys(applies)) {
		if cmd.Flags().Changed(flag) && !applies[flag] {
			return fmt.Errorf("--%s does not apply to %s", flag, name)
		}
	}
	outputs := outputsOf("-o", f.files...)
	if err := checkOutputs(outputs); err != nil {
		return err
	}
	f.limits.MaxMemory = cmp.Or(f.limits.MaxMemory, mapfile.DefaultMaxMemory())
	defer limitGarbage(f.limits.MaxMemory)()
	s.protectFiles(outputs)
	if notMap == nil {
		return s.genMap(kind, f)
	}
	input, err := job.GenInput(s.ctx, s, job.GenInputRequest{
		Problem: problem, Shape: f.shape, Width: cmp.Or(f.Width, 12), Height: cmp.Or(f.Height, 8), Cases: cmp.Or(f.cases, 1),
		Seed: f.Seed, MaxMemory: f.limits.MaxMemory,
	})
	if err != nil {
		return err
	}
	return s.writeFiles(func(out *files) error { return out.writeBytes(input, f.files...) })
}

func (s *session) genMap(kind gen.Kind, f *genFlags) error {
	if f.format != "" && !slices.ContainsFunc(f.files, isStandardOutput) {
		return errors.New("--to is for standard output; a file takes the format that its extension names")
	}
	for _, name := range f.files {
		if err := checkRasterName(name); err != nil {
			return err
		}
	}
	printed, _ := formatOf("-", f.format)
	if terminalWidth(s.stdout) > 0 && (job.SetValue(printed) != 1 || slices.Contains([]string{"tif", "tiff", "npy"}, printed)) {
		return fmt.Errorf("--to %s is not for a terminal; send it to a pipe, or use -o FILE", f.format)
	}
	f.Width, f.Height, f.Workers = cmp.Or(f.Width, 64), cmp.Or(f.Height, 32), f.limits.Workers
	res, err := job.GenMap(s.ctx, s, job.GenMapRequest{Kind: kind, Options: f.Options, MaxMemory: f.limits.MaxMemory})
	if err != nil {
		return err
	}
	return s.writeFiles(func(out *files) error {
		out.printed, out.options.Workers, out.options.MaxMemory = f.format, f.Workers, f.limits.MaxMemory
		for _, name := range f.files {
			if err := out.writeGenerated(name, res, kind.Max == 1); err != nil {
				return err
			}
		}
		return nil
	})
}

// writeGenerated draws a map of walls in # and dots where the format is of characters.
func (out *files) writeGenerated(name string, res *job.Generated, isWalls bool) error {
	format, isCompressed := formatOf(name, out.printed)
	isPlain := slices.Contains([]string{"", "txt", "text"}, format)
	switch {
	case !isWalls || !isPlain && format != "map" && format != "movingai":
		return out.writeRaster(func() (job.Raster, error) { return res.Raster(job.SetValue(format)), nil }, name)
	case isPlain && !isCompressed:
		return out.write(name, res.Draw)
	}
	// mapfile makes a map of characters only by reading one.
	drawing, pen := io.Pipe()
	defer drawing.Close()
	go func() { pen.CloseWithError(res.Draw(pen)) }()
	o := out.options
	o.Format, o.Text.Separator = "text", "none"
	r, err := mapfile.NewReader(drawing, "the map", o)
	if err != nil {
		return err
	}
	defer r.Close()
	return out.writeRaster(func() (job.Raster, error) { return job.Raster{Source: r}, nil }, name)
}
