package job

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/contest"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/travel"
)

// SolveRequest asks for a judge's output.
type SolveRequest struct {
	// Problem is a name or a number.
	Problem string
	Input   []byte
	Strict  bool
	// Draws keeps the cases, for [Solved.Explain].
	Draws bool
}

// Solved is the answer to a judge's input.
type Solved struct {
	*contest.Answer
	Kind judge.Kind
}

// Solve answers a contest problem. If the input is at fault, the error is a [*contest.Fault].
func Solve(ctx context.Context, req SolveRequest) (*Solved, error) {
	p, err := judge.Lookup(req.Problem)
	if err != nil {
		return nil, err
	}
	answer, err := contest.Solve(ctx, req.Problem, req.Input, contest.Options{Strict: req.Strict, Explain: req.Draws})
	if err != nil {
		return nil, err
	}
	return &Solved{answer, p.Kind}, nil
}

// Explanation is why one case has its answer.
type Explanation struct {
	contest.Case
	Kind judge.Kind
	// Number counts from 1 to Cases.
	Number, Cases int

	// The rest is set for fire alone. Fire has the minute at which the fire reaches
	// each cell, and Person that at which the person would if there were none; -1 is
	// never. Both move at one speed, so a fire that is first anywhere on the way is
	// first at the end too: a cell's two minutes alone say whether it is safe.
	Fire, Person *grid.Grid[int32]
	// Exits are the border cells that walls do not keep from the person, the best first.
	Exits []image.Point
}

// Explain returns the explanation of case i, from 0.
func (s *Solved) Explain(ctx context.Context, i int) (e *Explanation, err error) {
	e = &Explanation{Case: s.Cases[i], Kind: s.Kind, Number: i + 1, Cases: len(s.Cases)}
	if s.Kind != judge.Fire {
		return e, nil
	}
	if e.Fire, err = e.minutesFrom(ctx, "F*"); err != nil {
		return nil, err
	}
	if e.Person, err = e.minutesFrom(ctx, "J@"); err != nil {
		return nil, err
	}
	inside := e.Map.Bounds().Inset(1)
	for y := range e.Map.Height {
		for x, minute := range e.Person.Row(y) {
			if at := image.Pt(x, y); minute >= 0 && !at.In(inside) {
				e.Exits = append(e.Exits, at)
			}
		}
	}
	lateness := func(at image.Point) int32 {
		if e.IsSafe(at) {
			return -1
		}
		return e.Person.At(at.X, at.Y) - e.Fire.At(at.X, at.Y)
	}
	slices.SortStableFunc(e.Exits, func(a, b image.Point) int {
		return int(cmp.Or(lateness(a)-lateness(b), e.Person.At(a.X, a.Y)-e.Person.At(b.X, b.Y)))
	})
	return e, nil
}

// Holding returns the cells that hold one of these characters.
func (e *Explanation) Holding(characters string) *grid.Mask {
	var wanted [256]bool
	for _, c := range []byte(characters) {
		wanted[c] = true
	}
	return grid.Where(e.Map, func(cell byte) bool { return wanted[cell] })
}

func (e *Explanation) minutesFrom(ctx context.Context, characters string) (*grid.Grid[int32], error) {
	open := e.Holding("#")
	open.Invert()
	field, err := new(travel.Searcher).Steps(ctx, open, slices.Collect(e.Holding(characters).Cells()), travel.Options{})
	if err != nil {
		return nil, err
	}
	return field.Grid(), nil
}

// IsSafe reports whether the person can reach a cell ahead of the fire.
func (e *Explanation) IsSafe(at image.Point) bool {
	person, fire := e.Person.At(at.X, at.Y), e.Fire.At(at.X, at.Y)
	return person >= 0 && (fire < 0 || person < fire)
}

// Summary gives the answer in a line.
func (e *Explanation) Summary() string {
	switch {
	case e.Kind == judge.Sheep:
		wins := 0
		for _, pen := range e.Pens {
			if pen.Sheep > pen.Wolves {
				wins++
			}
		}
		return fmt.Sprintf("the sheep win %s, and the wolves %d", words.Counted(wins, "pen"), len(e.Pens)-wins)
	case e.Kind == judge.Surrounded:
		return words.Counted(len(e.Captured), "cell") + " captured"
	case e.Kind == judge.Jailbreak && e.Impossible:
		return "walls leave no way out"
	case e.Kind == judge.Jailbreak:
		return words.Counted(len(e.Doors), "door") + " to open"
	case !e.Impossible:
		return "out after " + words.Counted(len(e.Route), "minute")
	case len(e.Exits) == 0:
		return "no way out: walls shut the person in"
	case len(e.Exits) == 1:
		return "no way out: the fire cuts off the only exit"
	case len(e.Exits) == 2:
		return "no way out: the fire cuts off both exits"
	}
	return fmt.Sprintf("no way out: the fire cuts off all %d exits", len(e.Exits))
}

// Reasons returns a few lines to go below the summary: who wins each pen, or who
// is first at each exit of a fire that cannot be escaped.
func (e *Explanation) Reasons() []string {
	switch {
	case e.Kind == judge.Sheep:
		return firstLines(e.Pens, describePen)
	case e.Kind != judge.Fire || !e.Impossible:
		return nil
	case len(e.Exits) == 0:
		room := grid.Where(e.Person, func(minute int32) bool { return minute >= 0 }).Count()
		return []string{"the person has " + words.Counted(room, "cell") + " to move in, and none on the border"}
	}
	return firstLines(e.Exits, e.describeExit)
}

func firstLines[T any](items []T, describe func(T) string) (lines []string) {
	const most = 10
	for _, item := range items[:min(most, len(items))] {
		lines = append(lines, describe(item))
	}
	if len(items) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(items)-most))
	}
	return lines
}

func describePen(pen contest.Pen) string {
	winners := "wolves"
	if pen.Sheep > pen.Wolves {
		winners = "sheep"
	}
	return fmt.Sprintf("pen at %d,%d: sheep %d, wolves %d; the %s win", pen.Cells[0].X, pen.Cells[0].Y, pen.Sheep, pen.Wolves, winners)
}

func (e *Explanation) describeExit(at image.Point) string {
	person, fire := e.Person.At(at.X, at.Y), e.Fire.At(at.X, at.Y)
	race := fmt.Sprintf("the fire is there at minute %d, and the person not before %d", fire, person)
	switch fire {
	case 0:
		race = "it burns from the start"
	case person:
		race = fmt.Sprintf("both are there at minute %d, and the fire wins a tie", fire)
	}
	return fmt.Sprintf("exit at %d,%d: %s", at.X, at.Y, race)
}
