package stress

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
	"github.com/gridflood/gridflood/contest"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
)

var seeds = flag.Uint64("seeds", 3, "the number of seeds with which each faulty solver must be caught")

func options(t *testing.T, problem string) Options {
	t.Helper()
	p, err := judge.Lookup(problem)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Problem: casegen.Contest(p), Seed: 1, Runs: DefaultRuns, ShrinkTime: time.Hour}
}

// inProcess runs s without the cost of a process, and checks every input that it is given.
func (s solver) inProcess(t *testing.T) Program {
	return func(_ context.Context, input []byte, _ int) (outcome Outcome, _ error) {
		if _, err := contest.Solve(t.Context(), s.problem, input, contest.Options{Strict: true}); err != nil {
			t.Errorf("the program was given %q: %v", input, err)
		}
		defer func() {
			if cause := recover(); cause != nil {
				outcome.Crash = fmt.Sprint(cause)
			}
		}()
		var out bytes.Buffer
		s.solve(strings.NewReader(string(input)), &out)
		return Outcome{Stdout: out.Bytes()}, nil
	}
}

func mustFail(t *testing.T, program Program, o Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), program, o)
	if err != nil || report.Failure == nil {
		t.Fatalf("seed %d: no failure was found: %v", o.Seed, err)
	}
	return report
}

func TestFaultsOfLogicAreCaughtAndShrunk(t *testing.T) {
	for problem, names := range faults {
		for _, fault := range names {
			t.Run(problem+"/"+fault, func(t *testing.T) {
				o, latest, largest := options(t, problem), 0, 0
				for o.Seed = 1; o.Seed <= *seeds; o.Seed++ {
					r := mustFail(t, solver{problem, fault}.inProcess(t), o)
					if r.Cells() > 30 || !r.Minimal || r.Unsteady {
						t.Errorf("seed %d: %d cells, minimal %t, unsteady %t:\n%s", o.Seed, r.Cells(), r.Minimal, r.Unsteady, r.Input)
					}
					if right, _ := (solver{problem, ""}).inProcess(t)(t.Context(), r.Input, 0); !agree(o.Problem, r.Expected, right.Stdout) {
						t.Errorf("a right solver prints %q, not %q, for\n%s", right.Stdout, r.Expected, r.Input)
					}
					latest, largest = max(latest, r.Run), max(largest, r.Cells())
				}
				t.Logf("caught by run %d, in at most %d cells", latest, largest)
			})
		}
	}
}

func TestFaultsOfSizeAreCaught(t *testing.T) {
	for _, s := range []solver{{"sheep", "counts in a byte"}, {"fire", "infinity is 9999"}} {
		o := options(t, s.problem)
		o.ShrinkTime = 0
		if r := mustFail(t, s.inProcess(t), o); r.Verdict != WrongAnswer || r.Minimal || r.Cells() != r.FoundCells {
			t.Errorf("%v: %s, minimal %t, %d of %d cells", s, r.Verdict, r.Minimal, r.Cells(), r.FoundCells)
		}
	}
}

func TestRightSolversPass(t *testing.T) {
	for _, p := range judge.Problems() {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			o, passed := options(t, p.Name), 0
			o.Problem.MaxSize = image.Pt(min(p.MaxSide, 120), min(p.MaxSide, 120)) // The inputs of full size are casegen's to test.
			o.Progress = func(n int) { passed = n }
			if r, err := Run(t.Context(), solver{p.Name, ""}.inProcess(t), o); err == nil && r.Failure != nil {
				t.Fatalf("%s: %q for\n%s", r.Verdict, r.Stdout, r.Input)
			} else if err != nil || passed != DefaultRuns {
				t.Fatalf("%d passed: %v", passed, err)
			}
		})
	}
}

func transposed(m *casegen.Map) *casegen.Map {
	turned := grid.New[casegen.Cell](m.Height, m.Width)
	for y := range m.Height {
		for x, cell := range m.Row(y) {
			turned.Set(y, x, cell)
		}
	}
	return turned
}

