// Package contest solves four well-known grid problems, from a judge's input to
// the judge's output, byte for byte.
//
//	sheep       Baekjoon 3184 and 3187  who survives in each pen
//	surrounded  LeetCode 130            which cells are enclosed
//	jailbreak   Baekjoon 9376           how few doors must open
//	fire        Baekjoon 4179           how soon one can get out
//	fire-uva    UVa 11624               the same, for several cases
//	fire-bapc   Baekjoon 5427           the same, in other characters
//
// Each solver is a few lines on top of package region, breach or escape, and so
// also shows how to call it.
package contest

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
)

// Options says how an input is solved. The zero value answers whatever has an answer.
type Options struct {
	// Strict makes an error of what would be a warning, sizes beyond the judge's included.
	Strict bool
	// Explain fills in [Answer.Cases].
	Explain bool
}

// Answer is the answer to a whole input.
type Answer struct {
	// Output is what the judge expects.
	Output []byte
	// Warnings are the guarantees that the input breaks, in the order of their places.
	Warnings []*Fault
	// Cases explains each case, if [Options.Explain] is set.
	Cases []Case
}

// Case explains the answer to one map. Of the lists, only the problem's own is set.
type Case struct {
	// Map holds the map's characters.
	Map *grid.Grid[uint8]
	// Pens are the regions in which an animal stands, in the order of their first cells.
	Pens []Pen
	// Captured are the cells that turn from O to X.
	Captured []image.Point
	// Doors are a smallest set of doors that lets both prisoners out.
	Doors []image.Point
	// Route runs from the person to the border, a cell for each minute.
	Route []image.Point
	// Impossible is set if the prisoners, or the person, cannot get out.
	Impossible bool
}

// Pen is a region of the problem sheep, with the animals that it starts with.
// The sheep survive if they outnumber the wolves.
type Pen struct {
	Cells         []image.Point
	Sheep, Wolves int
}

// Fault is something wrong with an input.
type Fault struct {
	Line, Column int // from 1
	Reason       string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", f.Line, f.Column, f.Reason)
}

func export(f *judge.Fault) *Fault { return &Fault{f.Line, f.Column, f.Reason} }

// Solve answers an input of the problem that has that name or number. The name
// "fire" takes all three layouts, and "sheep" both letters for a sheep.
//
// The input may be UTF-8 or UTF-16. Its line ends, blank lines and the spaces
// around its lines do not matter. If it cannot be answered, the error is a [*Fault].
func Solve(ctx context.Context, problem string, input []byte, o Options) (*Answer, error) {
	p, err := judge.Lookup(problem)
	if err != nil {
		return nil, err
	}
	in, fault := judge.Parse(p, input)
	if fault != nil {
		return nil, export(fault)
	}
	s := &solver{ctx: ctx, Input: in, explain: o.Explain}
	solve := [...]func(*solver, *judge.Board) (Case, error){
		judge.Sheep: (*solver).sheep, judge.Surrounded: (*solver).surrounded,
		judge.Jailbreak: (*solver).jailbreak, judge.Fire: (*solver).fire,
	}[p.Kind]
	answer := new(Answer)
	for _, board := range in.Boards {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c, err := solve(s, board)
		if err != nil {
			return nil, err
		}
		if o.Explain {
			c.Map = board.Characters()
			answer.Cases = append(answer.Cases, c)
		}
	}
	answer.Output = s.output
	for _, warning := range in.Warnings {
		answer.Warnings = append(answer.Warnings, export(warning))
	}
	slices.SortStableFunc(answer.Warnings, func(a, b *Fault) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	if o.Strict && len(answer.Warnings) > 0 {
		return nil, answer.Warnings[0]
	}
	return answer, nil
}

// solver has a method for each problem, which adds one case's answer to output.
type solver struct {
	ctx context.Context
	*judge.Input
	explain bool
	output  []byte
}

const impossible = "IMPOSSIBLE"

func (s *solver) println(words ...any) { s.output = fmt.Appendln(s.output, words...) }

func (s *solver) warn(b *judge.Board, at image.Point, reason string) {
	s.Warnings = append(s.Warnings, b.Place(at).Faultf("%s", reason))
}

func openCells(b *judge.Board) *grid.Mask {
	m := b.Mask(judge.Wall)
	m.Invert()
	return m
}
