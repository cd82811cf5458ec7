package stress

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/gridflood/gridflood/cmd/internal/words"
)

// Printer writes the outcome of a test. A failure to write is left in Out.
type Printer struct {
	Out *bufio.Writer
	Options
	Timeout time.Duration
	// Hint takes a line about an input that is not shown whole.
	Hint func(line string)
	// Explain, if set, draws our answer to an input.
	Explain func(input []byte) error
}

func (p *Printer) printf(format string, args ...any) { fmt.Fprintf(p.Out, format, args...) }

type jsonReport struct {
	Found   bool   `json:"found"`
	Problem string `json:"problem"`
	Seed    uint64 `json:"seed"`
	Runs    int    `json:"runs"`
	Skipped *int   `json:"skipped,omitempty"`
	*jsonFailure
}

type jsonFailure struct {
	Verdict  Verdict `json:"verdict"`
	Detail   string  `json:"detail,omitempty"`
	Input    string  `json:"input"`
	Expected string  `json:"expected"`
	Got      string  `json:"got"`
	Stderr   string  `json:"stderr"`
	Run      int     `json:"run"`
	Shape    string  `json:"shape"`
	Cells    int     `json:"cells"`
	Minimal  bool    `json:"minimal"`
	Repeats  bool    `json:"repeats"`
}

// JSON reports the failure, or that there was none.
func (p *Printer) JSON(r *Report) error {
	report := jsonReport{Found: r.Failure != nil, Problem: p.Problem.Name, Seed: p.Seed, Runs: p.Runs}
	if p.Reference != nil {
		report.Skipped = &r.Skipped
	}
	if r.Failure != nil {
		report.jsonFailure = &jsonFailure{
			Verdict: r.Verdict, Detail: p.detail(r),
			Input: string(r.Input), Expected: string(r.Expected), Got: string(r.Stdout), Stderr: string(r.Stderr),
			Run: r.Run, Shape: r.Shape, Cells: r.Cells(), Minimal: r.Minimal, Repeats: !r.Unsteady,
		}
	}
	encoder := json.NewEncoder(p.Out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

func (p *Printer) detail(r *Report) string {
	switch {
	case r.TimedOut:
		return fmt.Sprintf("stopped after %v", p.Timeout)
	case r.Flooded:
		return "stopped for far too much output"
	}
	return r.Crash
}

// Text is [Printer.JSON] for people.
func (p *Printer) Text(r *Report) error {
	if r.Failure == nil {
		p.printf("passed %s of %s with --seed %d; another seed tries other inputs\n", words.Counted(p.Runs-r.Skipped, "run"), p.Problem.Name, p.Seed)
		p.skipped(r)
		return nil
	}
	p.printf("%s", r.Verdict)
	if detail := p.detail(r); detail != "" {
		p.printf(" (%s)", detail)
	}
	p.printf(" on run %d (%s)", r.Run, r.Shape)
	if r.Cells() < r.FoundCells {
		p.printf(", shrunk from %d to %s", r.FoundCells, words.Counted(r.Cells(), "cell"))
	}
	p.printf("\n\n")
	if cut := p.block("input", r.Input); cut {
		p.Hint("the input is too large to show whole; -o FILE saves it")
	}
	p.block("expected", r.Expected)
	p.block("got", r.Stdout)
	if len(r.Stderr) > 0 {
		p.block("error output", r.Stderr)
	}
	if p.Explain != nil && r.Cells() <= 2500 {
		p.printf("our answer:\n")
		if err := p.Explain(r.Input); err != nil {
			return err
		}
	}
	if !r.Minimal && p.ShrinkTime > 0 {
		p.printf("Shrinking was cut short, so a smaller input may fail too; see --shrink-time.\n")
	}
	if r.Unsteady {
		p.printf("Run again by itself, the program did not fail in this way. It may read memory that\n" +
			"it never set, be near its time limit, or share a file between runs (try --workers 1).\n")
	}
	p.skipped(r)
	p.printf("To repeat this: --seed %d --runs %d\n", p.Seed, p.Runs)
	return nil
}

func (p *Printer) skipped(r *Report) {
	if r.Skipped > 0 {
		p.printf("skipped %s on which the reference failed; on the first %s\n", words.Counted(r.Skipped, "input"), words.Printable(r.FirstSkip))
	}
}

// block prints text under a heading, unindented so that it can be pasted,
// and reports whether it left anything out.
func (p *Printer) block(heading string, text []byte) (cut bool) {
	const mostLines, mostBytes = 60, 1200
	if len(text) == 0 {
		p.printf("%s: nothing\n\n", heading)
		return false
	}
	p.printf("%s:\n", heading)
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
		p.printf("%s\n", words.Printable(shown))
	}
	p.printf("\n")
	return cut
}
