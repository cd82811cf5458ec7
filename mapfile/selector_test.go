package mapfile_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile"
)

func pngOf(t testing.TB, picture image.Image) string {
	var file bytes.Buffer
	check(t, png.Encode(&file, picture))
	return file.String()
}

var (
	white, black = color.NRGBA{255, 255, 255, 255}, color.NRGBA{0, 0, 0, 255}
	red, green   = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}
	transparent  = color.NRGBA{}
)

// paletted returns a PNG of one row, with an index for each colour.
func paletted(t testing.TB, colours ...color.Color) string {
	picture := image.NewPaletted(image.Rect(0, 0, len(colours), 1), colours)
	for x := range colours {
		picture.Pix[x] = uint8(x)
	}
	return pngOf(t, picture)
}

func trueColour(t testing.TB, colours ...color.Color) string {
	picture := image.NewNRGBA(image.Rect(0, 0, len(colours), 1))
	for x, c := range colours {
		picture.Set(x, 0, c)
	}
	return pngOf(t, picture)
}

func selected(t *testing.T, m *mapfile.Map, selector string) string {
	t.Helper()
	s, err := mapfile.ParseSelector(m, selector)
	if err != nil {
		return "!" + err.Error()
	}
	return testmaps.Drawing(maskOf(t, s, m))
}

func TestSelectors(t *testing.T) {
	colours := []color.Color{white, red, green, black, transparent, color.NRGBA{255, 0, 0, 9}}
	looks := map[string]string{"#ff0000": "010001", "#F00,#000": "010101", "dark": "010101", "light": "101000", "nodata": "000010", ">otsu": "101000", "#12": "!not a colour", "red": "!'#ff0000'"}
	for _, c := range []struct {
		m    *mapfile.Map
		want map[string]string
	}{
		{parse(t, "#.ov,= ⬛️#"), map[string]string{"#": "100000001", ".ov": "011100000", ",": "000010000", " ": "000000100", "⬛": "000000010", "x": "000000000", "": "!empty"}},
		{parse(t, "W,DOOR,,NA,2,10,W"), map[string]string{"W,DOOR": "1100001", "D": "0000000", "blank": "0010000", " ": "0010000", "nodata": "0001000", "=2": "0000100", ">2": "0000010"}},
		{parse(t, "0 1 41 42 43 90 NaN -2.5"), map[string]string{
			"1": "01000000", "41..43,90": "00111100", "=41,42": "00110000", "!=0": "01111101", "nodata,0": "10000010", ">42": "00001100", ">= 42": "00011100",
			"<0": "00000001", "-3..0": "10000001", "<=-2.5": "00000001", "1,": "!missing", "5..1": "!backwards", "1..": "!two numbers", "=>1": "!no comparison", "#": "!holds numbers", "dark": "!floats",
		}},
		{parse(t, "ncols 3\nnrows 1\nNODATA_value -9999\n-1 -9999 5"), map[string]string{"<0": "100", "-9999": "010", "nodata": "010", "!=5": "100", ">-1.5": "101", "1e99": "000", "<1e99": "101"}},
		{rowOf[float32](t, 0.1, 0.2, float32(math.Inf(1)), float32(math.Copysign(0, -1))), map[string]string{"0.1": "1000", ">0.1": "0110", "inf": "0010", "0": "0001", "<0": "0000", ">1e99": "0010"}},
		{rowOf[uint64](t, 1<<63, 1<<63+1, math.MaxUint64), map[string]string{"9223372036854775809": "010", ">9223372036854775808": "011", "18446744073709551616": "000"}},
		{rowOf[int32](t, 10, 11, 12, 90000, 90001), map[string]string{">otsu": "00011", "<=otsu": "11100"}},
		{rowOf(t, 0.1, 0.2, math.NaN(), 0.8, 0.9, math.Inf(1)), map[string]string{"otsu": "000111"}},
		{parse(t, "P2 4 1 1000 0 499 500 1000 "), map[string]string{"dark": "1100", "light": "0011", "#ffffff": "0001", "#ff0000": "0000"}},
		{parse(t, paletted(t, colours...)), looks},
		{parse(t, paletted(t, colours...)), map[string]string{"1..4": "011100"}},
		{parse(t, trueColour(t, colours...)), looks},
		{parse(t, trueColour(t, colours...)), map[string]string{"76": "010001", "0": "000100"}},
	} {
		for selector, want := range c.want {
			got := selected(t, c.m, selector)
			if got != want && !(want[0] == '!' && got[0] == '!' && strings.Contains(got, want[1:])) {
				t.Errorf("%q of %s: got %s, want %s", selector, draw(c.m), got, want)
			}
		}
	}
}

