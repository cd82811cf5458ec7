package region_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
)

func TestFillHolesEqualsFloodFill(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	var finder region.Finder
	reused := new(grid.Mask)
	for i := range 1200 {
		c := randomTrial(rng)
		if c.values, c.options.Labels = nil, false; i%2 == 0 {
			c.options = region.Options{Conn: c.options.Conn}
		}
		solid := c.mask.Clone()
		solid.Invert()
		got := must(region.FillHoles(solid, c.options))
		if err := finder.FillHoles(t.Context(), reused, solid, c.options); err != nil {
			t.Fatal(err)
		}
		c.options.Enclosed = true
		for _, hole := range c.plainRegions() {
			for _, p := range hole {
				solid.Set(p.X, p.Y, true)
			}
		}
		checkMask(t, got, solid, c)
		checkMask(t, reused, solid, c)
	}
}

// The flood cuts rows into parts, which grow with the width, and goes back and
// forth between them. Noise of this density has an outside that winds far in.
func TestFillHolesOfWideMaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for i := range 60 {
		width, height := 200+rng.IntN(1200), 3+rng.IntN(90)
		if i%6 == 0 {
			width, height = 16000+rng.IntN(20000), 3+rng.IntN(8)
		}
		conn, grain := grid.Conn(rng.IntN(2)), 1+rng.IntN(2)*rng.IntN(100)
		c := trial{mask: grid.NewMask(width, height), options: region.Options{Conn: conn, Enclosed: true}}
		for y := range height {
			for x := 0; x < width; {
				open := rng.IntN(100) < 58-18*int(conn)
				for end := x + 1 + rng.IntN(grain); x < end; x++ {
					// Walls along the top and the bottom make the flood come from the sides.
					c.mask.Set(x, y, open && (i%2 == 0 || y%(height-1) != 0))
				}
			}
		}
		solid := c.mask.Clone()
		solid.Invert()
		got := must(region.FillHoles(solid, region.Options{Conn: conn}))
		for _, hole := range c.plainRegions() {
			for _, p := range hole {
				solid.Set(p.X, p.Y, true)
			}
		}
		checkMask(t, got, solid, c)
	}
}

// One crack zigzags from a side of a solid block to just short of the other, so
// it crosses every word and part at a corner alone.
func TestFillHolesFollowsADiagonalCrack(t *testing.T) {
	for _, width := range []int{256, 300, 700, 1024, 1100} {
		for variant := range 12 {
			solid := grid.NewMask(width, 8)
			solid.Invert()
			for i := range width - 1 {
				x, phase := i, (i+variant/2)%6
				if variant%2 == 1 {
					x = width - 1 - i
				}
				solid.Set(x, 2+min(phase, 6-phase), false)
			}
			all := int64(width * 8)
			eight := must(region.FillHoles(solid, region.Options{Conn: grid.Eight})).Count()
			four := must(region.FillHoles(solid, region.Options{})).Count()
			if eight != solid.Count() || four != all-1 {
				t.Errorf("width %d, variant %d: %d cells with 8 neighbours and %d with 4, want %d and %d", width, variant, eight, four, solid.Count(), all-1)
			}
		}
	}
}
