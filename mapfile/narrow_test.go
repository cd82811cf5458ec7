package mapfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

func TestNarrowMapsReadAndSelectAsWideOnesDo(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, width := range []int{1, 3, 8, 63} {
		cells := grid.New[uint16](width, 5000)
		file := fmt.Appendf(nil, "P5 %d %d 999\n", width, cells.Height)
		for i := range cells.Cells {
			cells.Cells[i] = uint16(rng.IntN(1000))
			file = binary.BigEndian.AppendUint16(file, cells.Cells[i])
		}
		m, err := Read(bytes.NewReader(file), "narrow.pgm", Options{})
		if err != nil {
			t.Fatal(err)
		}
		selector, err := ParseSelector(m, ">400")
		if err != nil {
			t.Fatal(err)
		}
		got, err := selector.Mask(nil, m)
		want := grid.Where(cells, func(v uint16) bool { return v > 400 })
		if err != nil || !slices.Equal(slices.Collect(got.Cells()), slices.Collect(want.Cells())) {
			t.Errorf("%d wide: the masks differ, %v", width, err)
		}
	}
}