func TestDefaults(t *testing.T) {
	for content, want := range map[string]string{
		"#.o":         "all but '#' 011, '#' 100, 011, 000",
		"#,3,NA,door": "all but '#' 0101, '#' 1000, 0101, 0100",
		"0 3 NaN":     "non-zero 010, all but non-zero 100, 100, 110",
		"type octile\nheight 1\nwidth 7\nmap\n.G@OTSW": "'.GS' 1100010, all but '.GS' 0011101, 1100010, 0000000",
		trueColour(t, black, red, transparent):         "non-zero 010, all but non-zero 100, 100, 110",
	} {
		m := parse(t, content)
		show := func(s *mapfile.Selector) string { return testmaps.Drawing(maskOf(t, s, m)) }
		s := m.DefaultSelector()
		equal(t, fmt.Sprintf("%s %s, %s %s, %s, %s", s, show(s), s.Complement(), show(s.Complement()), show(m.DefaultHoles()), show(m.DefaultCosts())), want)
	}
}

func TestSelectorOfAnotherMapIsRefused(t *testing.T) {
	_, err := parse(t, "#.").DefaultSelector().Mask(nil, parse(t, ".#"))
	wantError(t, err, "another kind of map")
}

// compareWithPlainTests checks random selectors against comparisons made cell by cell.
func compareWithPlainTests[T grid.Number](t *testing.T, values ...T) {
	rng := rand.New(rand.NewPCG(5, uint64(len(values))))
	for i := range 24 {
		values = append(values, T(3*i))
	}
	numbers := slices.DeleteFunc(slices.Clone(values), func(v T) bool { return v != v })
	spell := func(v T) string { return strings.TrimPrefix(fmt.Sprint(v), "+") }
	for range 40 {
		g := grid.New[T](pick(rng, 1, 63, 64, 65, 200, 4200), 2)
		for i := range g.Cells {
			g.Cells[i] = pick(rng, values...)
		}
		m, err := mapfile.FromGrid(g, nil)
		check(t, err)
		check(t, m.SetNoData(9))
		var terms []string
		var tests []func(T) bool
		for range pick(rng, 1, 2, 3, 20) {
			a, b := pick(rng, numbers...), pick(rng, numbers...)
			operator := pick(rng, "", "", "", "", "", "<", "<=", ">", ">=", "!=", "..")
			if operator == ".." {
				terms = append(terms, spell(min(a, b))+".."+spell(max(a, b)))
			} else {
				terms = append(terms, operator+spell(a))
			}
			tests = append(tests, func(v T) bool {
				return (v != 9 || operator == "") && v == v &&
					map[string]bool{"": v == a, "<": v < a, "<=": v <= a, ">": v > a, ">=": v >= a, "!=": v != a, "..": min(a, b) <= v && v <= max(a, b)}[operator]
			})
		}
		picked := map[T]bool{}
		for _, v := range values {
			picked[v] = slices.ContainsFunc(tests, func(test func(T) bool) bool { return test(v) })
		}
		s, err := mapfile.ParseSelector(m, strings.Join(terms, ","))
		check(t, err)
		want := testmaps.MaskOf(g.Width, g.Height, func(x, y int) bool { return picked[g.At(x, y)] })
		rest := testmaps.MaskOf(g.Width, g.Height, func(x, y int) bool { v := g.At(x, y); return !picked[v] && v == v && v != 9 })
		for s, want := range map[*mapfile.Selector]*grid.Mask{s: want, s.Complement(): rest} {
			if got := maskOf(t, s, m); testmaps.Drawing(got) != testmaps.Drawing(want) || got.Count() != want.Count() {
				t.Fatalf("%s on %s picks the wrong cells", s, m.Type())
			}
		}
	}
}

