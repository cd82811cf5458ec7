package judge

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
)

func lookup(t testing.TB, name string) Problem {
	t.Helper()
	p, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// describe parses input, in which "/" ends a line, and returns its error, or
// its layout, maps and warnings.
func describe(p Problem, input string) string {
	in, fault := Parse(p, []byte(strings.ReplaceAll(input, "/", "\n")))
	if fault != nil {
		return "error: " + fault.Error()
	}
	text := in.Problem.Name
	for _, b := range in.Boards {
		text += " " + strings.ReplaceAll(string(Plain.Append(nil, b.Characters())), "\n", "/")
	}
	for _, w := range in.Warnings {
		text += "; " + w.Error()
	}
	return text
}

var parseCases = []struct{ problem, input, want string }{
	{"fire", "1 2/J./", "fire J./"},
	{"fire", "2/1 2/J./1 1/J/", "fire-uva J./ J/"},
	{"fire", "1/2 1/@*/", "fire-bapc @*/"},
	{"FIRE", "1/2 1/@./", "fire-bapc @./"},
	{"3187", "3 3/.#./#k#/.#./", "3187 .#./#k#/.#./"},
	{"sheep", "3 3/.#./#k#/.#./", "sheep .#./#k#/.#./"},
	{"9376", "1/2 2/$$/*#/", "jailbreak $$/*#/"},
	{"130", `[["X","O"],["O","X"]]`, "surrounded XO/OX/"},
	{"130", `board = [/ ["X", "O"],/ ['O', 'X']/]/`, "surrounded XO/OX/"},
	{"130", `Input: board=[["X"]]`, "surrounded X/"},
	{"130", "X O/O X/", "surrounded XO/OX/"},
	{"130", "XO/OX/", "surrounded XO/OX/"},

	{"5427", "1/1 2/JF/", "fire-uva JF/; line 1, column 1: the input has the layout of fire-uva, not of fire-bapc"},
	{"4179", "1/1 2/JF/", "fire-uva JF/; line 1, column 1: the input has the layout of fire-uva, not of fire"},
	{"11624", "1 2/JF/", "fire JF/; line 1, column 1: the input has the layout of fire, not of fire-uva"},
	{"3184", "3 3/.#./#k#/.#./", "sheep .#./#k#/.#./; line 3, column 2: a sheep is written as k, but problem 3184 writes o"},
	{"sheep", "3 4/.##./#ok#/.##./", "sheep .##./#ok#/.##./; line 3, column 3: sheep are written both as o and as k"},
	{"sheep", "3  2/##/##/##/", "sheep ##/##/##/; line 1, column 4: 2 columns, but the judge allows 3 to 250"},
	{"fire", "1 1/J//  ../", `fire J/; line 4, column 3: ".." comes after the last row that the headers announce`},
	{"jailbreak", "0/", "jailbreak; line 1, column 1: there are no cases"},
	{"130", "[]", "surrounded ; line 1, column 1: 0 rows, but the judge allows 1 to 200"},
	{"130", "[[]]", "surrounded /; line 1, column 2: 0 columns, but the judge allows 1 to 200"},

	{"fire", "", "error: line 1, column 1: the input is empty"},
	{"130", " //", "error: line 1, column 1: the input is empty"},
	{"fire", "2 2/J./", "error: line 2, column 3: the input ends after 1 of the 2 rows that line 1 announces"},
	{"fire", "2/1 1/J/", "error: line 3, column 2: the input ends after 1 of 2 cases"},
	{"fire", "2/2 1/J/1 1/J/", `error: line 4, column 1: found "1 1" after 1 of the 2 rows that line 2 announces`},
	{"fire", "2 2/J./.../", "error: line 3, column 3: the row has 3 cells, but line 1 announces 2"},
	{"fire", "2 1/J./", "error: line 2, column 2: the row has 2 cells, but line 1 announces 1 (it gives the numbers of rows and columns, in that order)"},
	{"fire", "1 3/J.é/", `error: line 2, column 3: unknown character "é": a map of fire is made of . # J F`},
	{"fire", "1 3/J\x1b./", `error: line 2, column 2: unknown character "\x1b": a map of fire is made of . # J F`},
	{"fire", "1/1 3/@JF/", `error: line 3, column 1: unknown character "@": a map of fire-uva is made of . # J F`},
	{"5427", "2 1/@./", `error: line 1, column 3: expected the number of cases, but the line is "2 1"`},
	{"fire", "2000000000 2000000000/", "error: line 1, column 22: the input ends after 0 of the 2000000000 rows that line 1 announces"},
	{"sheep", "2000000000 2000000000/.../", "error: line 2, column 4: the row has 3 cells, but line 1 announces 2000000000"},
	{"jailbreak", "2000000000/", "error: line 1, column 11: the input ends after 0 of 2000000000 cases"},
	{"sheep", "3 99999999999999999999/", `error: line 1, column 3: the number "99999999999999999999" is too large`},
	{"sheep", "3 -3/", `error: line 1, column 3: expected the numbers of rows and columns, but the line is "3 -3"`},
	{"sheep", "3/", `error: line 1, column 2: expected the numbers of rows and columns, but the line is "3"`},
	{"sheep", "0 3/", `error: line 1, column 1: a map needs a row and a column, but the header is "0 3"`},
	{"fire", "1 2/.F/", "error: line 1, column 1: this map needs exactly one person (J), but has 0"},
	{"fire", "2 2/J./.J/", "error: line 3, column 2: one J too many: a map has exactly one person"},
	{"jailbreak", "1/2 2/$./../", "error: line 2, column 1: this map needs exactly two prisoners ($), but has 1"},
	{"jailbreak", "1/2 2/$$/$./", "error: line 4, column 1: one $ too many: a map has exactly two prisoners"},
	{"130", "X O/X 0/", `error: line 2, column 3: unknown character "0": a map of surrounded is made of O X`},
	{"130", "XO/X/", "error: line 2, column 1: row 2 has 1 cell, but the first has 2"},
	{"130", `[["X","O"],["X"]]`, "error: line 1, column 12: row 2 has 1 cell, but the first has 2"},
	{"130", `[["X",/ "o"]]`, `error: line 2, column 2: expected "X" or "O", but found "\"o\"]]"`},
	{"130", `[["X"]`, "error: line 1, column 7: the input ends where a comma or ] should follow"},
	{"130", `[["X"]] x`, `error: line 1, column 9: expected the end of the input, but found "x"`},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		if got := describe(lookup(t, c.problem), c.input); got != c.want {
			t.Errorf("%s %q:\n got %s\nwant %s", c.problem, c.input, got, c.want)
		}
	}
}

