package mapfile_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

func TestDeclaredNoData(t *testing.T) {
	for _, c := range []struct{ content, value, want, said string }{
		{"1,-1\n2,3\n", "-1", "1 ?/2 3", ""},
		{"1,0.1\n2,3\n", "0.1", "1 ?/2 3", ""},
		{"1,nan\n2,3\n", "nan", "1 ?/2 3", ""},
		{"1,0\n2,3\n", "-1", "1 0/2 3", "no cell of type uint8 can hold -1"},
		{"#.x\n.x#\n", "x", "#.?/.?#", ""},
		{"oak,void\nvoid,elm\n", "void", "oak ?/? elm", ""},
		{"ncols 3\nnrows 1\nnodata_value -9\n-9 0 1\n", "0", "? ? 1", ""},
		{printed(t, "npy", rowOf[uint64](t, 1<<53, 1<<53+1)), "9007199254740993", "9007199254740992 ?", ""},
		{trueColour(t, red, white), "#ff0000", "? #ffffff", ""},
		{trueColour(t, red, white), "255", "#ff0000 ?", ""},
		{paletted(t, red, white), "#ff0000", "? 1", ""},
	} {
		o, heard := listen(mapfile.Options{NoData: c.value})
		m, err := mapfile.Read(pipe(c.content), "map", o)
		check(t, err)
		equal(t, draw(m), c.want)
		equal(t, strings.Contains(heard.String(), c.said), true)
	}
	_, err := mapfile.Read(pipe("1,2\n3,4\n"), "map", mapfile.Options{NoData: "x"})
	wantError(t, err, "holds numbers (Options.NoData)")
}

func converted[T, S grid.Number](t *testing.T, cells ...S) string {
	g, err := mapfile.ToGrid[T](rowOf(t, cells...))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(g.Cells)
}

func TestToGrid(t *testing.T) {
	cells := []int16{1, 2}
	g, err := mapfile.ToGrid[int16](rowOf(t, cells...))
	check(t, err)
	equal(t, &g.Cells[0], &cells[0])
	equal(t, converted[int](t, 1.0, -2), "[1 -2]")
	equal(t, converted[float32](t, 0.5, math.NaN(), math.Inf(1)), "[0.5 NaN +Inf]")
	equal(t, converted[uint64, int64](t, math.MaxInt64), "[9223372036854775807]")
	equal(t, converted[uint8](t, 1, -1), "uint8 cannot hold the -1 of cell 1,0")
	for _, got := range []string{
		converted[int32](t, 0.5), converted[int32](t, math.NaN()), converted[float32](t, 0.1), converted[int64](t, 0x1p63),
		converted[float64, int64](t, 1<<53+1), converted[float64, int64](t, math.MaxInt64), converted[int64, uint64](t, 1<<63),
	} {
		if !strings.Contains(got, "cannot hold") {
			t.Errorf("got %s, want an error", got)
		}
	}
}

func TestBandsAreCounted(t *testing.T) {
	m := parse(t, "P3 1 1 255 1 2 3 ")
	equal(t, fmt.Sprint(m.Pages(), m.Bands(), parse(t, "1,2\n3,4\n").Bands()), "1 3 1")
}
