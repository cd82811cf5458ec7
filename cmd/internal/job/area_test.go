package job

import (
	"testing"

	"github.com/gridflood/gridflood/mapfile"
)

func TestAreasBecomeCells(t *testing.T) {
	world, _ := mapfile.NewWorld([6]float64{0, 0.1, 0, 0, 0, -0.1}, "metre", 0)
	r := Result{Header: mapfile.HeaderOf[uint8](1, 1, world)}
	for text, want := range map[string][2]int64{
		"7": {7, 7}, "5ha": {5e6, 5e6}, "2 KM2": {2e8, 2e8}, "0.03m²": {3, 3}, "1.5e4mm^2": {2, 1}, "1e10um2": {1, 1},
	} {
		area, err := ParseArea(text, 0)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := r.areaLimits(area, area); err != nil || [2]int64{got.MinArea, got.MaxArea} != want {
			t.Errorf("%s: got %+v, %v, want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "5m", "1.5", "0ha", "-2ha", "ha", "3deg2", "1e999ha"} {
		if _, err := ParseArea(text, 0); err == nil {
			t.Errorf("%q: no error", text)
		}
	}
}
