package stress

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
)

func gridOptions(t *testing.T, o casegen.GridOptions, reference Program) Options {
	t.Helper()
	o.MinSize, o.Header = image.Pt(1, 1), "{h} {w}"
	if o.MaxSize.X == 0 {
		o.MaxSize = image.Pt(12, 12)
	}
	p, err := casegen.Grid(o)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Problem: p, Reference: reference, Seed: 1, Runs: DefaultRuns, ShrinkTime: time.Hour}
}

// byInput is the program that does this with its input.
func byInput(do func(input string) Outcome) Program {
	return func(_ context.Context, input []byte, _ int) (Outcome, error) { return do(string(input)), nil }
}

func prints(value any) Outcome { return Outcome{Stdout: fmt.Appendln(nil, value)} }

var countsWalls = byInput(func(input string) Outcome { return prints(strings.Count(input, "#")) })

func TestInputsOnWhichTheReferenceFailsAreSkipped(t *testing.T) {
	refusing := func(refuses func(input string) bool) Program {
		return func(ctx context.Context, input []byte, limit int) (Outcome, error) {
			if refuses(string(input)) {
				return Outcome{Crash: "exit status 3", Stderr: []byte("trace\nnot valid\n")}, nil
			}
			return countsWalls(ctx, input, limit)
		}
	}
	oneRow := func(input string) bool { return strings.HasPrefix(input, "1 ") }
	o := gridOptions(t, casegen.GridOptions{Cells: ".#"}, refusing(oneRow))
	want := 0
	for i := range o.Runs {
		if cases, _ := (casegen.Series{Problem: o.Problem, Seed: o.Seed, Len: o.Runs}).Input(i); cases[0].Height == 1 {
			want++
		}
	}
	r, err := Run(t.Context(), refusing(oneRow), o)
	if err != nil || r.Failure != nil || r.Skipped != want || want == 0 || r.OneAnswer || !strings.Contains(r.FirstSkip, "exit status 3 (not valid)") {
		t.Errorf("got %+v, %v; want %d skipped", r, err, want)
	}
	// Nor does an input shrink to one that the reference refuses.
	if r := mustFail(t, byInput(func(string) Outcome { return prints(0) }), o); string(r.Input) != "2 1\n.\n#\n" && string(r.Input) != "2 1\n#\n.\n" {
		t.Errorf("shrunk to %q", r.Input)
	}
	for message, reference := range map[string]Program{
		"so too few were tested": refusing(func(input string) bool { return !oneRow(input) }),
		"every input so far":     refusing(func(string) bool { return true }),
		"after --timeout":        byInput(func(string) Outcome { return Outcome{TimedOut: true} }),
	} {
		o.Reference = reference
		if _, err := Run(t.Context(), countsWalls, o); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}

func TestShrinkingKeepsTheRules(t *testing.T) {
	for want, o := range map[string]casegen.GridOptions{
		"1 3\nS#G\n":     {Cells: ".#", Pins: []string{"0,0=S", "-1,-1=G"}, MaxSize: image.Pt(9, 1)},
		"1 3\n###\n":     {Cells: ".#", Needs: []string{"#:3..5"}, MaxSize: image.Pt(9, 1)},
		"1 5\n#.#.#\n":   {Cells: ".#", Regions: []string{"#:3"}, MaxSize: image.Pt(9, 1)},
		"2 2\n..\n.#\n":  {Cells: ".#", Pins: []string{"1,1=#"}, Square: true},
		"1 2\nfloor #\n": {Cells: "floor,#", Pins: []string{"1,0=#"}},
	} {
		if r := mustFail(t, byInput(func(string) Outcome { return prints(0) }), gridOptions(t, o, countsWalls)); string(r.Input) != want {
			t.Errorf("%+v: shrunk to %q, not %q", o, r.Input, want)
		}
	}
}

func TestAmountsShrinkToTheLeastThatFails(t *testing.T) {
	sum := func(cut func(int64) int64) Program {
		return byInput(func(input string) Outcome {
			var total, n int64
			for _, word := range strings.Fields(input)[2:] {
				fmt.Sscan(word, &n)
				total += cut(n)
			}
			return prints(total)
		})
	}
	o := gridOptions(t, casegen.GridOptions{Cells: "0..1000000000000"}, sum(func(n int64) int64 { return n }))
	if r := mustFail(t, sum(func(n int64) int64 { return int64(int32(n)) }), o); string(r.Input) != "1 1\n2147483648\n" {
		t.Errorf("shrunk to %q", r.Input)
	}
}

func TestTheLargestComeEarlyAndYieldToTheTiny(t *testing.T) {
	o := gridOptions(t, casegen.GridOptions{Cells: ".#", MaxSize: image.Pt(80, 80)}, countsWalls)
	o.ShrinkTime, o.Workers = 0, 1
	for _, c := range []struct {
		onLarge   Outcome
		lateFault bool
		verdict   Verdict
		shape     string
	}{
		{Outcome{Crash: "stack overflow"}, true, Crash, "largest open"},
		{Outcome{TimedOut: true}, false, Timeout, "largest open"},
		{Outcome{TimedOut: true}, true, WrongAnswer, "tiny"},
	} {
		calls := 0
		r := mustFail(t, func(ctx context.Context, input []byte, limit int) (Outcome, error) {
			if calls++; bytes.Count(input, []byte(".")) > 5000 {
				return c.onLarge, nil
			} else if c.lateFault && calls > 100 {
				return prints(-1), nil
			}
			return countsWalls(ctx, input, limit)
		}, o)
		if r.Verdict != c.verdict || r.Shape != c.shape || c.shape != "tiny" && r.Run != 21 {
			t.Errorf("%+v: %s on run %d (%s)", c, r.Verdict, r.Run, r.Shape)
		}
	}
}
