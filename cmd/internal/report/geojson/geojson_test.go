package geojson

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
)

func labelsOf(drawing string) *grid.Grid[uint32] {
	text := testmaps.Text(drawing)
	labels := grid.New[uint32](text.Width, text.Height)
	for i, digit := range text.Cells {
		labels.Cells[i] = uint32(digit - '0')
	}
	return labels
}

func withID(label uint32) any { return map[string]uint32{"id": label} }

func TestOutlines(t *testing.T) {
	for drawing, want := range map[string]string{
		"11/11":       `"Polygon","coordinates":[[[0,0],[2,0],[2,2],[0,2],[0,0]]]`,
		"111/101/111": `"Polygon","coordinates":[[[0,0],[3,0],[3,3],[0,3],[0,0]],[[2,1],[1,1],[1,2],[2,2],[2,1]]]`,
		"111/101/110": `"Polygon","coordinates":[[[0,0],[3,0],[3,2],[2,2],[2,3],[0,3],[0,0]],[[2,1],[1,1],[1,2],[2,2],[2,1]]]`,
		"10/01":       `"MultiPolygon","coordinates":[[[[0,0],[1,0],[1,1],[0,1],[0,0]]],[[[1,1],[2,1],[2,2],[1,2],[1,1]]]]`,
	} {
		var out strings.Builder
		if err := WriteRegions(&out, Place{}, labelsOf(drawing), nil, withID); err != nil {
			t.Fatal(err)
		}
		want = `{"type":"FeatureCollection","features":[` + "\n" +
			`{"type":"Feature","properties":{"id":1},"geometry":{"type":` + want + "}}\n]}\n"
		if out.String() != want {
			t.Errorf("%s: got\n%swant\n%s", drawing, &out, want)
		}
	}
}

type ring [][2]float64

// doubleArea is positive if the ring runs anticlockwise.
func (r ring) doubleArea() (sum float64) {
	for i, p := range r[1:] {
		sum += r[i][0]*p[1] - p[0]*r[i][1]
	}
	return sum
}

func (r ring) holds(x, y float64) (inside bool) {
	for i, b := range r[1:] {
		if a := r[i]; a[1] > y != (b[1] > y) && x < a[0]+(y-a[1])/(b[1]-a[1])*(b[0]-a[0]) {
			inside = !inside
		}
	}
	return inside
}

// parse returns the labels in their order, and the polygons of each.
func parse(t *testing.T, text []byte) (order []uint32, polygons map[uint32][][]ring) {
	var file struct {
		Features []struct {
			Properties struct{ ID uint32 }
			Geometry   struct {
				Type        string
				Coordinates json.RawMessage
			}
		}
	}
	if err := json.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	polygons = map[uint32][][]ring{}
	for _, f := range file.Features {
		list := string(f.Geometry.Coordinates)
		if f.Geometry.Type == "Polygon" {
			list = "[" + list + "]"
		}
		var parts [][]ring
		if err := json.Unmarshal([]byte(list), &parts); err != nil {
			t.Fatal(err)
		}
		order, polygons[f.Properties.ID] = append(order, f.Properties.ID), parts
	}
	return order, polygons
}

func checkRing(t *testing.T, r ring, outer bool) {
	t.Helper()
	n := len(r) - 1
	if n < 4 || r[0] != r[n] || r.doubleArea() > 0 != outer {
		t.Fatalf("the ring %v (outer: %t) is open or runs the wrong way", r, outer)
	}
	for i, p := range r[:n] {
		if slices.Contains(r[:i], p) {
			t.Fatalf("the ring %v touches itself", r)
		}
		if math.Abs(ring{p, r[(i+1)%n], r[(i+2)%n], p}.doubleArea()) < 1e-6 {
			t.Fatalf("the ring %v goes straight on after %v", r, p)
		}
	}
}

// erase clears the cells that are joined to x, y by their sides.
func erase(m *grid.Mask, x, y int) {
	if m.At(x, y) {
		m.Set(x, y, false)
		erase(m, x-1, y)
		erase(m, x+1, y)
		erase(m, x, y-1)
		erase(m, x, y+1)
	}
}

func TestPolygonsGiveTheLabelsBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	transforms := [][6]float64{{0, 1, 0, 0, 0, 1}, {500, 30, 0, 900, 0, -20}, {1, 0.04, 0.03, 2, 0.03, -0.04}, {0, 0, -2, 0, 1, 0}}
	for trial := range 600 {
		labels, density := grid.New[uint32](1+rng.IntN(14), 1+rng.IntN(14)), rng.Float64()
		for i := range labels.Cells {
			if labels.Cells[i] = math.MaxUint32; rng.Float64() > density {
				labels.Cells[i] = rng.Uint32N(uint32(1 + trial%3))
			}
		}
		tr := transforms[trial%len(transforms)]
		var out bytes.Buffer
		if err := WriteRegions(&out, Place{Transform: tr}, labels, nil, withID); err != nil {
			t.Fatal(err)
		}
		order, polygons := parse(t, out.Bytes())
		if !slices.IsSorted(order) || len(order) != len(polygons) {
			t.Fatalf("the features come in the order %v", order)
		}
		again := grid.New[uint32](labels.Width, labels.Height)
		for label, parts := range polygons {
			for _, rings := range parts {
				for i, r := range rings {
					checkRing(t, r, i == 0)
				}
				var last image.Point
				cells := testmaps.MaskOf(labels.Width, labels.Height, func(x, y int) bool {
					cx, cy := float64(x)+0.5, float64(y)+0.5
					holds := func(r ring) bool { return r.holds(tr[0]+cx*tr[1]+cy*tr[2], tr[3]+cx*tr[4]+cy*tr[5]) }
					if !holds(rings[0]) || slices.ContainsFunc(rings[1:], holds) {
						return false
					}
					if again.At(x, y) != 0 {
						t.Fatalf("trial %d: two polygons hold %d,%d", trial, x, y)
					}
					again.Set(x, y, label)
					last = image.Pt(x, y)
					return true
				})
				if erase(cells, last.X, last.Y); cells.Count() != 0 {
					t.Fatalf("trial %d: the inside of %v is not connected", trial, rings)
				}
			}
		}
		if !slices.Equal(again.Cells, labels.Cells) {
			t.Fatalf("trial %d: got %v, want %v", trial, again.Cells, labels.Cells)
		}
	}
}

func TestRoutes(t *testing.T) {
	var out strings.Builder
	err := WriteRoutes(&out, Place{Transform: [6]float64{0, 0.1, 0, 20, 0, -2}, EPSG: 32633}, slices.Values([]Route{
		{[]image.Point{{0, 0}, {1, 0}, {1, 0}, {2, 0}, {3, 1}, {4, 2}, {3, 1}}, map[string]string{"by": "\"\n"}},
		{Cells: []image.Point{{1, 1}}},
		{},
	}))
	want := `{"type":"FeatureCollection","crs":{"type":"name","properties":{"name":"urn:ogc:def:crs:EPSG::32633"}},"features":[
{"type":"Feature","properties":{"by":"\"\n"},"geometry":{"type":"LineString","coordinates":[[0.05,19],[0.25,19],[0.45,15],[0.35,17]]}},
{"type":"Feature","properties":{},"geometry":{"type":"Point","coordinates":[0.15,17]}},
{"type":"Feature","properties":{},"geometry":null}
]}
`
	if err != nil || out.String() != want {
		t.Errorf("got %v and\n%swant\n%s", err, &out, want)
	}
}

func TestNoRegions(t *testing.T) {
	for _, labels := range []*grid.Grid[uint32]{grid.New[uint32](0, 4), grid.New[uint32](4, 0), labelsOf("00")} {
		var out bytes.Buffer
		if err := WriteRegions(&out, Place{EPSG: 4326}, labels, nil, nil); err != nil {
			t.Fatal(err)
		}
		if order, _ := parse(t, out.Bytes()); order != nil || !strings.Contains(out.String(), "CRS84") {
			t.Errorf("got %s", &out)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space") }

func TestErrors(t *testing.T) {
	one := labelsOf("1")
	for name, err := range map[string]error{
		"nil labels":     WriteRegions(io.Discard, Place{}, nil, nil, nil),
		"flat transform": WriteRegions(io.Discard, Place{Transform: [6]float64{0, 1, 0, 0, 0, 0}}, one, nil, nil),
		"NaN origin":     WriteRoutes(io.Discard, Place{Transform: [6]float64{math.NaN(), 1, 0, 0, 0, 1}}, nil),
		"NaN property":   WriteRegions(io.Discard, Place{}, one, nil, func(uint32) any { return map[string]float64{"mean": math.NaN()} }),
		"full disk":      WriteRegions(fullDisk{}, Place{}, one, nil, nil),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func BenchmarkWriteRegions(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	labels := grid.New[uint32](2048, 2048)
	for i := range labels.Cells {
		labels.Cells[i] = rng.Uint32N(3)
	}
	for b.Loop() {
		if err := WriteRegions(io.Discard, Place{}, labels, nil, nil); err != nil {
			b.Fatal(err)
		}
	}
}
