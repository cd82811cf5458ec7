// Package testmaps gives tests their maps: drawn as text, drawn at random, or
// found among the public files.
package testmaps

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
)

// Public returns the path of a public test file, such as "images/rabi.png".
// It skips the test if GRIDFLOOD_TESTDATA is not set.
func Public(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("GRIDFLOOD_TESTDATA")
	if dir == "" {
		t.Skip("set GRIDFLOOD_TESTDATA to the absolute path of the public test files to run this test")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// Text returns the characters of a drawing whose rows are separated by "/".
func Text(drawing string) *grid.Grid[uint8] {
	rows := strings.Split(drawing, "/")
	g := grid.New[uint8](len(rows[0]), len(rows))
	for y, row := range rows {
		copy(g.Row(y), row)
	}
	return g
}

// Mask returns the cells of a drawing, as for Text, that hold one of chars.
func Mask(drawing, chars string) *grid.Mask {
	g := Text(drawing)
	return MaskOf(g.Width, g.Height, func(x, y int) bool { return strings.IndexByte(chars, g.At(x, y)) >= 0 })
}

// MaskOf returns the mask of the cells for which isSet is true.
func MaskOf(width, height int, isSet func(x, y int) bool) *grid.Mask {
	m := grid.NewMask(width, height)
	for y := range height {
		for x := range width {
			m.Set(x, y, isSet(x, y))
		}
	}
	return m
}

// Random returns a mask in which each cell is set with the given probability.
func Random(rng *rand.Rand, width, height int, density float64) *grid.Mask {
	return MaskOf(width, height, func(int, int) bool { return rng.Float64() < density })
}

// Drawing is the inverse of Mask, with 1 for a set cell and 0 for any other.
func Drawing(m *grid.Mask) string {
	var text strings.Builder
	for y := range m.Height() {
		if y > 0 {
			text.WriteByte('/')
		}
		for x := range m.Width() {
			if m.At(x, y) {
				text.WriteByte('1')
			} else {
				text.WriteByte('0')
			}
		}
	}
	return text.String()
}

// OnBothKernels runs test with the kernels that this CPU takes, and again with
// the portable ones if those differ. The test must not be parallel.
func OnBothKernels(t *testing.T, test func(t *testing.T)) {
	t.Run(simd.Name(), test)
	if simd.Name() != "portable" {
		simd.Portably(func() { t.Run(simd.Name(), test) })
	}
}
