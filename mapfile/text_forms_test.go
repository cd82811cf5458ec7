package mapfile_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gridflood/gridflood/mapfile"
)

func pick[T any](rng *rand.Rand, among ...T) T { return among[rng.IntN(len(among))] }

// saveAs spells a table as some program or person might.
func saveAs(rng *rand.Rand, cells [][]string, isDrawing bool) string {
	separator, heading := "", pick(rng, "none", "none", "size", "title")
	if !isDrawing {
		separator = pick(rng, ",", ", ", ";", "\t", " ")
		heading = pick(rng, heading, heading, "pandas", "R", "names")
	}
	quote, decimalComma, pad := !isDrawing && rng.IntN(5) == 0, separator == ";" && rng.IntN(2) == 0, 0
	if !isDrawing && rng.IntN(5) == 0 {
		pad = 7
	}
	var lines []string
	addRow := func(row []string) {
		row = slices.Clone(row)
		for i, cell := range row {
			if decimalComma && cell != "." {
				cell = strings.Replace(cell, ".", ",", 1)
			}
			if quote {
				cell = `"` + cell + `"`
			}
			row[i] = fmt.Sprintf("%*s", pad, cell)
		}
		lines = append(lines, strings.Join(row, separator)+pick(rng, "", "", " "))
	}
	prefix, first := map[string]string{"R": "V", "names": "col"}[heading], map[string]int{"R": 1}[heading]
	var names []string
	for x := range cells[0] {
		names = append(names, prefix+strconv.Itoa(first+x))
	}
	switch heading {
	case "size":
		lines = append(lines, fmt.Sprint(len(cells), len(cells[0])))
	case "title":
		lines = append(lines, pick(rng, "Ground floor, as built", "# made by a script in 2021", "Plan of the yard"), "")
	case "pandas", "R":
		addRow(append([]string{""}, names...))
	case "names":
		addRow(names)
	}
	for y, row := range cells {
		if heading == "pandas" || heading == "R" {
			row = append([]string{strconv.Itoa(first + y)}, row...)
		}
		addRow(row)
	}
	end := pick(rng, "\n", "\r\n", "\r")
	content := pick(rng, "", "", end) + strings.Join(lines, end) + pick(rng, "", end, end+end)
	encoding := pick(rng, unicode.UTF8, unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM))
	content, _ = encoding.NewEncoder().String(content)
	return content
}

// However a map is saved, it reads as itself, or a warning says how to make it.
func TestEveryFormOfAMapReadsAlike(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	alphabets := [][]string{
		{"0", "1"}, {"#", "."}, {"#", ".", "o", "v"}, {"W", "_", "E"}, {"█", "·"},
		{"0", "1", "2", "41", "-7", "255"}, {"0", "2.5", "-0.25", "100"}, {"1", "2", "3", "NaN"}, {"wall", "floor", "door", "#"},
	}
	doubts, failures := 0, 0
	const runs = 2000
	for range runs {
		n := rng.IntN(len(alphabets))
		isDrawing := n < 5 && rng.IntN(3) == 0
		cells := make([][]string, 3+rng.IntN(6))
		width := 3 + rng.IntN(6)
		var rows []string
		for y := range cells {
			for range width {
				cells[y] = append(cells[y], pick(rng, alphabets[n]...))
			}
			rows = append(rows, strings.Join(cells[y], ""))
		}
		content := saveAs(rng, cells, isDrawing)
		o, heard := listen(mapfile.Options{})
		m, err := mapfile.Read(pipe(content), "map", o)
		want := strings.ReplaceAll(strings.Join(rows, "/"), "NaN", "?")
		switch {
		case err != nil:
			t.Errorf("%q: %v", content, err)
			failures++
		case strings.ReplaceAll(draw(m), " ", "") == want && m.Width == width:
		case strings.Contains(heard.String(), "; if it is"):
			doubts++
		default:
			t.Errorf("%q: got %q and the warnings %q", strings.ReplaceAll(content, "\x00", ""), draw(m), heard)
			failures++
		}
		if failures > 20 {
			t.FailNow()
		}
	}
	if doubts > runs/200 {
		t.Errorf("%d of %d maps were left in doubt", doubts, runs)
	}
}

func TestNumbersAreReadAsStrconvReadsThem(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var cells []string
	for range 20000 {
		v := rng.NormFloat64() * pick(rng, 1e-3, 1, 1e4, 1e9, 1e14)
		cells = append(cells, strconv.FormatFloat(v, pick[byte](rng, 'f', 'f', 'e'), rng.IntN(20)-1, 64))
	}
	for range 20000 {
		cells = append(cells, fmt.Sprintf("%0*d", rng.IntN(4), rng.Int64N(1<<rng.IntN(40))))
	}
	got := parse(t, strings.Join(cells, " ")).Float64(nil).Cells
	for i, cell := range cells {
		if want, _ := strconv.ParseFloat(cell, 64); got[i] != want {
			t.Fatalf("%s was read as %v", cell, got[i])
		}
	}
}

func TestLineEndsAcrossBuffers(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
		for _, width := range []int{1, 2, 3, 5, 16383, 40000} {
			height := 3 + 40000/width
			o, heard := listen(mapfile.Options{})
			m, err := mapfile.Read(pipe(strings.Repeat(strings.Repeat("#", width)+end, height)), "map", o)
			check(t, err)
			equal(t, fmt.Sprint(m.Width, m.Height, heard), fmt.Sprint(width, height, " "))
		}
	}
}

func TestWhatComesAfterTheSample(t *testing.T) {
	runs := strings.Repeat("1;2\n", 300)
	for last, want := range map[string]string{"3;4,5": "4.5", "3;70000": "70000", "3;": "NaN", "3;\xe9": "é"} {
		equal(t, parse(t, runs+last).At(1, 300).Text, want)
	}
}

func TestIntegersOfEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for digits := 1; digits < 15; digits++ {
		cells := make([]string, 500)
		for i := range cells {
			cells[i] = strconv.FormatInt(rng.Int64N(1<<rng.IntN(digits*10/3+1)), 10)
		}
		cells[rng.IntN(len(cells))] = "NaN"
		want := strings.Join(cells, " ")
		equal(t, draw(parse(t, strings.Join(cells, ","))), strings.Replace(want, "NaN", "?", 1))
	}
}
