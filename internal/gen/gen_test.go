package gen

import (
	"bytes"
	"hash/crc32"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
)

func mustMake(t testing.TB, k Kind, o Options) *grid.Grid[uint8] {
	t.Helper()
	g, err := k.Make(o)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// A seed names a map for good: people quote seeds, and the benchmark relies on them.
func TestMapsNeverChange(t *testing.T) {
	want := map[string]uint32{
		"noise":     0x9a53665d,
		"blobs":     0xc7b074c4,
		"caves":     0x7047b673,
		"maze":      0x44b7e6b4,
		"rings":     0x86483ca9,
		"terrain":   0xee97eca7,
		"landcover": 0x6fa716cc,
		"open":      0xd8b168e1,
		"scattered": 0x1ff425d8,
	}
	for _, k := range Kinds() {
		if got := crc32.ChecksumIEEE(mustMake(t, k, Options{Width: 301, Height: 200, Seed: 7}).Cells); got != want[k.Name] {
			t.Errorf("%q: %#08x, want %#08x", k.Name, got, want[k.Name])
		}
	}
}

func TestSeedsDiffer(t *testing.T) {
	for _, k := range []Kind{Noise, Blobs, Caves, Maze, Terrain, LandCover, Scattered} {
		a, b := mustMake(t, k, Options{Width: 99, Height: 99}), mustMake(t, k, Options{Width: 99, Height: 99, Seed: 1})
		if bytes.Equal(a.Cells, b.Cells) {
			t.Errorf("%s ignores its seed", k.Name)
		}
	}
}

func TestAnySizeAndGrain(t *testing.T) {
	for _, k := range Kinds() {
		for _, size := range []image.Point{{0, 0}, {0, 3}, {3, 0}, {1, 1}, {2, 9}, {9, 1}, {3, 3}, {4, 4}, {31, 18}} {
			for _, grain := range []int{1, 3, maxGrain} {
				g := mustMake(t, k, Options{Width: size.X, Height: size.Y, Grain: grain})
				if len(g.Cells) != size.X*size.Y || slices.ContainsFunc(g.Cells, func(v uint8) bool { return v > k.Max || v == 0 && k.Max > 1 }) {
					t.Errorf("%s, %v, grain %d: %v", k.Name, size, grain, g.Cells)
				}
			}
		}
	}
}

func TestBandsEqualTheWhole(t *testing.T) {
	for _, k := range Kinds() {
		o := Options{Width: 70, Height: 45, Seed: 3, Grain: 4}
		bands, err := k.Bands(o)
		if (err == nil) != k.Banded() {
			t.Fatalf("%s: %v", k.Name, err)
		} else if err != nil {
			continue
		}
		whole := mustMake(t, k, o)
		band := &grid.Grid[uint8]{Cells: make([]uint8, 80*5), Width: 70, Height: 5, Stride: 80}
		for y0 := 40; y0 >= 0; y0 -= 5 {
			if err := bands.Fill(band, y0); err != nil {
				t.Fatal(err)
			}
			for y := range band.Height {
				if !bytes.Equal(band.Row(y), whole.Row(y0+y)) {
					t.Fatalf("%s: row %d differs", k.Name, y0+y)
				}
			}
		}
		if bands.Fill(band, 41) == nil {
			t.Errorf("%s: a band past the end was filled", k.Name)
		}
	}
}

func TestDensity(t *testing.T) {
	for _, c := range []struct {
		kind        Kind
		asked, want float64
	}{{Noise, 0, 0.5}, {Noise, 0.1, 0.1}, {Noise, 1, 1}, {Scattered, 0, 0.8}, {Blobs, 0, 0.5}, {Blobs, 0.2, 0.2}} {
		g := mustMake(t, c.kind, Options{Width: 1200, Height: 1000, Grain: 8, Density: c.asked})
		if got := float64(bytes.Count(g.Cells, []byte{1})) / float64(len(g.Cells)); math.Abs(got-c.want) > 0.03 {
			t.Errorf("%s: density %v, want %v", c.kind.Name, got, c.want)
		}
	}
}

// largestPiece counts the cells of the largest connected piece of 1s, and erases g.
func largestPiece(g *grid.Grid[uint8]) (largest int) {
	for i := range g.Cells {
		size := 0
		for stack := []image.Point{{i % g.Width, i / g.Width}}; len(stack) > 0; {
			p := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if p.In(image.Rect(0, 0, g.Width, g.Height)) && g.At(p.X, p.Y) == 1 {
				g.Set(p.X, p.Y, 0)
				size++
				stack = append(stack, image.Pt(p.X+1, p.Y), image.Pt(p.X-1, p.Y), image.Pt(p.X, p.Y+1), image.Pt(p.X, p.Y-1))
			}
		}
		largest = max(largest, size)
	}
	return largest
}

func TestMazeIsATree(t *testing.T) {
	for _, size := range []image.Point{{3, 3}, {4, 4}, {41, 20}, {30, 31}} {
		g := mustMake(t, Maze, Options{Width: size.X, Height: size.Y})
		m, links := grid.NonZero(g), 0
		for i, v := range g.Cells {
			x, y := i%g.Width, i/g.Width
			links += int(v * (bit(m.At(x+1, y)) + bit(m.At(x, y+1))))
		}
		if cells := int(m.Count()); links != cells-1 || largestPiece(g) != cells {
			t.Errorf("not a tree: %s", testmaps.Drawing(m))
		}
	}
}

func TestCavesAreMostlyJoined(t *testing.T) {
	g := mustMake(t, Caves, Options{Width: 400, Height: 400})
	if cells, joined := bytes.Count(g.Cells, []byte{1}), largestPiece(g); joined < cells*95/100 {
		t.Errorf("%d of %d open cells are joined", joined, cells)
	}
}

func TestRings(t *testing.T) {
	got := testmaps.Drawing(grid.NonZero(mustMake(t, Rings, Options{Width: 6, Height: 5})))
	if want := "111111/100001/101101/100001/111111"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadOptions(t *testing.T) {
	for _, o := range []Options{{Width: -1}, {Grain: -1}, {Density: 1.5}, {Density: math.NaN()}, {Width: 2e9, Height: 2e9}} {
		if _, err := Noise.Make(o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
	if _, err := Lookup("moon"); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func BenchmarkMake(b *testing.B) {
	for _, k := range Kinds() {
		b.Run(k.Name, func(b *testing.B) {
			for b.Loop() {
				mustMake(b, k, Options{Width: 2048, Height: 2048})
			}
		})
	}
}
