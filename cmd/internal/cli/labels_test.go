package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

func TestMeasuresOfLabelsDoNotDependOnMemory(t *testing.T) {
	dir := t.TempDir()
	output, measure := filepath.Join(dir, "out.npy"), filepath.Join(dir, "measure.pgm")
	maps := trickyMaps(90, 200)
	if err := os.WriteFile(measure, pgmOf(maps["classes"]), 0o600); err != nil {
		t.Fatal(err)
	}
	maps["tiles"] = grid.New[uint8](90, 200)
	for i := range maps["tiles"].Cells {
		maps["tiles"].Cells[i] = uint8((i%90/7*31 + (i/90+i%90/3)/5*17) % 101)
	}
	for name, g := range maps {
		for _, command := range []string{
			"--labels --shape --contacts --largest 70 --measure a=" + measure + " --measure b=" + measure + ":nodata=0",
			"--by-value --shape --min-area 3 --keep-values --from border --from =2 --measure " + measure,
			"--by-value --contacts --wrap xy --largest 900",
			"--conn 8 --shape --core 1 --isolation --largest 500",
		} {
			answer := func(memory string) string {
				args := append([]string{"regions", "-", "--json", "-o", output, "--max-memory", memory}, strings.Fields(command)...)
				stdout, stderr, status := runInProcess(t.Context(), io.MultiReader(bytes.NewReader(pgmOf(g))), args...)
				written, err := os.ReadFile(output)
				if status != 0 || err != nil {
					t.Fatalf("%s, %v: status %d, %v, %s", name, args, status, err, stderr)
				}
				return stdout + string(written)
			}
			if answer("1GB") != answer("900kB") {
				t.Errorf("%s, %s: the answer depends on --max-memory", name, command)
			}
		}
	}
}

// The sums are those of regionprops in scikit-image 0.26.
func TestShapesOfPublicNuclei(t *testing.T) {
	folder := os.Getenv("GRIDFLOOD_TESTDATA")
	if folder == "" {
		t.Skip("GRIDFLOOD_TESTDATA names no folder of public files")
	}
	stdout, stderr, _ := runInProcess(t.Context(), nil, "regions", filepath.Join(folder, "images/nuclei_mask2d.tif"), "--labels", "--shape", "--json")
	var report struct {
		Regions []struct {
			ID    float64
			Shape map[string]float64
		}
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatal(err, stderr)
	}
	for key, want := range map[string]float64{
		"axis_major_length": 344639.254756,
		"axis_minor_length": 212526.3129189,
		"orientation":       -2496.294402511,
		"eccentricity":      9017.745708818,
		"area_convex":       5209624,
		"solidity":          11319.71785403,
		"euler_number":      11869,
		"perimeter_crofton": 905802.6589917,
	} {
		var weighted float64
		for _, r := range report.Regions {
			weighted += r.ID * r.Shape[key]
		}
		if math.Abs(weighted/want-1) > 1e-10 {
			t.Errorf("id × %s sums to %v, want %v", key, weighted, want)
		}
	}
}