func TestLimitsOfEachJudge(t *testing.T) {
	for name, limits := range map[string][2]int{"sheep": {3, 250}, "3187": {3, 250}, "surrounded": {1, 200},
		"jailbreak": {2, 100}, "fire": {1, 1000}, "fire-uva": {1, 1000}, "fire-bapc": {1, 1000}} {
		p := lookup(t, name)
		for side, warnings := range map[int]int{limits[0] - 1: 1, limits[0]: 0, limits[1]: 0, limits[1] + 1: 1} {
			for _, m := range []*Map{grid.New[Cell](side, 3), grid.New[Cell](3, side)} {
				if side == 0 {
					continue
				}
				for i := range p.Heroes {
					m.Cells[i] = Hero
				}
				if in, fault := Parse(p, p.Format([]*Map{m})); fault != nil || len(in.Warnings) != warnings {
					t.Errorf("%s, %d×%d: want %d warnings and no error", name, m.Width, m.Height, warnings)
				}
			}
		}
	}
	got := describe(lookup(t, "jailbreak"), "101/"+strings.Repeat("2 2/$$/../", 101))
	if !strings.HasSuffix(got, "; line 1, column 1: 101 cases, but the judge allows 100") {
		t.Errorf("101 cases: %s", got)
	}
}

func toUTF16(text string, order binary.AppendByteOrder) (data []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

func TestWaysOfSavingChangeNothing(t *testing.T) {
	for _, c := range parseCases {
		if strings.Contains(c.want, "line ") {
			continue
		}
		ending := func(end string) string { return strings.ReplaceAll(c.input, "/", end) }
		for name, saved := range map[string]string{
			"byte-order mark":  "\ufeff" + c.input,
			"UTF-16LE":         string(toUTF16("\ufeff"+ending("\r\n"), binary.LittleEndian)),
			"UTF-16BE":         string(toUTF16("\ufeff"+ending("\n"), binary.BigEndian)),
			"UTF-16, unmarked": string(toUTF16(ending("\n"), binary.LittleEndian)),
			"CRLF":             ending("\r\n"),
			"CR":               ending("\r"),
			"trailing spaces":  ending(" \t\u00a0\n"),
			"indented":         "  " + ending("\n  "),
			"blank lines":      "\n" + ending("\n \n\n"),
			"no last newline":  strings.TrimSuffix(c.input, "/"),
			"Ctrl-Z":           c.input + "\x1a",
		} {
			if got := describe(lookup(t, c.problem), saved); got != c.want {
				t.Errorf("%s %q, %s: got %s", c.problem, c.input, name, got)
			}
		}
	}
}

func TestMasksAndFaultsAtEveryWidth(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		p := lookup(t, "sheep")
		for width := 1; width <= 200; width++ {
			m := grid.New[Cell](width, 3)
			for i := range m.Cells {
				m.Cells[i] = Cell(rng.IntN(4))
			}
			text := p.Format([]*Map{m})
			in, fault := Parse(p, text)
			if fault != nil {
				t.Fatal(fault)
			}
			for cell := range Cell(4) {
				got := in.Boards[0].Mask(cell)
				want := testmaps.MaskOf(width, 3, func(x, y int) bool { return m.At(x, y) == cell })
				found := in.Boards[0].Find(cell)
				stray := slices.ContainsFunc(found, func(at image.Point) bool { return !want.At(at.X, at.Y) })
				if testmaps.Drawing(got) != testmaps.Drawing(want) || got.Count() != want.Count() || stray || int64(len(found)) != want.Count() {
					t.Fatalf("width %d: wrong cells of kind %d", width, cell)
				}
			}
			x, y := rng.IntN(width), rng.IntN(3)
			text[len(text)-(3-y)*(width+1)+x] = '?'
			if _, fault := Parse(p, text); fault == nil || fault.Place != (Place{y + 2, x + 1}) {
				t.Fatalf("width %d, a stray character at %d,%d: %v", width, x, y, fault)
			}
		}
	})
}

