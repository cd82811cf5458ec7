package cli

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/stress"
	"github.com/gridflood/gridflood/contest"
)

type stressReport struct {
	Found   bool   `json:"found"`
	Problem string `json:"problem"`
	Seed    uint64 `json:"seed"`
	Runs    int    `json:"runs"`
	*stressFailure
}

type stressFailure struct {
	Verdict  stress.Verdict `json:"verdict"`
	Detail   string         `json:"detail,omitempty"`
	Input    string         `json:"input"`
	Expected string         `json:"expected"`
	Got      string         `json:"got"`
	Stderr   string         `json:"stderr"`
	Run      int            `json:"run"`
	Shape    string         `json:"shape"`
	Cells    int            `json:"cells"`
	Minimal  bool           `json:"minimal"`
	Repeats  bool           `json:"repeats"`
}

func (s *session) printStressJSON(r *stress.Report, f *stressFlags) error {
	report := stressReport{Found: r != nil, Problem: f.Problem.Name, Seed: f.Seed, Runs: f.Runs}
	if r != nil {
		report.stressFailure = &stressFailure{
			Verdict: r.Verdict, Detail: failureDetail(r, f),
			Input: string(r.Input), Expected: string(r.Expected), Got: string(r.Stdout), Stderr: string(r.Stderr),
			Run: r.Run, Shape: r.Shape, Cells: r.Cells(), Minimal: r.Minimal, Repeats: !r.Unsteady,
		}
	}
	return s.printJSON(report)
}

func failureDetail(r *stress.Report, f *stressFlags) string {
	switch {
	case r.TimedOut:
		return fmt.Sprintf("stopped after %v", f.timeout)
	case r.Flooded:
		return "stopped for far too much output"
	}
	return r.Crash
}

func (s *session) printStress(r *stress.Report, f *stressFlags) error {
	if r == nil {
		s.printf("passed %s of %s with --seed %d; another seed tries other inputs\n", counted(f.Runs, "run"), f.Problem.Name, f.Seed)
		return nil
	}
	s.printf("%s", r.Verdict)
	if detail := failureDetail(r, f); detail != "" {
		s.printf(" (%s)", detail)
	}
	s.printf(" on run %d (%s)", r.Run, r.Shape)
	if r.Cells() < r.FoundCells {
		s.printf(", shrunk from %d to %s", r.FoundCells, counted(r.Cells(), "cell"))
	}
	s.printf("\n\n")
	if cut := s.printBlock("input", r.Input); cut && f.output == "" {
		s.hintf("the input is too large to show whole; -o FILE saves it")
	}
	s.printBlock("expected", r.Expected)
	s.printBlock("got", r.Stdout)
	if len(r.Stderr) > 0 {
		s.printBlock("error output", r.Stderr)
	}
	if r.Cells() <= 2500 {
		// After Ctrl-C in the shrinking, the report is still printed whole.
		answer, err := contest.Solve(context.WithoutCancel(s.ctx), f.Problem.Name, r.Input, contest.Options{Explain: true})
		if err != nil {
			return err
		}
		s.printf("our answer:\n")
		if err := explain(s.out, terminalOf(s.stdout), f.Problem.Kind, answer.Cases); err != nil {
			return err
		}
	}
	if !r.Minimal && f.ShrinkTime > 0 {
		s.printf("Shrinking was cut short, so a smaller input may fail too; see --shrink-time.\n")
	}
	if r.Unsteady {
		s.printf("Run again by itself, the program did not fail in this way. It may read memory that\n" +
			"it never set, be near its time limit, or share a file between runs (try --workers 1).\n")
	}
	s.printf("To repeat this: --seed %d --runs %d\n", f.Seed, f.Runs)
	return nil
}

// printBlock prints text under a heading, unindented so that it can be pasted,
// and reports whether it left anything out.
func (s *session) printBlock(heading string, text []byte) (cut bool) {
	const mostLines, mostBytes = 60, 1200
	if len(text) == 0 {
		s.printf("%s: nothing\n\n", heading)
		return false
	}
	s.printf("%s:\n", heading)
	lines := bytes.Split(bytes.TrimSuffix(text, []byte("\n")), []byte("\n"))
	if extra := len(lines) - mostLines; extra > 1 {
		lines[mostLines/2] = fmt.Appendf(nil, "[%d lines left out]", extra)
		lines, cut = append(lines[:mostLines/2+1], lines[mostLines/2+extra:]...), true
	}
	for _, line := range lines {
		shown := strings.ReplaceAll(strings.TrimSuffix(string(line[:min(len(line), mostBytes)]), "\r"), "\t", "    ")
		if len(line) > mostBytes {
			shown, cut = fmt.Sprintf("%s [%d bytes left out]", shown, len(line)-mostBytes), true
		}
		s.printf("%s\n", printable(shown))
	}
	s.printf("\n")
	return cut
}
