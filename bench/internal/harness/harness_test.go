package harness

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gridflood/gridflood/grid"
)

// The test program stands in for the launcher, and for a program to launch.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) > 1 && os.Args[1] == launchArgument:
		os.Exit(Main(nil, os.Args[1:]))
	case len(os.Args) > 1 && os.Args[1] == "echo":
		fmt.Print(runtime.GOMAXPROCS(0), " ")
		io.Copy(os.Stdout, os.Stdin)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func try(t *testing.T, run func(r *Run)) (section, error) {
	t.Chdir(filepath.Join("..", ".."))
	tools := newToolbox(t.TempDir(), os.Getenv("GRIDFLOOD_BENCH_ENV"), nil)
	return runJob(t.Context(), Job{Name: "trial", Run: run}, settings{side: 64}, tools)
}

func row[T any](cells ...T) *grid.Grid[T] {
	return &grid.Grid[T]{Cells: cells, Width: len(cells), Height: 1, Stride: len(cells)}
}

func TestAnswersAreCompared(t *testing.T) {
	inf := math.Inf(1)
	for name, c := range map[string]struct {
		check func(r *Run)
		agree bool
	}{
		"equal":      {func(r *Run) { Same(r, "", row(1, 2), row(1, 2)) }, true},
		"unequal":    {func(r *Run) { Same(r, "", row(1, 2), row(1, 3)) }, false},
		"shorter":    {func(r *Run) { Same(r, "", row(1, 2), row(1)) }, false},
		"close":      {func(r *Run) { Close(r, "", row(1, inf), row(1.001, inf), 0.01) }, true},
		"infinite":   {func(r *Run) { Close(r, "", row(1.0), row(inf), 0.01) }, false},
		"renumbered": {func(r *Run) { SameRegions(r, "", row[uint32](1, 0, 2), row[uint32](2, 0, 1)) }, true},
		"merged":     {func(r *Run) { SameRegions(r, "", row[uint32](1, 0, 2), row[uint32](1, 0, 1)) }, false},
		"split":      {func(r *Run) { SameRegions(r, "", row[uint32](1, 0, 1), row[uint32](1, 0, 2)) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := try(t, c.check); (err == nil) != c.agree {
				t.Errorf("error %v", err)
			}
		})
	}
}

func TestTargets(t *testing.T) {
	// The two cases are 8 times as fast as the peer, and half as fast.
	for _, c := range []struct {
		Comparison
		met bool
	}{{Comparison{Target: 1.9}, true}, {Comparison{Target: 2.1}, false}, {Comparison{Target: 1.9, Worst: 0.6}, false}, {Comparison{Target: 1.9, Worst: 0.4}, true}, {Comparison{AtMost: 2}, true}, {Comparison{AtMost: 1.9}, false}} {
		table := new(Run).Compare(c.Comparison)
		table.Add("a", time.Second, 8*time.Second)
		table.Add("b", 2*time.Second, time.Second)
		if o, ok := table.outcome(); !ok || o.Met != c.met {
			t.Errorf("%+v", o)
		}
	}
}

func TestPublishReplacesOneSection(t *testing.T) {
	dir, jobs := t.TempDir(), []Job{{Name: "a"}, {Name: "b"}}
	charted := []outcome{{Headline: "x < y & z", Goal: 2, Bars: []bar{{1, 0.5, 0.25}, {2, 30, 20}}}}
	for _, s := range []section{{Job: "b", Body: "kept"}, {Job: "a", Body: "stale"}, {Job: "a", Body: "fresh", Outcomes: charted}} {
		if err := publish(dir, jobs, s); err != nil {
			t.Fatal(err)
		}
	}
	text, _ := os.ReadFile(filepath.Join(dir, "benchmarks.md"))
	if _, rest, _ := strings.Cut(string(text), "fresh"); !strings.Contains(rest, "kept") || !strings.Contains(string(text), "0.250×") || strings.Contains(string(text), "stale") {
		t.Errorf("the page is\n%s", text)
	}
	svg, _ := os.ReadFile(filepath.Join(dir, "benchmarks.svg"))
	if err := xml.Unmarshal(svg, new(struct{})); err != nil || !strings.Contains(string(svg), "30.0×") || strings.Contains(string(svg), "%!") {
		t.Errorf("%v in\n%s", err, svg)
	}
}

func TestProcess(t *testing.T) {
	self, _ := os.Executable()
	_, err := try(t, func(r *Run) {
		for _, c := range []Command{
			{Stdin: r.WriteFile("in", []byte("hello"))},
			{Feed: func(w *os.File) error { _, err := w.WriteString("hello"); return err }},
		} {
			c.Path, c.Args, c.Status = self, []string{"echo"}, 1
			for threads := range r.Threads() {
				if p := r.Exec(c); string(p.Stdout) != fmt.Sprint(threads, " hello") || p.Time <= 0 {
					t.Errorf("%+v", p)
				}
			}
		}
		r.Exec(Command{Path: self, Args: []string{"echo"}})
	})
	if err == nil || !strings.Contains(err.Error(), "not status 0") {
		t.Errorf("error %v, want one about the exit status", err)
	}
}

func TestPeers(t *testing.T) {
	roundTrip := func(t *testing.T, ask func(r *Run, args Args) Peer) {
		_, err := try(t, func(r *Run) {
			g := &grid.Grid[int32]{Cells: []int32{10, 2, 3, 99, 4, 5, -6}, Width: 3, Height: 2, Stride: 4}
			Same(r, "copy", g, Answer[int32](r, ask(r, Args{"map": Save(r, g)})))
		})
		if err != nil {
			t.Error(err)
		}
	}
	t.Run("C++", func(t *testing.T) {
		if _, err := exec.LookPath("g++"); err != nil {
			t.Skip(err)
		}
		roundTrip(t, func(r *Run, args Args) Peer { return r.CPP("example.cpp", args) })
	})
	t.Run("Python", func(t *testing.T) {
		if os.Getenv("GRIDFLOOD_BENCH_ENV") == "" {
			t.Skip("set GRIDFLOOD_BENCH_ENV to a conda environment to run this test")
		}
		roundTrip(t, func(r *Run, args Args) Peer { return r.Python("example.py", "copy", args) })
	})
}
