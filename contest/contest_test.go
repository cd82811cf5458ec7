package contest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/contest"
	"github.com/gridflood/gridflood/internal/testmaps"
)

func TestTheJudgesCases(t *testing.T) {
	inputs, _ := filepath.Glob(testmaps.Public(t, "judge/*/*.in"))
	if len(inputs) == 0 {
		t.Fatal("there are no cases")
	}
	for _, file := range inputs {
		input, inputErr := os.ReadFile(file)
		want, wantErr := os.ReadFile(strings.TrimSuffix(file, ".in") + ".ans")
		if err := errors.Join(inputErr, wantErr); err != nil {
			t.Fatal(err)
		}
		layout := filepath.Base(filepath.Dir(file))
		problem, _, _ := strings.Cut(layout, "-")
		for _, name := range []string{problem, layout} {
			if answer, err := contest.Solve(t.Context(), name, input, contest.Options{Strict: true}); err != nil {
				t.Errorf("%s as %s: %v", file, name, err)
			} else if string(answer.Output) != string(want) {
				t.Errorf("%s as %s: got %q, want %q", file, name, answer.Output, want)
			}
		}
	}
}

// In these, "/" ends a line.
var cases = []struct{ problem, input, output, warning string }{
	{"sheep", "6 6/...#../.##v#./#v.#.#/#.o#.#/.###.#/...###", "0 2/", ""},
	{"3184", "8 8/.######./#..o...#/#.####.#/#.#v.#.#/#.#.o#o#/#o.##..#/#.v..v.#/.######.", "3 1/", ""},
	{"3187", "3 5/.###./#kvk#/.###.", "2 0/", ""},
	{"sheep", "3 4/#o../#v#o/####", "2 0/", "line 2, column 2: this animal can walk off the map, and so can 2 more"},
	{"sheep", "3 3/###/#o#/##v", "1 1/", "line 4, column 3: this animal can walk off the map"},
	{"surrounded", "X X X X/X O O X/X X O X/X O X X", "X X X X/X X X X/X X X X/X O X X/", ""},
	{"surrounded", "OXO/XOX/OXO", "OXO/XXX/OXO/", ""},
	{"130", `board = [["O", "X", "O"],/["X","O","X"],["O","X","O"]]`, `[["O","X","O"],["X","X","X"],["O","X","O"]]/`, ""},
	{"130", "[]", "[]/", "line 1, column 1: 0 rows, but the judge allows 1 to 200"},
	{"130", "[[],[]]", "[[],[]]/", "line 1, column 2: 0 columns, but the judge allows 1 to 200"},
	{"jailbreak", "1/5 5/**#**/*$.$*/*****/**.**/*****", "1/", ""},
	{"9376", "1/5 5/**#**/*$.$*/*****/**#**/*****", "1/", ""},
	{"9376", "1/1 2/$$", "0/", "line 2, column 1: 1 row, but the judge allows 2 to 100"},
	{"9376", "2/3 3/$*./*$*/.*./2 2/$#/#$", "IMPOSSIBLE/0/", "line 4, column 2: this prisoner cannot get out"},
	{"fire", "4 4/####/#JF#/#..#/#..#", "3/", ""},
	{"4179", "1 1/J", "1/", ""},
	{"4179", "3 3/#.F/#J#/###", "IMPOSSIBLE/", ""},
	{"11624", "2/3 3/F#./#J./###/3 3/###/#J./###", "2/2/", ""},
	{"5427", "1/4 3/####/#*@./####", "2/", ""},
	{"fire", "1 1001/J" + strings.Repeat("F", 1000), "1/", "line 1, column 3: 1001 columns, but the judge allows 1 to 1000"},
}

func lines(text string) []byte { return []byte(strings.ReplaceAll(text, "/", "\n")) }

func TestAnswersAndWarnings(t *testing.T) {
	for _, c := range cases {
		answer, err := contest.Solve(t.Context(), c.problem, lines(c.input), contest.Options{})
		if err != nil {
			t.Errorf("%s %q: %v", c.problem, c.input, err)
		} else if string(answer.Output) != string(lines(c.output)) || fmt.Sprint(answer.Warnings) != "["+c.warning+"]" || answer.Cases != nil {
			t.Errorf("%s %q: got %q and %v", c.problem, c.input, answer.Output, answer.Warnings)
		}
		_, err = contest.Solve(t.Context(), c.problem, lines(c.input), contest.Options{Strict: true})
		if fault := new(contest.Fault); errors.As(err, &fault) != (c.warning != "") || err != nil && err.Error() != c.warning {
			t.Errorf("%s %q, strictly: got %v", c.problem, c.input, err)
		}
	}
}

func TestOneHugePen(t *testing.T) {
	const side = 2000
	fence := strings.Repeat("#", side) + "\n"
	input := fmt.Sprintln(side, side) + fence + strings.Repeat("#"+strings.Repeat("o", side-3)+"v#\n", side-2) + fence
	answer, err := contest.Solve(t.Context(), "sheep", []byte(input), contest.Options{})
	if want := fmt.Sprintln((side-3)*(side-2), 0); err != nil || string(answer.Output) != want {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestAnEndedContextStopsIt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := contest.Solve(ctx, "fire", lines("1 1/J"), contest.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzSolve checks that whatever parses can be solved and explained, and that
// Strict refuses exactly what has a warning.
func FuzzSolve(f *testing.F) {
	for _, c := range cases {
		f.Add(lines(c.input))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, problem := range []string{"sheep", "surrounded", "jailbreak", "fire"} {
			answer, err := contest.Solve(t.Context(), problem, input, contest.Options{Explain: true})
			if fault := new(contest.Fault); errors.As(err, &fault) {
				continue
			} else if err != nil {
				t.Fatalf("%s: %v", problem, err)
			}
			if _, err := contest.Solve(t.Context(), problem, input, contest.Options{Strict: true}); (err != nil) != (answer.Warnings != nil) {
				t.Fatalf("%s: the warnings are %v, but strictly: %v", problem, answer.Warnings, err)
			}
		}
	})
}