// The edits here are written apart from the shrinker's own.
func TestNothingMoreCanBeDroppedOrSimplified(t *testing.T) {
	for _, s := range []solver{{"jailbreak", "plain queue"}, {"fire-uva", "fires kept between cases"}, {"sheep", "only the first pen"}} {
		o := options(t, s.problem)
		r := mustFail(t, s.inProcess(t), o)
		stillFails := func(edit string, cases []*casegen.Map) {
			if f, _, _ := (&tester{o, s.inProcess(t)}).try(t.Context(), cases); f != nil && f.Verdict == r.Verdict {
				t.Errorf("%v: one can still %s in\n%s", s, edit, r.Input)
			}
		}
		for i, m := range r.cases {
			with := func(m *casegen.Map) []*casegen.Map { return slices.Replace(slices.Clone(r.cases), i, i+1, m) }
			withoutRow := func(m *casegen.Map, y int) *casegen.Map {
				m = clone(m)
				m.Cells = slices.Delete(m.Cells, y*m.Width, (y+1)*m.Width)
				m.Height--
				return m
			}
			stillFails("drop a case", slices.Delete(slices.Clone(r.cases), i, i+1))
			for at, cell := range m.Cells {
				stillFails("drop a row", with(withoutRow(m, at/m.Width)))
				stillFails("drop a column", with(transposed(withoutRow(transposed(m), at%m.Width))))
				for plainer := range min(cell, casegen.Cell(judge.Hero)) {
					simpler := clone(m)
					simpler.Cells[at] = plainer
					stillFails("simplify a cell", with(simpler))
				}
			}
		}
	}
}

func TestTheReportDoesNotDependOnWorkers(t *testing.T) {
	program := solver{"jailbreak", "plain queue"}.inProcess(t)
	uneven := func(ctx context.Context, input []byte, limit int) (Outcome, error) {
		time.Sleep(time.Duration(len(input)%7) * 100 * time.Microsecond)
		return program(ctx, input, limit)
	}
	o := options(t, "jailbreak")
	o.Workers = 1
	want := mustFail(t, program, o)
	for _, o.Workers = range []int{2, 3, 16} {
		if got := mustFail(t, uneven, o); !reflect.DeepEqual(got, want) {
			t.Errorf("%d workers: run %d and\n%s\nnot run %d and\n%s", o.Workers, got.Run, got.Input, want.Run, want.Input)
		}
	}
}

func TestAFailureThatDoesNotRepeatIsMarked(t *testing.T) {
	right, calls := solver{"fire", ""}.inProcess(t), 0
	o := options(t, "fire")
	o.Workers = 1
	r := mustFail(t, func(ctx context.Context, input []byte, limit int) (Outcome, error) {
		if calls++; calls == 20 {
			return Outcome{Crash: "bad luck"}, nil
		}
		return right(ctx, input, limit)
	}, o)
	if !r.Unsteady || r.Run != 20 || r.Verdict != Crash {
		t.Errorf("run %d: %s, unsteady %t", r.Run, r.Verdict, r.Unsteady)
	}
}

func TestAnInterruptedShrinkReportsWhatItHas(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	o := options(t, "fire")
	o.Shrinking = interrupt
	r, err := Run(ctx, solver{"fire", "tie is safe"}.inProcess(t), o)
	if err != nil || r == nil || r.Minimal || r.Unsteady {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestOutputsAreComparedAsAJudgeWould(t *testing.T) {
	for _, c := range []struct {
		problem, expected, got string
		want                   bool
	}{
		{"sheep", "1 2\n", "  1\r\n2", true},
		{"sheep", "1 2\n", "12\n", false},
		{"sheep", "1 2\n", "1 2 0\n", false},
		{"fire", "IMPOSSIBLE\n", "impossible\n", false},
		{"fire", "3\n", "", false},
		{"surrounded", `[["X","O"]]`, "[\n [\"X\", \"O\"]\n]", true},
		{"surrounded", `[["X","O"]]`, `[["X"],["O"]]`, false},
	} {
		if agree(options(t, c.problem).Problem, []byte(c.expected), []byte(c.got)) != c.want {
			t.Errorf("%q against %q: want %t", c.got, c.expected, c.want)
		}
	}
}