func TestSelectorsAgreeWithPlainTests(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		compareWithPlainTests[uint8](t, 127, 128, 255)
		compareWithPlainTests[int8](t, -128, -1, 127)
		compareWithPlainTests[uint16](t, 255, 256, 32767, 32768, 65535)
		compareWithPlainTests[int16](t, -32768, -1, 32767)
		compareWithPlainTests[uint32](t, 1<<31-1, 1<<31, math.MaxUint32)
		compareWithPlainTests[int32](t, math.MinInt32, -1, math.MaxInt32)
		compareWithPlainTests[uint64](t, 1<<53, 1<<53+1, 1<<63, math.MaxUint64)
		compareWithPlainTests[int64](t, math.MinInt64, math.MinInt64+1, -1, math.MaxInt64)
		nan, inf := math.NaN(), math.Inf(1)
		compareWithPlainTests(t, float32(nan), float32(-nan), float32(inf), float32(-inf), -0.1, 0.1, 1e-45, math.MaxFloat32)
		compareWithPlainTests(t, nan, -nan, inf, -inf, math.Copysign(0, -1), -0.1, 0.1, 5e-324, -math.MaxFloat64)
	})
}

func TestLargeMapIsSelectedInParallel(t *testing.T) {
	g := grid.New[uint8](1501, 1500)
	for i := range g.Cells {
		g.Cells[i] = uint8(i * i >> 7)
	}
	m, err := mapfile.FromGrid(g, nil)
	check(t, err)
	got := maskOf(t, m.DefaultSelector(), m)
	equal(t, got.Count(), grid.NonZero(g).Count())
	check(t, got.AndNot(grid.NonZero(g)))
	equal(t, got.Count(), 0)
}

func TestSummary(t *testing.T) {
	many := make([]float64, 1<<16+1)
	for i := range many {
		many[i] = float64(i) / 2
	}
	for m, want := range map[*mapfile.Map]string{
		parse(t, "o#.#"):       "'#', '.' and o: 4 0 [{'#' 2} {'.' 1} {o 1}]",
		parse(t, "5 -1 NaN 5"): "-1, 5 and nodata: 3 1 [{-1 1} {5 2}]",
		parse(t, "7,7"):        "only 7: 2 0 [{7 2}]",
		parse(t, "NaN,NaN"):    "only nodata: 0 2 []",
		rowOf[int8](t, 3, -3):  "-3 and 3: 2 0 [{-3 1} {3 1}]",
		rowOf(t, many...):      "values from 0 to 32768: 65537 0 []",
		parse(t, trueColour(t, red, red, white, transparent)): "'#ff0000', '#ffffff' and nodata: 3 1 [{'#ff0000' 2} {'#ffffff' 1}]",
	} {
		s, err := mapfile.Summarize(m)
		check(t, err)
		equal(t, fmt.Sprintf("%s: %d %d %v", s, s.WithData, s.Missing, s.Counts), want)
	}
}

func TestFill(t *testing.T) {
	for _, c := range []struct{ content, with, want string }{
		{"..o\n", "", ".#o\n"},
		{"..o\n", "█", ".█o\n"},
		{"..o\n", "ab", "!one character"},
		{"000\n", "", "010\n"},
		{"107\n", "", "177\n"},
		{"107\n", "#", "1#7\n"},
		{"107\n", "12", "1 12 7\n"},
		{"   S;   N;   S\n", "W", "   S;   W;   S\n"},
		{"a, b, c\n", "x,y", "a, \"x,y\", c\n"},
		{"1;0;2,5\n", "", "1;2,5;2,5\n"},
		{"1,0,2\n", "-300", "1,-300,2\n"},
		{"1,0,2\n", "0.5", "1,0.5,2\n"},
		{"1,0,2\n", "x", "!holds numbers"},
		{"1,0,2\n", "nodata", "!no no-data value"},
		{`[["X","O","X"]]`, "X", `[["X","X","X"]]` + "\n"},
		{"type octile\nheight 1\nwidth 3\nmap\nT..", "", "type octile\nheight 1\nwidth 3\nmap\nT@.\n"},
		{"P2 3 1 255 9 0 4 ", "", "9 9 4\n"},
		{"P2 3 1 255 9 0 4 ", "light", "9 255 4\n"},
		{"P2 3 1 255 9 0 4 ", "256", "!from 0 to 255"},
		{"P2 3 1 255 9 0 4 ", "#ff0000", "!only greys"},
		{paletted(t, red, black, white), "#00ff00", "0 3 2\n"},
		{trueColour(t, red, black, green), "", "76 150 150\n"},
		{trueColour(t, red, black, green), "nodata", "76 NaN 150\n"},
	} {
		m := parse(t, c.content)
		fill, err := mapfile.NewFill(m, c.with)
		if c.want[0] == '!' {
			wantError(t, err, c.want[1:])
			continue
		}
		check(t, err)
		check(t, fill.Apply(m, testmaps.Mask("010", "1")))
		equal(t, printed(t, "", m), c.want)
		equal(t, m.At(1, 0), fill.Value())
	}
}
