package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gridflood/gridflood/cmd/internal/stress"
	"github.com/gridflood/gridflood/internal/judge"
)

type stressFlags struct {
	stress.Options
	timeout time.Duration
	json    bool
	output  string
}

func stressCommand(s *session) *cobra.Command {
	f := &stressFlags{Options: stress.Options{Runs: stress.DefaultRuns, ShrinkTime: 30 * time.Second}, timeout: 5 * time.Second}
	cmd := &cobra.Command{
		Use:   "stress PROBLEM -- CMD [ARG]...",
		Short: "Find the input that breaks your solution of a contest problem",
		Long: `Run CMD on valid inputs, and compare its output with ours as a judge would. Tiny
inputs come first, then random ones, shapes made for the usual faults, and the
largest sizes. The first input that fails is shrunk and shown, and the exit
status is 1. CMD reads standard input, and is started without a shell.

` + problemHelp + `

A board of surrounded is given, and expected, as JSON on one line.`,
		Example: `  go build -o faulty ./examples/leetcode/go
  gridflood stress surrounded -- ./faulty
  gridflood stress jailbreak --seed 7 --runs 100 -- gridflood solve jailbreak`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				if err := arguments("PROBLEM")(cmd, args[:dash]); err != nil {
					return err
				}
			}
			return arguments("PROBLEM", "CMD")(cmd, args[:min(2, len(args))])
		},
		ValidArgsFunction: completeProblem,
		RunE:              func(_ *cobra.Command, args []string) error { return s.stress(args[0], args[1:], f) },
	}
	flags := cmd.Flags()
	seedFlag(flags, &f.Seed)
	wholeFlag(flags, &f.Runs, "runs", 1, fmt.Sprintf("try so many inputs (default %d)", f.Runs))
	timeFlag(flags, &f.timeout, "timeout", time.Millisecond, "stop a run after this time")
	timeFlag(flags, &f.ShrinkTime, "shrink-time", 0, "shrink a failing input for at most this time")
	wholeFlag(flags, &f.Workers, "workers", 0, "start at most so many runs at a time (default one for each core)")
	flags.StringVarP(&f.output, "output", "o", "", "write the failing input to `FILE`")
	flags.BoolVar(&f.json, "json", false, "report as JSON")
	before(cmd, func() error { return cmp.Or(checkFolderOf(f.output), yieldStandardOutput(cmd, f.output, f.json)) })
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

func (s *session) stress(problem string, argv []string, f *stressFlags) (err error) {
	if f.Problem, err = judge.Lookup(problem); err != nil {
		return err
	}
	testing := s.startProgress("testing", "runs")
	f.Progress = func(passed int) { testing(int64(passed), int64(f.Runs)) }
	var shrinking func(done, total int64)
	var began time.Time
	f.Shrinking = func() {
		if shrinking == nil {
			shrinking, began = s.startProgress("found a failure; shrinking it", ""), time.Now()
		}
		shrinking(int64(time.Since(began)), int64(f.ShrinkTime))
	}
	stopOrphans := stress.AdoptOrphans()
	report, err := stress.Run(s.ctx, stress.Command(argv, f.timeout), f.Options)
	stopOrphans()
	s.endProgress()
	if err != nil {
		return err
	}
	if f.json {
		err = s.printStressJSON(report, f)
	} else {
		err = s.printStress(report, f)
	}
	if err != nil || report == nil {
		return err
	}
	if f.output != "" {
		if err := s.writeTo(f.output, func(w io.Writer) error { _, err := w.Write(report.Input); return err }); err != nil {
			s.out.Flush() // The report was hard to come by.
			return err
		}
	}
	return errNo
}
