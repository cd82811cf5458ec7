package casegen

import (
	"cmp"
	"encoding/json"
	"image"
	"strings"
	"testing"
)

func sized(o GridOptions) GridOptions {
	o.MinSize, o.MaxSize = cmp.Or(o.MinSize, image.Pt(1, 1)), cmp.Or(o.MaxSize, image.Pt(12, 12))
	return o
}

// The checks read the text, and so share nothing with [Problem.Allows].
func TestEveryInputKeepsItsRules(t *testing.T) {
	n := strings.Count
	for _, c := range []struct {
		o     GridOptions
		holds func(text string, rows []string) bool
	}{
		{GridOptions{Cells: ".#", Needs: []string{"S:1", "F:0..3"}}, func(s string, _ []string) bool { return n(s, "S") == 1 && n(s, "F") <= 3 }},
		{GridOptions{Cells: ".#S", Needs: []string{"S:2", ".:4.."}}, func(s string, _ []string) bool { return n(s, "S") == 2 && n(s, ".") >= 4 }},
		{GridOptions{Cells: "ab", Needs: []string{"a:1..5", "b:2..6"}}, func(s string, rows []string) bool {
			return n(s, "a") >= 1 && n(s, "a") <= 5 && n(s, "b") >= 2 && n(s, "b") <= 6 && n(s, "a")+n(s, "b") == len(rows)*len(rows[0])
		}},
		{GridOptions{Cells: "0..9", Needs: []string{"0:100"}}, func(s string, _ []string) bool { return n(s, "0") == 100 }},
		{GridOptions{Cells: ".#", Pins: []string{"0,0=S", "-1,-1=G"}}, func(s string, _ []string) bool {
			return s[0] == 'S' && strings.HasSuffix(s, "G\n") && n(s, "S")+n(s, "G") == 2
		}},
		{GridOptions{Cells: ".#S", Pins: []string{"5,-7=S"}, Needs: []string{"S:1"}}, func(s string, rows []string) bool {
			return rows[len(rows)-7][5] == 'S' && n(s, "S") == 1
		}},
		{GridOptions{Cells: "01", Regions: []string{"1:3"}, MaxSize: image.Pt(20, 1)}, func(s string, _ []string) bool {
			return len(strings.Fields(strings.ReplaceAll(s, "0", " "))) == 3
		}},
		{GridOptions{Cells: "a..e", MinSize: image.Pt(20, 2), MaxSize: image.Pt(50, 3)}, func(s string, rows []string) bool {
			return len(rows) >= 2 && len(rows) <= 3 && len(rows[0]) >= 20 && len(rows[0]) <= 50 && strings.Trim(s, "abcde\n") == ""
		}},
		{GridOptions{Cells: ".#", Square: true, MinSize: image.Pt(2, 1)}, func(_ string, rows []string) bool { return len(rows) == len(rows[0]) && len(rows) > 1 }},
		{GridOptions{Cells: `"\ é`, Layout: "json"}, func(s string, _ []string) bool { return json.Unmarshal([]byte(s), new([][]string)) == nil }},
		{GridOptions{Cells: "0,-1..-9,1.5", Layout: "json"}, func(s string, _ []string) bool { return json.Unmarshal([]byte(s), new([][]float64)) == nil }},
	} {
		p, err := Grid(sized(c.o))
		if err != nil {
			t.Fatalf("%+v: %v", c.o, err)
		}
		series, seen := Series{p, 1, 300}, map[string]bool{}
		for i := range series.Len {
			cases, _ := series.Input(i)
			text := string(p.Format(cases))
			if seen[text] = true; !c.holds(text, strings.Fields(text)) {
				t.Fatalf("%+v: input %d is\n%s", c.o, i, text)
			}
		}
		if len(seen) < 100 {
			t.Errorf("%+v: only %d inputs differ", c.o, len(seen))
		}
	}
}

func TestLayouts(t *testing.T) {
	m := &Map{Cells: []Cell{0, 1, 2, 2, 1, 0}, Width: 3, Height: 2, Stride: 3}
	for want, o := range map[string]GridOptions{
		"2 3\n.#o\no#.\n":                      {Cells: ".#o", Header: "{h} {w}"},
		"1\n3 2\n0 1 2\n2 1 0\n":               {Cells: "0..9", Header: `1\n{w} {h}`, Layout: "spaced"},
		"10 9 8\n8 9 10\n":                     {Cells: "10..0"},
		"[[-1,0,\"X\"],[\"X\",0,-1]]\n":        {Cells: "-1, 0, X", Layout: "json"},
		`[["0","1","2"],["2","1","0"]]` + "\n": {Cells: "012", Layout: "json"},
	} {
		if p, err := Grid(sized(o)); err != nil {
			t.Errorf("%+v: %v", o, err)
		} else if got := string(p.Format([]*Map{m})); got != want {
			t.Errorf("%+v: got %q, want %q", o, got, want)
		}
	}
}

func TestRulesThatCannotBeKeptAreRefused(t *testing.T) {
	for want, o := range map[string]GridOptions{
		"names no cell":          {},
		`"a" is listed twice`:    {Cells: "wall,a,a..c"},
		"3 is listed twice":      {Cells: "0..5,3"},
		"a cell is empty":        {Cells: "a,,b"},
		"is no range":            {Cells: "0..x"},
		"cannot be written":      {Cells: "a\n"},
		"together":               {Cells: "0..10", Layout: "plain"},
		"holds a space":          {Cells: "# ", Layout: "spaced"},
		"knows only":             {Cells: "01", Header: "{n}"},
		"must be CELL:N":         {Cells: "01", Needs: []string{"1"}},
		"must go up":             {Cells: "01", Needs: []string{"1:3..2"}},
		"takes one":              {Cells: "01", Needs: []string{"1:3"}, Regions: []string{"1:1"}},
		"can keep all":           {Cells: "01", Needs: []string{"1:145"}},
		"no map from 1x1":        {Cells: "01", Pins: []string{"0,0=0", "0,0=1"}},
		"must be X,Y=CELL":       {Cells: "01", Pins: []string{"0=0"}},
		"off the largest":        {Cells: "01", Pins: []string{"-13,0=0"}},
		"one of --cells":         {Cells: "01", Regions: []string{"2:1"}},
		"needs another cell":     {Cells: "1", Regions: []string{"1:2"}},
		"no map was found":       {Cells: "01", Regions: []string{"1:72"}},
		"no map is from":         {Cells: "01", MinSize: image.Pt(13, 1)},
		"at most 4194304 cells,": {Cells: "01", MaxSize: image.Pt(1<<30, 1<<30)},
	} {
		if _, err := Grid(sized(o)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", o, err, want)
		}
	}
}

func FuzzGrid(f *testing.F) {
	f.Add(".#", "S:1..2", ".:2", "-1,0=#", uint8(0))
	f.Add("0,5..1,x", "3:0", "x:1..", "1,1=9", uint8(2))
	f.Fuzz(func(t *testing.T, cells, need, regions, pin string, layout uint8) {
		p, err := Grid(GridOptions{
			Cells: cells, Needs: strings.Fields(need), Regions: strings.Fields(regions), Pins: strings.Fields(pin),
			MinSize: image.Pt(1, 1), MaxSize: image.Pt(5, 4), Layout: []string{"", "spaced", "json"}[layout%3],
		})
		for i := 0; err == nil && i < 24; i++ {
			cases, _ := Series{p, 1, 24}.Input(i)
			if text := p.Format(cases); !p.Allows(cases[0]) || p.JSON && !json.Valid(text) {
				t.Fatalf("input %d is %q", i, text)
			}
		}
	})
}
