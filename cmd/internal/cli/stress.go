package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/stress"
	"github.com/gridflood/gridflood/internal/judge"
)

type stressFlags struct {
	stress.Printer
	grid  gridFlags
	json  bool
	files []string
}

func stressCommand(s *session) *cobra.Command {
	f := &stressFlags{Printer: stress.Printer{Options: stress.Options{Runs: stress.DefaultRuns, ShrinkTime: 30 * time.Second}, Timeout: 5 * time.Second}}
	cmd := &cobra.Command{
		Use:   "stress PROBLEM -- CMD [ARG]...",
		Short: "Find the input that breaks your solution of a grid problem",
		Long: `Run CMD on valid inputs, and compare its output with ours as a judge would. Tiny
inputs come first, with a few of the largest among them; then random ones, and
shapes made for the usual faults. The first input that fails is shrunk and shown,
and the exit status is 1. CMD reads standard input, and is started without a shell.

` + problemHelp + `
  grid                      any other

A board of surrounded is given, and expected, as JSON on one line.

` + gridHelp,
		Example: `  go build -o faulty ./examples/leetcode/go
  gridflood stress surrounded -- ./faulty
  gridflood stress jailbreak --seed 7 --runs 100 -- gridflood solve jailbreak
  gridflood stress grid --cells XO --header '' --runs 50 --reference 'gridflood solve 130' -- gridflood fill - --of O --with X`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				if err := arguments("PROBLEM")(cmd, args[:dash]); err != nil {
					return err
				}
			}
			return arguments("PROBLEM", "CMD")(cmd, args[:min(2, len(args))])
		},
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			names, directive := completeProblem(cmd, args, typed)
			if len(args) == 0 {
				names = append(names, casegen.GridName)
			}
			return names, directive
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := s.chooseProblem(cmd, args[0], f); err != nil {
				return err
			}
			return s.stress(args[1:], f)
		},
	}
	flags := cmd.Flags()
	seedFlag(flags, &f.Seed)
	wholeFlag(flags, &f.Runs, "runs", 1, fmt.Sprintf("try so many inputs (default %d)", f.Runs))
	timeFlag(flags, &f.Timeout, "timeout", time.Millisecond, "stop a run after this time")
	timeFlag(flags, &f.ShrinkTime, "shrink-time", 0, "shrink a failing input for at most this time")
	wholeFlag(flags, &f.Workers, "workers", 0, "start at most so many runs at a time (default one for each core)")
	outputFlag(flags, &f.files, "write the failing input to `FILE`; can be repeated")
	flags.BoolVar(&f.json, "json", false, "report as JSON")
	f.grid.add(cmd)
	before(cmd, func() error {
		if f.json && slices.ContainsFunc(f.files, isStandardOutput) {
			return errWouldMix
		}
		return checkOutputs(outputsOf("-o", f.files...))
	})
	return cmd
}

func seedFlag(flags *pflag.FlagSet, dst *uint64) {
	*dst = 1
	funcFlag(flags, "seed", "N", "the seed of all that is random (default 1)", func(text string) (err error) {
		if *dst, err = strconv.ParseUint(text, 10, 64); err != nil {
			return errors.New("it must be a whole number from 0 up")
		}
		return nil
	})
}

// timeFlag adds a flag that takes a time such as 500ms, or a number of seconds.
func timeFlag(flags *pflag.FlagSet, dst *time.Duration, name string, least time.Duration, usage string) {
	funcFlag(flags, name, "TIME", fmt.Sprintf("%s (default %v)", usage, *dst), func(text string) (err error) {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		if *dst, err = time.ParseDuration(text); err != nil || *dst < least {
			return fmt.Errorf("it must be a time such as 2s or 500ms, from %v up", least)
		}
		return nil
	})
}

func (s *session) chooseProblem(cmd *cobra.Command, name string, f *stressFlags) (err error) {
	if strings.EqualFold(name, casegen.GridName) {
		f.Problem, err = s.gridProblem(&f.grid)
		f.Reference = stress.Command(f.grid.reference, f.Timeout)
		return err
	}
	p, err := judge.Lookup(name)
	if err != nil {
		return fmt.Errorf("%w; 'stress grid' tests any other", err)
	}
	f.Problem = casegen.Contest(p)
	return refuseGridFlags(cmd.Flags(), name)
}

func (s *session) stress(argv []string, f *stressFlags) error {
	testing := s.startProgress("testing", "runs")
	f.Progress = func(done int) { testing(int64(done), int64(f.Runs)) }
	var shrinking func(done, total int64)
	var began time.Time
	f.Shrinking = func() {
		if shrinking == nil {
			shrinking, began = s.startProgress("found a failure; shrinking it", ""), time.Now()
		}
		shrinking(int64(time.Since(began)), int64(f.ShrinkTime))
	}
	stopOrphans := stress.AdoptOrphans()
	report, err := stress.Run(s.ctx, stress.Command(argv, f.Timeout), f.Options)
	stopOrphans()
	s.endProgress()
	if err != nil {
		return err
	}
	s.ctx = context.WithoutCancel(s.ctx) // After Ctrl-C in the shrinking, the failure is still given whole.
	var unsaved error
	if report.OneAnswer && f.Reference != nil {
		s.Warn("every input had the same answer, so little was tested; see that --cells, --header and --layout give what the programs read")
	}
	if report.Failure != nil {
		s.protectFiles(outputsOf("-o", f.files...))
		unsaved = s.writeFiles(func(out *files) error { return out.writeBytes(report.Input, f.files...) })
	}
	// A failure was hard to come by, so it is reported even if it could not be saved.
	if err := cmp.Or(s.printStress(report, f), s.out.Flush(), unsaved); err != nil || report.Failure == nil {
		return err
	}
	return errNo
}

func (s *session) printStress(report *stress.Report, f *stressFlags) error {
	screen := s.stdout
	if slices.ContainsFunc(f.files, isStandardOutput) {
		screen = s.stderr
	}
	f.Out, f.Hint = s.out, func(line string) {
		if len(f.files) == 0 {
			s.Hint(line)
		}
	}
	if f.Reference == nil {
		f.Explain = func(input []byte) error {
			res, err := job.Solve(s.ctx, job.SolveRequest{Problem: f.Problem.Name, Input: input, Draws: true})
			if err := cmp.Or(err, s.out.Flush()); err != nil {
				return err
			}
			return s.explain(screen, res, 0)
		}
	}
	if f.json {
		return f.JSON(report)
	}
	return f.Text(report)
}
