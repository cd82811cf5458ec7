package tables

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

var tables = map[string]string{
	"plain":              "1,2,3,4\n5,6.5,7,-8\n",
	"spaces":             "  1  2 3 4\n5 6.5 7 -8 ",
	"comma and space":    "1, 2, 3, 4\r5, 6.5, 7, \u22128\r",
	"two positions":      "x1\ty1\tx2\ty2\n1\t2\t3\t4\n5\t6.5\t7\t-8\n",
	"a spreadsheet's":    "\ufeffsep=;\r\nRoutes of May 2026;;;\r\n;;;\r\nFrom X;From Y;To X;To Y;\r\n1;2;3;4;\r\n;;;;\r\n5;6,5;7;-8;\r\n",
	"other words":        "a,b,c,d\n1,2,3,4\n# 9,9,9,9\n5,6.5,7,-8\n",
	"reordered":          "id,goal_y,goal_x,start_row,start_col,note\n#1,4,3,2,1,\"two\nlines\"\n# a comment\n#2,-8,7,6.5,5\n",
	"axes together":      "x1,x0,y1,y0\n3,1,4,2\n7,5,-8,6.5\n",
	"NumPy's heading":    "# sx sy gx gy\n1.0e+00 2 3 4\n5 6.5 7 -8\n",
	"a margin":           ",1,2,3,4\n,5,6.5,7,-8\n",
	"UTF-16 with no BOM": strings.Join(strings.Split("1,2,3,4\n5,6.5,7,-8\n", ""), "\x00") + "\x00",
	"UTF-16 with a BOM":  "\xff\xfe" + strings.Join(strings.Split("1,2,3,4\n5,6.5,7,-8\n", ""), "\x00") + "\x00",
}

func TestTablesInEveryForm(t *testing.T) {
	for name, text := range tables {
		list, err := ParseQueries([]byte(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := ""
		for _, q := range list.Queries {
			got += fmt.Sprint(q.From, q.To)
		}
		if want := "[1 2] [3 4][5 6.5] [7 -8]"; got != want || list.Scenario {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

const scenario = "version 1\r\n0\tmy map.map\t9\t8\t1\t2\t3\t4\t2.5\r\n\r\n1 m.map 9 8 5 6 7 0 6\r\n"

func TestScenario(t *testing.T) {
	list, err := ParseQueries([]byte(scenario))
	want := []Query{{2, [2]float64{1, 2}, [2]float64{3, 4}, 2.5}, {4, [2]float64{5, 6}, [2]float64{7, 0}, 6}}
	if err != nil || !list.Scenario || list.Width != 9 || list.Height != 8 || !slices.Equal(list.Queries, want) {
		t.Errorf("got %+v (%v), want %v", list, err, want)
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "no query",
		"x1,y1,x2,y2\n":                  "no query",
		"1,2,3,4\x00\n":                  "zero bytes",
		"1,2,3\n":                        "line 1: to y is missing",
		"1,2,x,4\n5,6,7,8\n":             `line 1: to x, "x", is not a number`,
		"title\n\n1,2,3,4\n5,NaN,7,8\n":  `line 4: from y, "NaN", is not a number`,
		"1,2,3,4\n#N/A,6,7,8\n":          `line 2: from x, "#N/A", is not a number`,
		"#REF!,2,3,4\n5,6,7,8\n":         `line 1: from x, "#REF!", is not a number`,
		"1,2,3,0x4\n":                    "is not a number",
		"7,1,2,3,4\n":                    "line 1 has 5 fields",
		"1,2,3,4\n5,6,5,7,8\n":           "line 2: it has 5 fields",
		"1;2;1,024;4\n":                  "decimals or thousands",
		"1,2,3,4\n5,\"6,7,8\n":           "line 2: extraneous or missing",
		"version 1\n0 m 9 8 1 2 3\n":     "line 2 has 7 fields",
		"version 1\n0 m 9 8 1 2.5 3 4 5": `line 2: "2.5" cannot be the start's y`,
		scenario + "0 m 8 8 1 2 3 4 5":   "line 5 is for a map of 8×8",
	} {
		if _, err := ParseQueries([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got the error %v, want %q", text, err, want)
		}
	}
}

// Whatever is accepted must be finite, and read the same when written plainly.
func FuzzParse(f *testing.F) {
	f.Add([]byte(scenario))
	for _, text := range tables {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		list, err := ParseQueries(data)
		if err != nil {
			return
		}
		var plain []byte
		for i, q := range list.Queries {
			if math.IsNaN(q.From[0]*0+q.From[1]*0+q.To[0]*0+q.To[1]*0) || q.Line < 1 || i > 0 && q.Line <= list.Queries[i-1].Line {
				t.Fatalf("query %d is %+v", i, q)
			}
			plain = fmt.Appendf(plain, "%v,%v,%v,%v\n", q.From[0], q.From[1], q.To[0], q.To[1])
		}
		again, err := ParseQueries(plain)
		if err != nil || !slices.EqualFunc(list.Queries, again.Queries, func(a, b Query) bool { return a.From == b.From && a.To == b.To }) {
			t.Fatalf("%q reads as %+v (%v)", plain, again, err)
		}
	})
}
