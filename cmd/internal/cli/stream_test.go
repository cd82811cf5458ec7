package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// runInProcess returns the standard output, standard error and exit status.
func runInProcess(ctx context.Context, stdin io.Reader, args ...string) (string, string, int) {
	var stdout, stderr strings.Builder
	status := Run(ctx, args, stdin, &stdout, &stderr)
	return stdout.String(), stderr.String(), status
}

func pgmOf(g *grid.Grid[uint8]) []byte {
	return append(fmt.Appendf(nil, "P5 %d %d 255\n", g.Width, g.Height), g.Cells...)
}

func trickyMaps(width, height int) map[string]*grid.Grid[uint8] {
	rng := rand.New(rand.NewPCG(1, 1))
	maps := map[string]*grid.Grid[uint8]{}
	for name, isSet := range map[string]func(x, y int) bool{
		"checkerboard": func(x, y int) bool { return (x+y)%2 == 0 },
		"comb":         func(x, y int) bool { return x%2 == 0 || y == height-1 },
		"spiral": func(x, y int) bool {
			ring := min(x, y, width-1-x, height-1-y)
			return (ring%2 == 0) != (x == ring && y == ring+1)
		},
		"noise": func(x, y int) bool { return (x*7919+y*y*104729+x*x*y)%11 < 6 },
	} {
		maps[name] = grid.New[uint8](width, height)
		for i := range maps[name].Cells {
			if isSet(i%width, i/width) {
				maps[name].Cells[i] = 1
			}
		}
	}
	maps["classes"] = grid.New[uint8](width, height)
	for i := range maps["classes"].Cells {
		maps["classes"].Cells[i] = uint8(rng.IntN(3))
	}
	return maps
}

// A small --max-memory cuts a map into bands of one row, sends what is kept to
// temporary files, and makes the second pass read the pipe's copy.
func TestAnswersDoNotDependOnMemory(t *testing.T) {
	dir := t.TempDir()
	output, measure := filepath.Join(dir, "out.npy"), filepath.Join(dir, "measure.pgm")
	maps := trickyMaps(700, 61)
	if err := os.WriteFile(measure, pgmOf(maps["classes"]), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, g := range maps {
		for _, command := range []string{
			"regions --json --count twos==2 --measure " + measure,
			"regions --csv --by-value --conn 8 --wrap xy",
			"regions --enclosed --min-area 2 --largest 40",
			"regions --largest 900 --json --by-value --count twos==2",
			"regions --largest 9000 --summary --csv --conn 8",
			"fill --json --max-area 50",
		} {
			answer := func(memory string) string {
				args := append(strings.Fields(command), "-", "-o", output, "--max-memory", memory)
				stdout, stderr, status := runInProcess(t.Context(), io.MultiReader(bytes.NewReader(pgmOf(g))), args...)
				written, err := os.ReadFile(output)
				if status != 0 || err != nil {
					t.Fatalf("%s, %v: status %d, %v, %s", name, args, status, err, stderr)
				}
				return stdout + string(written)
			}
			if whole := answer("1GB"); answer("150kB") != whole || answer("2MB") != whole {
				t.Errorf("%s, %s: the answer depends on --max-memory", name, command)
			}
		}
	}
}

func TestStreamedLabelsAreThoseOfFind(t *testing.T) {
	output := filepath.Join(t.TempDir(), "labels.npy")
	for name, g := range trickyMaps(700, 61) {
		if _, stderr, status := runInProcess(t.Context(), bytes.NewReader(pgmOf(g)), "regions", "-", "-o", output, "--max-memory", "500kB"); status != 0 {
			t.Fatal(stderr)
		}
		written, err := mapfile.ReadFile(output, mapfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		set, err := region.Find(grid.NonZero(g), region.Options{})
		want := grid.New[uint32](g.Width, g.Height)
		if err != nil || set.Paint(want) != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(written.Float64(nil).Cells, want.Cells, func(a float64, b uint32) bool { return a == float64(b) }) {
			t.Errorf("%s: the labels differ", name)
		}
	}
}

func TestLabelsThatDoNotFitTheFormat(t *testing.T) {
	dir, row := t.TempDir(), strings.Repeat("10", 65535)+"1\n"
	_, stderr, status := runInProcess(t.Context(), strings.NewReader(row), "regions", "-", "-o", filepath.Join(dir, "labels.png"))
	if status != 2 || !strings.Contains(stderr, "65536") || !strings.Contains(stderr, ".tif") {
		t.Errorf("status %d: %s", status, stderr)
	}
	stdout, stderr, _ := runInProcess(t.Context(), strings.NewReader(row), "regions", "-", "-o", filepath.Join(dir, "labels.tif"))
	if !strings.Contains(stdout, "65536 regions") {
		t.Error(stdout, stderr)
	}
}

// interrupter cancels a run when it is read.
type interrupter func()

func (stop interrupter) Read([]byte) (int, error) {
	stop()
	return 0, io.EOF
}

func TestAFailedRunLeavesTheEarlierOutput(t *testing.T) {
	data := pgmOf(trickyMaps(700, 900)["noise"])
	half := len(data) / 2
	for _, command := range []string{"regions", "fill"} {
		for _, cause := range []string{"interrupted", "broken"} {
			dir := t.TempDir()
			output := filepath.Join(dir, "out.tif")
			if err := os.WriteFile(output, []byte("earlier"), 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			stdin := io.MultiReader(bytes.NewReader(data[:half]))
			if cause == "interrupted" {
				stdin = io.MultiReader(stdin, interrupter(cancel), bytes.NewReader(data[half:]))
			}
			stdout, stderr, status := runInProcess(ctx, stdin, command, "-", "-o", output, "--max-memory", "4MB")
			if status != 2 || stdout != "" || !strings.Contains(stderr, cause) || strings.Count(stderr, "\n") != 1 {
				t.Errorf("%s, %s: status %d, %q, %q", command, cause, status, stdout, stderr)
			}
			kept, _ := os.ReadFile(output)
			if files, _ := os.ReadDir(dir); len(files) != 1 || string(kept) != "earlier" {
				t.Errorf("%s, %s: the folder holds %v, and the output %q", command, cause, files, kept)
			}
		}
	}
}

func TestTheCollectorIsToldOfTheLimit(t *testing.T) {
	before, during := debug.SetMemoryLimit(-1), int64(0)
	stdin := io.MultiReader(interrupter(func() { during = debug.SetMemoryLimit(-1) }), strings.NewReader("101\n"))
	runInProcess(t.Context(), stdin, "regions", "-", "--max-memory", "64MiB")
	if after := debug.SetMemoryLimit(-1); during > 72<<20 || during == 0 || after != before {
		t.Errorf("the limit went from %d to %d to %d", before, during, after)
	}
}
