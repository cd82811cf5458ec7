package mapfile_test

import (
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/gridflood/gridflood/mapfile"
)

func checkLine(t *testing.T, line string) {
	if strings.ContainsFunc(line, unicode.IsControl) {
		t.Fatalf("the message %q is not one plain line", line)
	}
}

func fuzzText(f *testing.F, format string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) { checkAnyText(t, format, content) })
}

// checkAnyText checks that any input is refused in one line, or reads the same
// whole and row by row, and keeps its cells through a table and back.
func checkAnyText(t *testing.T, format, content string) {
	o := mapfile.Options{Format: format, MaxMemory: 1 << 20, Warnings: func(line string) { checkLine(t, line) }}
	whole, err := mapfile.Read(strings.NewReader(content), "map", o)
	if err != nil {
		if checkLine(t, err.Error()); strings.Contains(err.Error(), "changed while") {
			t.Fatal("the scan and the reading disagree")
		}
		return
	}
	r, err := mapfile.NewReader(pipe(content), "map", o)
	check(t, err)
	defer r.Close()
	var rows []string
	for band, err := r.ReadBand(nil, 1); err != io.EOF; band, err = r.ReadBand(band, 1) {
		check(t, err)
		rows = append(rows, draw(band))
	}
	equal(t, strings.Join(rows, "/"), draw(whole))

	if whole.Kind == mapfile.Characters || whole.Width == 1 {
		return
	}
	o = mapfile.Options{Format: "csv", Text: mapfile.TextOptions{Separator: "comma", Decimal: "point", SkipRows: new(0), SkipColumns: new(0)}}
	if whole.Kind == mapfile.Words {
		o.Format = "words"
	}
	back, err := mapfile.Read(pipe(printed(t, "csv", whole)), "back", o)
	check(t, err)
	if whole.Type() == back.Type() {
		equal(t, draw(back), draw(whole))
	}
}

func TestJumbledText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"\n", "\n", "\n", "\r", ",", ",", ";", "\t", " ", " ", "0", "1", "2", "#", ".", "-", "\"", "'", "NA", "wall", "é", "\u0301", "\u00a0", "```", "[", "]"}
	for range 1500 {
		few := []string{"\n"}
		for range 2 + rng.IntN(4) {
			few = append(few, pick(rng, pieces...))
		}
		content := ""
		for range rng.IntN(14) {
			content += pick(rng, few...)
		}
		format := pick(rng, "text", "text", "csv", "words", "json")
		if format == "json" {
			content = "[[1" + content + "]]"
		}
		if !t.Run("", func(t *testing.T) { checkAnyText(t, format, content) }) {
			t.Errorf("as %s: %q", format, content)
		}
	}
}

func FuzzText(f *testing.F) {
	fuzzText(f, "text", "#.#\n. .\n", "2 3\r\n101\r\n011", "Title\n,0,1\n0,1.5,\n1,NA,\"7\"\n,,\n", "1,5;2\n3;1.234,5", "W W\n_ E\n",
		"\xff\xfe#\x00\n\x00", "sep=;\na;'b'\n", "```\n┌─┐\n⬛️e\u0301\xb7\n```", "9007199254740993\t-1e3\n\t\n1\tinf", "# a comment\n  a  b\n0 1 2\n1 3 4")
}

func FuzzJSON(f *testing.F) {
	fuzzText(f, "json", "[[1,0],[2.5,null]]", `b = [["X","\u00e9"],['O',""],]`, `["#.", "# #"]`, "[[1 0]\n [0 1]]", "[1, true]")
}

func FuzzESRIASCII(f *testing.F) {
	fuzzText(f, "asc", "ncols 2\nnrows 2\nxllcenter 1\nyllcorner 2\ncellsize 3\nNODATA_value -9999\n1 -9999\n2,5 nan\n", "NROWS 1 NCOLS 2 nodata -3.4e38 1\n2")
}

func FuzzMovingAI(f *testing.F) {
	fuzzText(f, "movingai", "type octile\nheight 2\nwidth 3\nmap\n.@T\nGSW\n")
}

// FuzzROS and FuzzSidecars put the input in a file beside a sound map.
func FuzzROS(f *testing.F) {
	f.Add("mode: scale\nresolution: 0.05\norigin: [-1, 2, 3.14]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n")
	path := save(f, "map.yaml", "", "a.pgm", "P2 3 1 255 0 205 254 ")
	f.Fuzz(func(t *testing.T, yaml string) {
		check(t, os.WriteFile(path, []byte("image: a.pgm\n"+yaml), 0o666))
		m, err := mapfile.ReadFile(path, mapfile.Options{Format: "ros"})
		if err != nil {
			checkLine(t, err.Error())
			return
		}
		for _, v := range m.Float64(nil).Cells {
			equal(t, -1 <= v && v <= 100, true)
		}
	})
}

func FuzzSidecars(f *testing.F) {
	f.Add(`PROJCS["WGS_1984_UTM_Zone_33N",UNIT["Meter",1],AUTHORITY["EPSG","32633"]]`, "2\n0\n0\n-3\n1\n2\n",
		"<PAMDataset><SRS>EPSG:4326</SRS><GeoTransform>0, 1, 0, 0, 0, -1</GeoTransform></PAMDataset>")
	path := save(f, "a.pgm", "P2 1 1 255 0 ")
	f.Fuzz(func(t *testing.T, prj, world, aux string) {
		for name, content := range map[string]string{"a.prj": prj, "a.wld": world, "a.pgm.aux.xml": aux} {
			check(t, os.WriteFile(filepath.Join(filepath.Dir(path), name), []byte(content), 0o666))
		}
		equal(t, load(t, path).World.CellArea() > 0, true)
	})
}

// FuzzSelector checks that a selector and its complement share out the cells with data.
func FuzzSelector(f *testing.F) {
	for _, seed := range []string{"#.", "41..43,90", ">otsu", "!=0,nodata", "#ff0000,dark", "=W,blank", "<=-1e30"} {
		f.Add(seed)
	}
	maps := []*mapfile.Map{
		parse(f, "#.o"), parse(f, "W,,NA,3"), parse(f, "0 41 -5"), parse(f, "0.5 NaN inf"), rowOf[uint64](f, 0, 1<<63),
		parse(f, trueColour(f, red, transparent)), parse(f, paletted(f, red, transparent)),
	}
	f.Fuzz(func(t *testing.T, selector string) {
		for _, m := range maps {
			if _, err := mapfile.NewFill(m, selector); err != nil {
				checkLine(t, err.Error())
			}
			s, err := mapfile.ParseSelector(m, selector)
			if err != nil {
				checkLine(t, err.Error())
				continue
			}
			checkLine(t, s.String())
			picked, withData := maskOf(t, s, m), maskOf(t, m.WithData(), m)
			check(t, picked.And(withData))
			equal(t, picked.Count()+maskOf(t, s.Complement(), m).Count(), withData.Count())
		}
	})
}
