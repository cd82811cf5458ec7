package grid_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
)

func TestValidate(t *testing.T) {
	cells := make([]uint8, 10)
	for name, c := range map[string]struct {
		g  *grid.Grid[uint8]
		ok bool
	}{
		"nil":             {nil, false},
		"zero":            {&grid.Grid[uint8]{}, true},
		"no columns":      {grid.New[uint8](0, 4), true},
		"negative":        {grid.New[uint8](-1, 4), false},
		"beyond memory":   {grid.New[uint8](math.MaxInt/2, 4), false},
		"short last row":  {&grid.Grid[uint8]{Cells: cells, Width: 2, Height: 3, Stride: 4}, true},
		"one cell short":  {&grid.Grid[uint8]{Cells: cells, Width: 3, Height: 3, Stride: 4}, false},
		"stride left out": {&grid.Grid[uint8]{Cells: cells, Width: 2, Height: 2}, false},
		"stride overflow": {&grid.Grid[uint8]{Cells: cells, Width: 2, Height: 5, Stride: math.MaxInt/2 + 1}, false},
	} {
		if err := c.g.Validate(); (err == nil) != c.ok {
			t.Errorf("%s: Validate returned %v", name, err)
		}
		if m := grid.NonZero(c.g); (m != nil) != c.ok {
			t.Errorf("%s: NonZero returned %v", name, m)
		}
	}
}

func TestPackingAndPaintingKeepEveryCell(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		var m grid.Mask
		for _, size := range [][3]int{{1, 1, 0}, {63, 3, 1}, {2048, 1100, 0}, {64, 3, 0}, {64, 3, 5}, {2001, 1100, 3}, {129, 2, 0}} {
			w, h, stride := size[0], size[1], size[0]+size[2]
			src := &grid.Grid[uint8]{Cells: make([]uint8, stride*h), Width: w, Height: h, Stride: stride}
			for i := range src.Cells {
				src.Cells[i] = uint8(rng.IntN(2) * rng.IntN(256))
			}
			dst := grid.New[uint8](w, h)
			if err := m.SetNonZero(src); err != nil {
				t.Fatal(err)
			}
			if err := m.Paint(dst); err != nil {
				t.Fatal(err)
			}
			var count int64
			for y := range h {
				for x := range w {
					want := min(src.At(x, y), 1)
					count += int64(want)
					if m.At(x, y) != (want == 1) || dst.At(x, y) != want {
						t.Fatalf("%v: cell %d,%d is wrong", size, x, y)
					}
				}
			}
			if m.Count() != count {
				t.Fatalf("%v: Count is %d, want %d", size, m.Count(), count)
			}
		}
	})
}

func TestSetNonZeroAllocatesNothingOnceWarm(t *testing.T) {
	g := grid.New[uint8](2048, 2048)
	m := grid.NonZero(g)
	if n := testing.AllocsPerRun(5, func() { _ = m.SetNonZero(g) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestResetClearsAndReuses(t *testing.T) {
	m := grid.NewMask(130, 3)
	m.Invert()
	if n := testing.AllocsPerRun(1, func() { _ = m.Reset(3, 9) }); n != 0 || m.Width() != 3 || m.Height() != 9 || m.Count() != 0 {
		t.Errorf("%d×%d with %d cells set, after %v allocations", m.Width(), m.Height(), m.Count(), n)
	}
	if m.Reset(-1, 1) == nil || m.Reset(1, -1) == nil || (*grid.Mask)(nil).Reset(1, 1) == nil {
		t.Error("a negative size or a nil mask was accepted")
	}
}

func TestSetOperations(t *testing.T) {
	other := testmaps.Mask("10/10", "1")
	for want, change := range map[string]func(*grid.Mask) error{
		"10/00": func(m *grid.Mask) error { return m.And(other) },
		"01/00": func(m *grid.Mask) error { return m.AndNot(other) },
		"11/10": func(m *grid.Mask) error { return m.Or(other) },
	} {
		m := testmaps.Mask("11/00", "1")
		if err := change(m); err != nil || testmaps.Drawing(m) != want {
			t.Errorf("got %s, %v; want %s", testmaps.Drawing(m), err, want)
		}
		if change(grid.NewMask(2, 3)) == nil || change(nil) == nil {
			t.Errorf("%s: a mask of another size was accepted", want)
		}
	}
	inverse := other.Clone()
	inverse.Invert()
	if testmaps.Drawing(inverse) != "01/01" || inverse.Count() != 2 || testmaps.Drawing(other) != "10/10" {
		t.Errorf("the inverse of %s is %s, with %d cells", testmaps.Drawing(other), testmaps.Drawing(inverse), inverse.Count())
	}
}
