package features

import (
	"image"
	"maps"
	"math/rand/v2"
	"testing"
)

func burnt(f *Feature) map[image.Point]bool {
	cells := map[image.Point]bool{}
	Burner{Width: 12, Height: 9, Locate: func(p Point) Point { return p }}.Burn(f, func(p image.Point) { cells[p] = true })
	return cells
}

func randomPoints(rng *rand.Rand, n int) (points []Point) {
	for range n {
		points = append(points, Point{rng.Float64()*20 - 4, rng.Float64()*15 - 3})
	}
	return points
}

func TestPolygonsAgreeWithRayCasting(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		rings, want := [][]Point{randomPoints(rng, 3+rng.IntN(6)), randomPoints(rng, 3)}, map[image.Point]bool{}
		for i := range 12 * 9 {
			x, y, inside := float64(i%12)+0.5, float64(i/12)+0.5, false
			for _, ring := range rings {
				for j, p := range ring {
					if q := ring[(j+1)%len(ring)]; (p[1] > y) != (q[1] > y) && x < p[0]+(y-p[1])/(q[1]-p[1])*(q[0]-p[0]) {
						inside = !inside
					}
				}
			}
			if inside {
				want[image.Pt(i%12, i/12)] = true
			}
		}
		if got := burnt(&Feature{Polygons: [][][]Point{rings}}); len(want) > 0 && !maps.Equal(got, want) {
			t.Fatalf("%v: got %v, want %v", rings, got, want)
		}
	}
}

func TestLinesAgreeWithClippingToEachCell(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 1))
	for range 500 {
		ends, want := randomPoints(rng, 2), map[image.Point]bool{}
		for i := range 12 * 9 {
			from, to := 0.0, 1.0
			for axis, low := range []float64{float64(i % 12), float64(i / 12)} {
				d := ends[1][axis] - ends[0][axis]
				a, b := (low-ends[0][axis])/d, (low+1-ends[0][axis])/d
				from, to = max(from, min(a, b)), min(to, max(a, b))
			}
			if from <= to {
				want[image.Pt(i%12, i/12)] = true
			}
		}
		if got := burnt(&Feature{Lines: [][]Point{ends}}); !maps.Equal(got, want) {
			t.Fatalf("%v: got %v, want %v", ends, got, want)
		}
	}
}

func TestAPolygonWithinACellTakesIt(t *testing.T) {
	got := burnt(&Feature{Polygons: [][][]Point{{{{3.1, 2.1}, {3.2, 2.1}, {3.2, 2.2}}}}})
	if !maps.Equal(got, map[image.Point]bool{{3, 2}: true}) {
		t.Errorf("got %v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"type":"FeatureCollection","crs":{"properties":{"name":"EPSG:4326"}},"features":[null,{"type":"Point","coordinates":[1,2]}]}`)
	f.Add(`{"type":"GeometryCollection","geometries":[{"type":"MultiPolygon","coordinates":[[[[0,0],[1e308,4],[3,-1e308]]],[]]}]}`)
	f.Add(`{"type":"LineString","coordinates":[[1,2],[null,3]]}`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse([]byte(text))
		for i := 0; err == nil && i < len(file.Features); i++ {
			for cell := range burnt(&file.Features[i]) {
				if !cell.In(image.Rect(0, 0, 12, 9)) {
					t.Errorf("%v is off the map", cell)
				}
			}
		}
	})
}
