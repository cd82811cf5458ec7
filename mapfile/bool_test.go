package mapfile

import (
	"cmp"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

func TestBoolStaysBoolWhileItsValuesAllow(t *testing.T) {
	for with, want := range map[string]string{"": "'|b1'", "1": "'|b1'", "2": "'|u1'", "-1": "i2'"} {
		cells := &grid.Grid[uint8]{Cells: []uint8{0, 1}, Width: 2, Height: 1, Stride: 2}
		m, _ := FromGrid(cells, nil)
		m.stored.Bool = true
		fill, err := NewFill(m, with)
		if err != nil {
			t.Fatal(err)
		}
		var file strings.Builder
		w, err := NewWriter(&file, "npy", &fill.Header, nil, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := cmp.Or(fill.Apply(m, grid.NonZero(cells)), w.Write(m), w.Commit()); err != nil || !strings.Contains(file.String(), want) {
			t.Errorf("filled with %q: got %q and %v, want %s", with, file.String(), err, want)
		}
	}
}
