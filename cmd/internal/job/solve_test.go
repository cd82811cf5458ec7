package job

import (
	"image"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
	"github.com/gridflood/gridflood/internal/judge"
)

// The twin plays the fire minute by minute, so it does not assume that a cell's two
// minutes alone say whether it is safe.
func TestTheExplanationOfAFireAgreesWithPlayingIt(t *testing.T) {
	p, _ := judge.Lookup("fire")
	p.MaxSide = 20
	series := casegen.Series{Problem: casegen.Contest(p), Seed: 3, Len: 400}
	for i := range series.Len {
		cases, _ := series.Input(i)
		input := series.Problem.Format(cases)
		res, err := Solve(t.Context(), SolveRequest{Problem: "fire", Input: input, Draws: true})
		if err != nil {
			t.Fatal(err)
		}
		e, err := res.Explain(t.Context(), 0)
		if err != nil {
			t.Fatal(err)
		}
		// first has the fire's minute, negated, or the person's, of whichever is first; from 1.
		first := map[image.Point]int32{}
		for at := range e.Holding("FJ").Cells() {
			first[at] = map[byte]int32{'F': -1, 'J': 1}[e.Map.At(at.X, at.Y)]
		}
		for minute := int32(1); int(minute) <= len(first); minute++ {
			for _, sign := range []int32{-1, 1} {
				for at := range e.Holding(".").Cells() {
					for _, side := range []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
						if first[at] == 0 && first[at.Add(side)] == sign*minute {
							first[at] = sign * (minute + 1)
						}
					}
				}
			}
		}
		for at := range e.Holding(".FJ").Cells() {
			if m := first[at]; e.IsSafe(at) != (m > 0) || m > 0 && e.Person.At(at.X, at.Y) != m-1 || m <= 0 && e.Fire.At(at.X, at.Y) != -m-1 {
				t.Fatalf("%v: played %d, fire %d, person %d in\n%s", at, m, e.Fire.At(at.X, at.Y), e.Person.At(at.X, at.Y), input)
			}
		}
		if slices.ContainsFunc(e.Exits, e.IsSafe) == e.Impossible {
			t.Fatalf("impossible is %t, with the exits %v of\n%s", e.Impossible, e.Exits, input)
		}
	}
}
