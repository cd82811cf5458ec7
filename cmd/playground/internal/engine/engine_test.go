package engine

import (
	"encoding/binary"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/cmd/internal/job"
)

// askAbout has "/" for the end of a row.
func askAbout(t *testing.T, text string, req Request) *Reply {
	t.Chdir(t.TempDir())
	req.Map = "map.txt"
	if err := os.WriteFile(req.Map, []byte(strings.ReplaceAll(text, "/", "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	return Ask(t.Context(), &req, func(string, float64) {})
}

func floats(layer []byte) []float32 {
	list := make([]float32, len(layer)/4)
	_, _ = binary.Decode(layer, binary.NativeEndian, list) // The sizes agree.
	return list
}

func TestLayers(t *testing.T) {
	never := float32(math.Inf(1))
	for _, c := range []struct {
		text          string
		req           Request
		cells         string
		flood, routes []float32
	}{
		{"..#./..#.", Request{Question: "regions"}, "..#...#.", []float32{0, 1, never, 0, 1, 2, never, 1}, nil},
		{".#./#.#/.#.", Request{Question: "fill"}, ".#.#h#.#.", []float32{0, never, 0, never, never, never, 0, never, 0}, nil},
		{".#./#.#/.#.", Request{Question: "fill", Diagonals: true}, ".#.#.#.#.", []float32{0, never, 0, never, 1, never, 0, never, 0}, nil},
		{"###/#P+/###", Request{Question: "breach", From: []string{"P"}, Doors: []job.Door{{Cells: "+"}}},
			"####PD###", []float32{never, never, never, never, 0, 1, never, never, never}, nil},
		{"EP.FP", Request{Question: "escape", From: []string{"P"}, Hazard: []string{"F"}, Exit: []string{"E"}, Pace: 2},
			"EP.FX", []float32{6, 4, 2, 0, 2}, []float32{2, 1, 0, 0, 0, 0, 1}},
		{"S~G#.", Request{Question: "path", From: []string{"S"}, To: []string{"G"}, Prices: []job.Price{{Cells: "~", Cost: 5}}},
			"S.G#.", []float32{0, 3, 6, never, never}, []float32{3, 0, 0, 0, 1, 0, 3, 2, 0, 6}},
		{"S#G", Request{Question: "path", From: []string{"S"}, To: []string{"G"}}, "S#G", []float32{0, never, never}, nil},
		{"2 3/#@*/#.#", Request{Question: "show", Settings: "skip-rows=1", Wall: "@"}, ".#....", nil, nil},
		{"1/3 2/#@*/#.#", Request{Question: "solve"}, "#PF#.#", nil, nil},
	} {
		reply := askAbout(t, c.text, c.req)
		cells, flood, routes := string(reply.Layers["cells"]), floats(reply.Layers["flood"]), floats(reply.Layers["routes"])
		if cells != c.cells || !slices.Equal(flood, c.flood) || !slices.Equal(routes, c.routes) {
			t.Errorf("%s of %s: cells %s, flood %v, routes %v, error %q", c.req.Question, c.text, cells, flood, routes, reply.Error)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		text string
		req  Request
		want string
	}{
		{"..", Request{Question: "sieve"}, `there is no question "sieve"`},
		{"..", Request{Question: "open", Settings: "page=0"}, "page=0: it must be a whole number"},
		{"P4/5000 5000/" + strings.Repeat("U", 5000*5000/8), Request{Question: "open"}, "map.txt: 5000×5000 is too large for a browser"},
		{"2 2/J./F", Request{Question: "solve"}, "as an input of fire: line 3"},
	} {
		if got := askAbout(t, c.text, c.req).Error; !strings.Contains(got, c.want) {
			t.Errorf("%s of %.20s: got %q, want %q", c.req.Question, c.text, got, c.want)
		}
	}
}

func TestCommandIsQuotedForAShell(t *testing.T) {
	req := Request{Question: "breach", Map: "-it's.txt", Settings: " --Page=2,", From: []string{"=3", "$"}, Doors: []job.Door{{Cells: ":"}, {Cells: "#", Cost: new(0.5)}}}
	want := `gridflood breach './-it'\''s.txt' --page 2 --from '=3' --from '$' --door ::1 --door '#:0.5'`
	if got := req.command(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
