package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/internal/si"
	"github.com/gridflood/gridflood/mapfile"
)

const problemHelp = `PROBLEM is a name or a number:
  sheep        3184, 3187   who survives in each pen (3187 writes a sheep as k)
  surrounded   130          which cells are enclosed
  jailbreak    9376         how few doors must open
  fire         4179         how soon one can get out
  fire-uva     11624        the same, for several cases
  fire-bapc    5427         the same, with the width first, @ and *`

type solveFlags struct {
	outputFlags
	strict, explain bool
	// only is the number of the case to draw, or 0.
	only int
}

func solveCommand(s *session) *cobra.Command {
	f := new(solveFlags)
	cmd := &cobra.Command{
		Use:   "solve PROBLEM [FILE]",
		Short: "Answer one of four contest problems as its judge expects",
		Long: `Read a judge's input from FILE or standard input, and print the judge's output.
Any size that fits in memory is taken. An input that breaks a guarantee of the
problem is answered with a warning, where it has an answer.

` + problemHelp + `

"fire" tells the three layouts apart by itself.`,
		Example: `  gridflood solve fire examples/contest/fire.in
  gridflood solve sheep examples/contest/sheep.in --explain
  gridflood solve fire examples/contest/fire.in --picture fire.gif
  gridflood gen jailbreak --seed 7 | gridflood solve 9376 --strict`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return arguments("PROBLEM")(cmd, args)
			}
			return arguments("PROBLEM", "FILE")(cmd, args)
		},
		ValidArgsFunction: completeProblem,
		RunE:              func(_ *cobra.Command, args []string) error { return s.solve(args[0], append(args, "-")[1], f) },
	}
	cmd.Flags().BoolVar(&f.strict, "strict", false, "refuse an input that breaks any guarantee, sizes included")
	cmd.Flags().BoolVar(&f.explain, "explain", false, "draw each answer on its map, with its reasons, on standard error")
	fileFlag(cmd.Flags(), &f.picture, "picture", "draw the answer to `FILE`: .png, .svg or .gif, which plays a fire")
	wholeFlag(cmd.Flags(), &f.only, "case", 1, "draw only the case of this number, from 1")
	before(cmd, func() error {
		if f.only != 0 && !f.explain && f.picture == "" {
			return errors.New("--case says what to draw, so it needs --explain or --picture")
		}
		return f.check()
	})
	return cmd
}

func completeProblem(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	for _, p := range judge.Problems() {
		names = append(names, p.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (s *session) solve(problem, path string, f *solveFlags) error {
	if _, err := judge.Lookup(problem); err != nil {
		return err
	}
	name, source := "standard input", s.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		name, source = path, file
	}
	if file, ok := source.(*os.File); ok && f.picture != "" {
		s.noteInput(file.Stat())
	}
	input, release, err := readWhole(source)
	if err != nil {
		if onFile, ok := errors.AsType[*os.PathError](err); ok {
			err = onFile.Err
		}
		return fmt.Errorf("%s: %w", name, err)
	}
	defer release()
	res, err := job.Solve(s.ctx, job.SolveRequest{Problem: problem, Input: input, Strict: f.strict, Draws: f.explain || f.picture != ""})
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, warning := range res.Warnings {
		s.Warn(fmt.Sprintf("%s: %v", name, warning))
	}
	if f.only > len(res.Cases) {
		return fmt.Errorf("--case %d: %s has %s", f.only, name, words.Counted(len(res.Cases), "case"))
	}
	if f.picture != "" {
		if err := s.drawCase(res, f); err != nil {
			return err
		}
	}
	if f.explain {
		if err := s.explain(s.stderr, res, f.only); err != nil {
			return err
		}
	}
	_, err = s.out.Write(res.Output)
	return err
}

func (s *session) drawCase(res *job.Solved, f *solveFlags) error {
	if len(res.Cases) == 0 {
		return errors.New("--picture: the input has no case to draw")
	}
	if len(res.Cases) > 1 && f.only == 0 {
		s.Warn(fmt.Sprintf("the picture shows the first of %d cases; --case N draws another", len(res.Cases)))
	}
	e, err := res.Explain(s.ctx, max(f.only, 1)-1)
	if err != nil {
		return err
	}
	s.protectFiles(outputsOf("--picture", f.picture))
	return s.deliver(&f.outputFlags, answer{Result: new(job.Result), scene: func() *render.Scene { return picture.Case(e) }})
}

// explain draws the case of that number, or all if it is 0.
func (s *session) explain(screen io.Writer, res *job.Solved, only int) error {
	for i := range res.Cases {
		if only != 0 && only != i+1 {
			continue
		}
		e, err := res.Explain(s.ctx, i)
		if err != nil {
			return err
		}
		if err := picture.Explain(screen, terminalOf(screen), e); err != nil {
			return err
		}
	}
	return nil
}

// readWhole returns all that is left of r. The bytes last until release.
func readWhole(r io.Reader) (data []byte, release func(), err error) {
	if file, ok := r.(*os.File); ok {
		if data, release := mapWhole(file); data != nil {
			return data, release, nil
		}
	}
	// Room for the judges' largest input costs nothing until it is touched.
	data = make([]byte, 0, 1<<20)
	for {
		n, err := r.Read(data[len(data):cap(data)])
		if data = data[:len(data)+n]; err == io.EOF {
			return data, func() {}, nil
		} else if err != nil {
			return nil, nil, err
		}
		if len(data) == cap(data) {
			if 3*int64(len(data)) > mapfile.DefaultMaxMemory() {
				return nil, nil, fmt.Errorf("too large: it goes on past %s", si.Bytes(float64(len(data))))
			}
			data = append(make([]byte, 0, 2*len(data)), data...)
		}
	}
}
