package casegen

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/contest"
	"github.com/gridflood/gridflood/internal/judge"
)

func solveStrictly(t *testing.T, p judge.Problem, cases ...*Map) string {
	t.Helper()
	input := Contest(p).Format(cases)
	answer, err := contest.Solve(t.Context(), p.Name, input, contest.Options{Strict: true})
	if err != nil {
		t.Fatalf("%s: %v in\n%.2000s", p.Name, err, input)
	}
	return strings.TrimSpace(string(answer.Output))
}

func TestEveryShapeIsValidAtEverySmallSize(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, p := range judge.Problems() {
		for _, shape := range Shapes(p.Kind) {
			for i := range 8 * 8 * 4 {
				width, height := p.MinSide+i%8, p.MinSide+i/8%8
				m := shape.Draw(p, rng, width, height)
				if m.Width != width || m.Height != height {
					t.Fatalf("%s %s: asked for %d×%d, got %d×%d", p.Name, shape.Name, width, height, m.Width, m.Height)
				}
				solveStrictly(t, p, converted[Cell](m))
			}
		}
	}
}

func TestASeriesIsValidAndReachesTheLimits(t *testing.T) {
	for _, p := range judge.Problems() {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			series, seen := Series{Contest(p), 7, 500}, map[string]bool{}
			for i := range series.Len {
				cases, name := series.Input(i)
				solveStrictly(t, p, cases...)
				seen[name] = true
				for _, m := range cases {
					if name == "tiny" && len(m.Cells) > tinyCells {
						t.Errorf("a tiny map has %d cells", len(m.Cells))
					}
					seen["greatest size"] = seen["greatest size"] || len(m.Cells) == p.MaxSide*p.MaxSide
					seen["fewest rows"] = seen["fewest rows"] || m.Height == p.MinSide
				}
			}
			for _, want := range append(strings.Split(ShapeNames(p.Kind), ", "), "tiny", "greatest size", "fewest rows", "widest", "tallest") {
				if !seen[want] {
					t.Errorf("no input is %s", want)
				}
			}
			if seen["100 cases"] != p.Counted {
				t.Errorf("an input of 100 cases: %t", seen["100 cases"])
			}
		})
	}
}

func TestSeriesOfAnyLengthRepeat(t *testing.T) {
	p, _ := judge.Lookup("jailbreak")
	p.MaxSide = 40
	text := func(seed uint64, length int) (all []byte) {
		for i := range length {
			cases, _ := Series{Contest(p), seed, length}.Input(i)
			all = append(all, Contest(p).Format(cases)...)
		}
		return all
	}
	for length := 1; length < 30; length++ {
		if first := text(1, length); !bytes.Equal(first, text(1, length)) || bytes.Equal(first, text(2, length)) {
			t.Errorf("%d inputs do not follow their seed", length)
		}
	}
}

func TestTheCorridorIsAsLongAsCanBe(t *testing.T) {
	p, _ := judge.Lookup("fire")
	shape, _ := LookupShape(p, "corridor")
	// 49 rows of 97 cells, 48 joints and the exit, less the fire's cell.
	if got := solveStrictly(t, p, converted[Cell](shape.Draw(p, rand.New(rand.NewPCG(1, 1)), 99, 99))); got != "4801" {
		t.Errorf("the way out takes %s minutes", got)
	}
}
