// Package stress finds an input on which a contestant's program fails, and
// shrinks it until it can be read.
package stress

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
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
	Problem *casegen.Problem
	// Reference gives the right answers. If it is nil, our solver of the problem does.
	Reference Program
	Seed      uint64
	Runs      int
	// ShrinkTime bounds the shrinking; 0 leaves the failing input as it was found.
	ShrinkTime time.Duration
	// Workers is the number of runs at a time; 0 is one for each core.
	Workers int
	// Progress, if set, is told of each input that passes or is skipped, by one goroutine at a time.
	Progress func(done int)
	// Shrinking, if set, is called before each round of shrinking.
	Shrinking func()
}

// Failure is an input and what the program did wrong on it.
type Failure struct {
	Verdict         Verdict
	Input, Expected []byte
	Outcome
	cases []*casegen.Map
}

// Cells returns the number of cells in all the input's maps.
func (f *Failure) Cells() (n int) {
	for _, m := range f.cases {
		n += m.Width * m.Height
	}
	return n
}

// Report is the outcome of a series.
type Report struct {
	// Failure is the first, shrunk, or nil if the program passed.
	*Failure
	// Run, from 1, and Shape say which input failed, and FoundCells how large it was.
	Run        int
	Shape      string
	FoundCells int
	// Minimal is set if shrinking came to its end before the time did.
	Minimal bool
	// Unsteady is set if the input did not fail in the same way when run alone.
	Unsteady bool

	// Skipped counts the inputs before the failure on which the reference failed,
	// and FirstSkip says how it did on the first.
	Skipped   int
	FirstSkip string
	// OneAnswer is set if the program passed, but was only ever expected to print one thing.
	OneAnswer bool
}

// Run tests program. Of a program that always does the same on the same input, the
// report does not depend on Workers, as long as shrinking ends in time. If ctx ends
// during the shrinking, Run reports the smallest failure so far.
func Run(ctx context.Context, program Program, o Options) (*Report, error) {
	t := &tester{program: program, Options: o}
	report, err := t.search(ctx)
	if err != nil || report.Failure == nil {
		return report, err
	}
	budget, cancel := context.WithTimeout(ctx, o.ShrinkTime)
	defer cancel()
	report.Failure, err = t.shrink(budget, report.Failure)
	report.Minimal = err == nil
	if err != nil && budget.Err() == nil {
		return nil, err
	}
	if again, _, err := t.try(ctx, report.cases); err == nil {
		report.Unsteady = again == nil || again.Verdict != report.Verdict
	}
	return report, nil
}

type tester struct {
	Options
	program Program
}

// search runs the series up to its first failure.
func (t *tester) search(ctx context.Context) (*Report, error) {
	series := casegen.Series{Problem: t.Problem, Seed: t.Seed, Len: t.Runs}
	log := &tally{progress: t.Progress}
	among := func(from, to int) (int, *Failure, error) {
		index, failure, err := t.first(ctx, to-from, func(ctx context.Context, i int) (*Failure, error) {
			cases, _ := series.Input(from + i)
			failure, expected, err := t.try(ctx, cases)
			if failure != nil {
				return failure, nil
			}
			return nil, log.add(from+i, expected, err)
		})
		return from + index, failure, err
	}
	index, failure, err := among(0, t.Runs)
	// A crash on a large map is of its size. A wrong answer there may show on a tiny
	// one too, and matters more than a timeout does.
	if failure != nil && failure.Verdict != Crash {
		if later, tiny, _ := among(series.Overtaken(index)); tiny != nil {
			index, failure = later, tiny
		}
	}
	if err != nil {
		return nil, err
	}
	report := &Report{Failure: failure}
	if failure != nil {
		report.Run, report.FoundCells = index+1, failure.Cells()
		_, report.Shape = series.Input(index)
	}
	return report, log.conclude(report, index)
}

// errInvalid marks an input that breaks a guarantee. No program is given one.
var errInvalid = errors.New("the input is not valid")

// try returns no failure if the program gets these cases right.
func (t *tester) try(ctx context.Context, cases []*casegen.Map) (_ *Failure, expected []byte, err error) {
	if slices.ContainsFunc(cases, func(m *casegen.Map) bool { return !t.Problem.Allows(m) }) {
		return nil, nil, errInvalid
	}
	input := t.Problem.Format(cases)
	if expected, err = t.answer(ctx, input); err != nil {
		return nil, nil, err
	}
	// The allowance leaves room for any spacing, and for forgotten debugging output.
	outcome, err := t.program(ctx, input, 1<<20+8*len(expected))
	if err != nil {
		return nil, nil, err
	}
	failure := &Failure{Input: input, Expected: expected, Outcome: outcome, cases: cases}
	switch {
	case outcome.TimedOut:
		failure.Verdict = Timeout
	case outcome.Crash != "":
		failure.Verdict = Crash
	case outcome.Flooded || !agree(t.Problem, expected, outcome.Stdout):
		failure.Verdict = WrongAnswer
	default:
		failure = nil
	}
	return failure, expected, nil
}

// agree compares outputs word by word. In JSON, space does not even part words.
func agree(p *casegen.Problem, expected, got []byte) bool {
	var want, have bytes.Buffer
	if p.JSON && json.Compact(&want, expected) == nil && json.Compact(&have, got) == nil {
		expected, got = want.Bytes(), have.Bytes()
	}
	return slices.EqualFunc(bytes.Fields(expected), bytes.Fields(got), bytes.Equal)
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
