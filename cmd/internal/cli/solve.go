package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/contest"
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

func solveCommand(s *session) *cobra.Command {
	var o contest.Options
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
  gridflood gen jailbreak --seed 7 | gridflood solve 9376 --strict`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return arguments("PROBLEM")(cmd, args)
			}
			return arguments("PROBLEM", "FILE")(cmd, args)
		},
		ValidArgsFunction: completeProblem,
		RunE:              func(_ *cobra.Command, args []string) error { return s.solve(args[0], append(args, "-")[1], o) },
	}
	cmd.Flags().BoolVar(&o.Strict, "strict", false, "refuse an input that breaks any guarantee, sizes included")
	cmd.Flags().BoolVar(&o.Explain, "explain", false, "draw each answer on its map, on standard error")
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

func (s *session) solve(problem, path string, o contest.Options) error {
	p, err := judge.Lookup(problem)
	if err != nil {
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
	input, release, err := readWhole(source)
	if err != nil {
		if onFile, ok := errors.AsType[*os.PathError](err); ok {
			err = onFile.Err
		}
		return fmt.Errorf("%s: %w", name, err)
	}
	defer release()
	answer, err := contest.Solve(s.ctx, problem, input, o)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, warning := range answer.Warnings {
		s.Warn(fmt.Sprintf("%s: %v", name, warning))
	}
	if err := picture.Explain(s.stderr, terminalOf(s.stderr), p.Kind, answer.Cases); err != nil {
		return err
	}
	_, err = s.out.Write(answer.Output)
	return err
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
