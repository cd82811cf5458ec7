package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/stress/casegen"
	"github.com/gridflood/gridflood/internal/atomicfile"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/internal/si"
)

type genFlags struct {
	gen.Options
	output, format string
	shape          string
	cases          int
	limits         readFlags
}

func genCommand(s *session) *cobra.Command {
	f := new(genFlags)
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
	funcFlag(flags, "size", "WxH", "the width and the height (default 64x32 for a map, 12x8 for a problem)", f.parseSize)
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE`; a map takes the format that its extension names")
	flags.StringVar(&f.format, "to", "", "maps: write standard output as `FORMAT`, such as pbm, png or npy (default text)")
	wholeFlag(flags, &f.Grain, "grain", 1, "maps: the size of the features, in cells")
	funcFlag(flags, "density", "SHARE", "maps: the share of the cells that are open", func(text string) (err error) {
		if f.Density, err = strconv.ParseFloat(text, 64); err != nil || !(f.Density > 0 && f.Density <= 1) {
			return errors.New("it must be above 0 and at most 1")
		}
		return nil
	})
	flags.StringVar(&f.shape, "shape", "random", "problems: the `NAME` of the maps' shape")
	wholeFlag(flags, &f.cases, "cases", 1, "problems: the number of cases, where an input has several (default 1)")
	f.limits.addLimits(cmd)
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

// parseSize reads WxH, or one number for a square.
func (f *genFlags) parseSize(text string) error {
	across, down, both := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x")
	if !both {
		down = across
	}
	width, widthErr := strconv.ParseUint(across, 10, 31)
	height, heightErr := strconv.ParseUint(down, 10, 31)
	if widthErr != nil || heightErr != nil || width == 0 || height == 0 {
		return errors.New("it must be a width and a height from 1 to 2147483647, as 800x600")
	}
	f.Width, f.Height = int(width), int(height)
	return nil
}

func (s *session) gen(cmd *cobra.Command, name string, f *genFlags) error {
	f.Workers = f.limits.read.Workers
	if isStandardOutput(f.output) {
		f.output = ""
	}
	kind, notMap := gen.Lookup(name)
	problem, notProblem := judge.Lookup(name)
	if notMap != nil && notProblem != nil {
		problems, _ := completeProblem(cmd, nil, "")
		return fmt.Errorf("there is no kind %q: the maps are %s, and the problems are %s", name, listOf(mapKindNames(), "and"), listOf(problems, "and"))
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
	if notMap == nil {
		f.Width, f.Height = cmp.Or(f.Width, 64), cmp.Or(f.Height, 32)
		return s.genMap(kind, f)
	}
	f.Width, f.Height, f.cases = cmp.Or(f.Width, 12), cmp.Or(f.Height, 8), cmp.Or(f.cases, 1)
	return s.genProblem(problem, f)
}

func (s *session) genProblem(p judge.Problem, f *genFlags) error {
	shape, err := casegen.LookupShape(p, f.shape)
	if err != nil {
		return err
	}
	if min(f.Width, f.Height) < p.MinSide {
		return fmt.Errorf("--size %dx%d: a side of %s is at least %d", f.Width, f.Height, p.Name, p.MinSide)
	}
	// All cases and their text are held at once, and some shapes list a map's cells.
	cells := float64(f.Width) * float64(f.Height)
	if err := f.checkFits(float64(f.cases)*(8*cells+100) + 40*cells); err != nil {
		return err
	}
	if max(f.Width, f.Height) > p.MaxSide {
		s.warnf("the judge allows a side of %d at most, so solve --strict will refuse this input", p.MaxSide)
	}
	if p.MaxCases > 0 && f.cases > p.MaxCases {
		s.warnf("the judge allows %d cases at most, so solve --strict will refuse this input", p.MaxCases)
	}
	rng := rand.New(rand.NewPCG(f.Seed, 0))
	cases := make([]*judge.Map, f.cases)
	for i := range cases {
		cases[i] = shape.Draw(p, rng, f.Width, f.Height)
	}
	return s.writeTo(f.output, func(w io.Writer) error {
		_, err := w.Write(p.Format(cases))
		return err
	})
}

func (f *genFlags) checkFits(need float64) error {
	if limit := float64(f.limits.maxMemory()); need > limit {
		return fmt.Errorf("too large: this needs about %s of memory, and the limit is %s (--max-memory)", si.Bytes(need), si.Bytes(limit))
	}
	return nil
}

// writeTo sends what write makes to the file at path, or with "" or - to standard output.
func (s *session) writeTo(path string, write func(io.Writer) error) error {
	if path == "" || isStandardOutput(path) {
		out := bufio.NewWriterSize(s.stdout, 1<<16)
		return cmp.Or(write(out), out.Flush())
	}
	return atomicfile.Write(path, write)
}
