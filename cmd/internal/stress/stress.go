// Package stress finds an input on which a contestant's program fails, and
// shrinks it until it can be read.
package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
	"github.com/gridflood/gridflood/contest"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/internal/parallel"
)

// Verdict is how a program failed.
type Verdict string

// The verdicts.
const (
	WrongAnswer Verdict = "wrong answer"
	Crash       Verdict = "crash"
	Timeout     Verdict = "timeout"
)

// DefaultRuns is enough to catch the usual faults, with room to spare.
const DefaultRuns = 500

// Options describe one stress test.
type Options struct {
	Problem judge.Problem
	Seed    uint64
	Runs    int
	// ShrinkTime bounds the shrinking; 0 leaves the failing input as it was found.
	ShrinkTime time.Duration
	// Workers is the number of runs at a time; 0 is one for each core.
	Workers int
	// Progress, if set, is told of each input that passes, by one goroutine at a time.
	Progress func(passed int)
	// Shrinking, if set, is called before each round of shrinking.
	Shrinking func()
}

// Failure is an input and what the program did wrong on it.
type Failure struct {
	Verdict         Verdict
	Input, Expected []byte
	Outcome
	cases []*judge.Map
}

// Cells returns the number of cells in all the input's maps.
func (f *Failure) Cells() (n int) {
	for _, m := range f.cases {
		n += m.Width * m.Height
	}
	return n
}

// Report is the first failure of a series, shrunk.
type Report struct {
	*Failure
	// Run, from 1, and Shape say which input failed, and FoundCells how large it was.
	Run        int
	Shape      string
	FoundCells int
	// Minimal is set if shrinking came to its end before the time did.
	Minimal bool
	// Unsteady is set if the input did not fail in the same way when run alone.
	Unsteady bool
}

// Run tests program, and returns nil if it passes. Of a program that always does
// the same on the same input, the report does not depend on Workers, as long as
// shrinking ends in time. If ctx ends during the shrinking, Run reports the
// smallest failure so far.
func Run(ctx context.Context, program Program, o Options) (*Report, error) {
	t := &tester{program: program, Options: o}
	series := casegen.Series{Problem: o.Problem, Seed: o.Seed, Len: o.Runs}
	var progress sync.Mutex
	passed := 0
	index, failure, err := t.first(ctx, o.Runs, func(ctx context.Context, i int) (*Failure, error) {
		cases, _ := series.Input(i)
		failure, err := t.try(ctx, cases)
		if failure == nil && err == nil && o.Progress != nil {
			progress.Lock()
			defer progress.Unlock()
			passed++
			o.Progress(passed)
		}
		return failure, err
	})
	if failure == nil {
		return nil, err
	}
	report := &Report{Run: index + 1, FoundCells: failure.Cells()}
	_, report.Shape = series.Input(index)

	budget, cancel := context.WithTimeout(ctx, o.ShrinkTime)
	defer cancel()
	report.Failure, err = t.shrink(budget, failure)
	report.Minimal = err == nil
	if err != nil && budget.Err() == nil {
		return nil, err
	}
	if again, err := t.try(ctx, report.cases); err == nil {
		report.Unsteady = again == nil || again.Verdict != report.Verdict
	}
	return report, nil
}

type tester struct {
	Options
	program Program
}

// errInvalid marks an input that breaks a guarantee. No program is given one.
var errInvalid = errors.New("the input is not valid")

// try returns nil if the program gets these cases right.
func (t *tester) try(ctx context.Context, cases []*judge.Map) (*Failure, error) {
	input := t.Problem.Format(cases)
	answer, err := contest.Solve(ctx, t.Problem.Name, input, contest.Options{Strict: true})
	if fault := new(contest.Fault); errors.As(err, &fault) {
		return nil, fmt.Errorf("%w: %w", errInvalid, err)
	} else if err != nil {
		return nil, err
	}
	// The allowance leaves room for any spacing, and for forgotten debugging output.
	outcome, err := t.program(ctx, input, 1<<20+8*len(answer.Output))
	if err != nil {
		return nil, err
	}
	failure := &Failure{Input: input, Expected: answer.Output, Outcome: outcome, cases: cases}
	switch {
	case outcome.TimedOut:
		failure.Verdict = Timeout
	case outcome.Crash != "":
		failure.Verdict = Crash
	case outcome.Flooded || !agree(t.Problem, answer.Output, outcome.Stdout):
		failure.Verdict = WrongAnswer
	default:
		return nil, nil
	}
	return failure, nil
}

// agree compares outputs word by word. In JSON, space does not even part words.
func agree(p judge.Problem, expected, got []byte) bool {
	want, have := bytes.Fields(expected), bytes.Fields(got)
	if p.Kind == judge.Surrounded {
		return bytes.Equal(bytes.Join(want, nil), bytes.Join(have, nil))
	}
	return slices.EqualFunc(want, have, bytes.Equal)
}

// first returns what a plain loop over 0 to n-1 would: the first failure or
// error. It runs ahead on all workers, and calls off the runs that a failure
// before them has made needless.
func (t *tester) first(ctx context.Context, n int, try func(context.Context, int) (*Failure, error)) (index int, failure *Failure, err error) {
	var (
		lock    sync.Mutex
		next    int
		running = map[int]context.CancelFunc{}
		workers sync.WaitGroup
	)
	index = n
	work := func() {
		lock.Lock()
		defer lock.Unlock()
		for next < index {
			i := next
			next++
			own, cancel := context.WithCancel(ctx)
			running[i] = cancel
			lock.Unlock()
			f, e := (*Failure)(nil), own.Err()
			if e == nil {
				f, e = try(own, i)
			}
			cancel()
			lock.Lock()
			delete(running, i)
			if (f != nil || e != nil) && i < index {
				index, failure, err = i, f, e
				for later, cancel := range running {
					if later > i {
						cancel()
					}
				}
			}
		}
	}
	for range min(n, parallel.Workers(t.Workers)) {
		workers.Go(work)
	}
	workers.Wait()
	return index, failure, err
}