// FuzzParse checks that any input gives one printable line that names a place,
// or maps that read the same after they are written again.
func FuzzParse(f *testing.F) {
	problems := Problems()
	for _, c := range parseCases {
		name := lookup(f, c.problem).Name
		f.Add(uint8(slices.IndexFunc(problems, func(p Problem) bool { return p.Name == name })), []byte(strings.ReplaceAll(c.input, "/", "\n")))
	}
	f.Add(uint8(4), toUTF16("\ufeff1 70\r\nJ"+strings.Repeat(".", 69)+"\r\n", binary.LittleEndian))
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		before := bytes.Clone(data)
		in, fault := Parse(problems[int(which)%len(problems)], data)
		if !bytes.Equal(data, before) {
			t.Fatal("the input was changed")
		}
		if fault != nil {
			if fault.Line < 1 || fault.Column < 1 || strings.ContainsFunc(fault.Reason, func(r rune) bool { return r < ' ' }) {
				t.Fatalf("unclear error %q", fault)
			}
			return
		}
		written := rewrite(t, in)
		again, fault := Parse(in.Problem, written)
		if fault != nil || !bytes.Equal(rewrite(t, again), written) {
			t.Fatalf("%q does not read back: %v", written, fault)
		}
	})
}

func rewrite(t *testing.T, in *Input) []byte {
	var cases []*Map
	for _, b := range in.Boards {
		m, covered := grid.New[Cell](b.Width, b.Height), int64(0)
		for cell := range Cell(4) {
			if b.symbols[cell] == "" {
				continue
			}
			mask := b.Mask(cell)
			covered += mask.Count()
			for i := range m.Cells {
				if mask.At(i%b.Width, i/b.Width) {
					m.Cells[i] = cell
				}
			}
		}
		if covered != int64(len(m.Cells)) {
			t.Fatalf("the masks cover %d of %d cells", covered, len(m.Cells))
		}
		cases = append(cases, m)
	}
	return in.Problem.Format(cases)
}

func BenchmarkParseFire(b *testing.B) {
	m := grid.New[Cell](1000, 1000)
	m.Set(500, 500, Hero)
	text := fire.Format([]*Map{m})
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		in, _ := Parse(fire, text)
		in.Boards[0].Mask(Wall)
	}
}

func ExampleLookup() {
	_, err := Lookup("goats")
	fmt.Println(err)
	// Output: unknown problem "goats": the problems are sheep (3184), 3187, surrounded (130), jailbreak (9376), fire (4179), fire-uva (11624), fire-bapc (5427)
}
