package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gridflood/gridflood/contest"
)

// answer returns the right output. Its error is errInvalid if the input has none.
func (t *tester) answer(ctx context.Context, input []byte) ([]byte, error) {
	if t.Reference == nil {
		answer, err := contest.Solve(ctx, t.Problem.Name, input, contest.Options{Strict: true})
		if fault := new(contest.Fault); errors.As(err, &fault) {
			return nil, fmt.Errorf("%w: %w", errInvalid, err)
		} else if err != nil {
			return nil, err
		}
		return answer.Output, nil
	}
	// The allowance leaves room for a long number in every cell.
	outcome, err := t.Reference(ctx, input, 1<<22+32*len(input))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the reference: %w", err)
	case outcome.TimedOut:
		return nil, &skip{how: "it was still running after --timeout", timedOut: true}
	case outcome.Flooded:
		return nil, &skip{how: "it printed far too much"}
	case outcome.Crash != "":
		return nil, &skip{how: "it ended with " + outcome.Crash + lastLine(outcome.Stderr)}
	}
	return outcome.Stdout, nil
}

func lastLine(text []byte) string {
	if text = bytes.TrimSpace(text); len(text) == 0 {
		return ""
	}
	return fmt.Sprintf(" (%.200s)", bytes.TrimSpace(text[bytes.LastIndexByte(text, '\n')+1:]))
}

// A skip is a failure of the reference, which says that the input is not valid.
type skip struct {
	how      string
	timedOut bool
	index    int
}

func (s *skip) Error() string { return s.how }
func (s *skip) Unwrap() error { return errInvalid }

// A tally keeps count of the inputs that did not fail.
type tally struct {
	lock             sync.Mutex
	progress         func(done int)
	skips            []*skip
	passed, timeouts int
	// answer is the first that was expected, and varied says that another was too.
	answer []byte
	varied bool
}

// add takes what [tester.try] returned for an input, and returns what ends the test.
func (t *tally) add(index int, expected []byte, err error) error {
	skipped, isSkip := errors.AsType[*skip](err)
	if err != nil && !isSkip {
		return err
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	if isSkip {
		skipped.index, t.skips = index, append(t.skips, skipped)
		if skipped.timedOut {
			t.timeouts++
		}
	} else if t.passed++; t.passed == 1 {
		t.answer = expected
	} else if !bytes.Equal(expected, t.answer) {
		t.varied = true
	}
	if t.progress != nil {
		t.progress(t.passed + len(t.skips))
	}
	if t.passed == 0 && (len(t.skips) >= 100 || t.timeouts >= 4) {
		return fmt.Errorf("the reference has failed on every input so far; on the first %s", t.before(index + 1)[0].how)
	}
	return nil
}

// before returns the skips below an index, in order. A worker may have run ahead of it.
func (t *tally) before(index int) []*skip {
	skips := slices.DeleteFunc(slices.Clone(t.skips), func(s *skip) bool { return s.index >= index })
	slices.SortFunc(skips, func(a, b *skip) int { return a.index - b.index })
	return slices.CompactFunc(skips, func(a, b *skip) bool { return a.index == b.index })
}

// conclude completes the report of so many inputs. A pass on few of them is worth nothing.
func (t *tally) conclude(r *Report, inputs int) error {
	skips := t.before(inputs)
	if r.Skipped = len(skips); r.Skipped > 0 {
		r.FirstSkip = skips[0].how
	}
	r.OneAnswer = r.Failure == nil && t.passed >= 20 && !t.varied
	if r.Failure == nil && 2*r.Skipped > inputs {
		return fmt.Errorf("the reference failed on %d of %d inputs, so too few were tested; on the first %s", r.Skipped, inputs, r.FirstSkip)
	}
	return nil
}
