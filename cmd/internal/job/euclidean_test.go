package job

import (
	"errors"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

func euclideanOn(t *testing.T, text string, req DistanceRequest, keepValues bool, from ...string) (*Distances, error) {
	req.Map, req.From, req.KeepValues = Input{Name: "map"}, Places{Texts: from}, keepValues
	return Euclidean(t.Context(), &memoryHost{files: map[string]string{"map": text}}, req)
}

func TestEuclideanPassesThroughWalls(t *testing.T) {
	res, err := euclideanOn(t, "##...\n##...\n.....\n....#\n", DistanceRequest{}, false, "0,0")
	if err != nil || res.At(4, 3) != 5 || res.Max != 5 || [2]int(res.Farthest) != [2]int{4, 3} || res.Reached != 20 || res.OpenCells != 20 {
		t.Errorf("got %+v (%v)", res, err)
	}
}

func TestEuclideanInTheWorld(t *testing.T) {
	const text = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ndx 2\ndy 3\n1 0 0\n0 0 0\n"
	res, err := euclideanOn(t, text, DistanceRequest{Request: Request{World: true}}, false, "=1")
	if err != nil || res.Max != 5 || res.InWorld.Reached != 36 || [2]float64(res.InWorld.Farthest) != [2]float64{5, 1.5} {
		t.Errorf("got %+v (%v)", res, err)
	}
}

func TestEuclideanNearest(t *testing.T) {
	for _, c := range []struct {
		text, from string
		max        *float64
		keepValues bool
		want       string
	}{
		{"7 7 4 4 0 0 0", ">0", nil, true, "7 7 4 4 4 4 4"},
		{"7 7 4 4 0 0 0", ">0", nil, false, "1 1 1 1 1 1 1"},
		{"7 7 4 4 0 0 0", ">0", new(2.0), true, "7 7 4 4 4 4 0"},
		{"0 0 0 0 0", "4,0 0,0 4,0", nil, false, "2 2 1 1 1"},
		{"-2.5 1 1 NaN 1", "<0", new(1.0), true, "-2.5 -2.5 0 NaN 0"},
		{"a#.#b....", "ab", new(2.0), true, "aaabbbb.."},
	} {
		res, err := euclideanOn(t, c.text+"\n", DistanceRequest{Nearest: true, Max: c.max}, c.keepValues, strings.Fields(c.from)...)
		if err != nil {
			t.Fatalf("%s: %v", c.text, err)
		}
		offer := res.NearestRaster
		if c.keepValues {
			offer = res.NearestValuesRaster
		}
		if got, err := asText(offer); err != nil || strings.TrimSpace(got) != c.want {
			t.Errorf("%s from %s: got %q (%v), want %q", c.text, c.from, got, err, c.want)
		}
	}
}

func asText(offer func() (Raster, error)) (string, error) {
	var text strings.Builder
	raster, err := offer()
	if err != nil {
		return "", err
	}
	if raster.Source != nil {
		err = mapfile.Write(&text, "text", raster.Source, mapfile.Options{})
		return text.String(), err
	}
	w, err := mapfile.NewWriter(&text, "text", raster.Header, raster.Values, mapfile.Options{})
	if err == nil {
		err = errors.Join(raster.Bands(w.Write), w.Commit())
	}
	return text.String(), err
}

func TestEuclideanRefusals(t *testing.T) {
	for want, req := range map[string]DistanceRequest{
		"--wall":                 {Request: Request{Select: Choice{Wall: new("0")}}},
		"what it costs":          {Moving: Moving{CostValues: true}},
		"--geodesic":             {Request: Request{Geodesic: true}},
		grid.ErrTooLarge.Error(): {Request: Request{Limits: Limits{MaxMemory: 50}}},
	} {
		if _, err := euclideanOn(t, "1 0\n", req, false, "0,0"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
