package engine

import (
	"bytes"
	"fmt"
	"os"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/internal/judge"
)

// judged goes with one case of a judge's input, which the layer "cells" has as a drawing.
type judged struct {
	Problem string `json:"problem"`
	Cases   int    `json:"cases"`
	// Question is the one that a case of this problem asks.
	Question string   `json:"question"`
	Reasons  []string `json:"reasons,omitempty"`
}

// kinds has each problem's question, and the drawing's character for each of the judges'.
var kinds = [...]struct {
	question string
	symbols  [256]byte
}{
	judge.Sheep:      {"regions", [256]byte{'.': floor, '#': wall, 'o': sheep, 'k': sheep, 'v': wolf}},
	judge.Surrounded: {"fill", [256]byte{'O': floor, 'X': wall}},
	judge.Jailbreak:  {"breach", [256]byte{'.': floor, '*': wall, '#': door, '$': person}},
	judge.Fire:       {"escape", [256]byte{'.': floor, '#': wall, 'J': person, '@': person, 'F': fire, '*': fire}},
}

// solve gives the judge's whole output as the report.
func (s *session) solve() error {
	input, err := os.ReadFile(s.Map)
	if err != nil {
		return err
	}
	if s.Problem == "" {
		s.Problem = guessProblem(input)
		s.reply.Command = s.command()
	}
	res, err := job.Solve(s.ctx, job.SolveRequest{Problem: s.Problem, Input: input, Draws: true})
	if err != nil {
		return fmt.Errorf("as an input of %s: %w", s.Problem, err)
	}
	for _, warning := range res.Warnings {
		s.Warn(s.Map + ": " + warning.Error())
	}
	kind := &kinds[res.Kind]
	s.reply.Report, s.reply.Judged = string(res.Output), &judged{Problem: s.Problem, Cases: len(res.Cases), Question: kind.question}
	if len(res.Cases) == 0 {
		return nil
	}

	index := min(max(s.Case, 0), len(res.Cases)-1)
	m := res.Cases[index].Map
	if m.Width*m.Height > maxCells {
		return tooManyCells(s.Map, m.Width, m.Height)
	}
	one, err := res.Explain(s.ctx, index)
	if err != nil {
		return err
	}
	if s.Save != "" {
		return s.deliver(answer{scene: func() *render.Scene { return picture.Case(one) }})
	}
	drawing := make([]byte, 0, m.Width*m.Height)
	for y := range m.Height {
		for _, symbol := range m.Row(y) {
			drawing = append(drawing, kind.symbols[symbol])
		}
	}
	s.reply.Width, s.reply.Height, s.reply.Layers["cells"] = m.Width, m.Height, drawing
	s.reply.Summary, s.reply.Judged.Reasons = one.Summary(), one.Reasons()
	return nil
}

// guessProblem goes by the characters that tell the problems apart.
func guessProblem(input []byte) string {
	count := func(symbols string) (n int) {
		for _, symbol := range []byte(symbols) {
			n += bytes.Count(input, []byte{symbol})
		}
		return n
	}
	switch {
	case count("XO[") > count(".#*"):
		return "surrounded"
	case count("$") > 0:
		return "jailbreak"
	case count("J@F") > 0:
		return "fire"
	case count("*") > 0:
		return "jailbreak"
	}
	return "sheep"
}
