package tables

import (
	"slices"
	"strings"
	"testing"
)

func TestLinksAsPeopleSaveThem(t *testing.T) {
	want := []Link{{0, [2]float64{1, 2}, [2]float64{3, 4}, 1}, {0, [2]float64{5, 6}, [2]float64{7, 8}, 2.5}}
	for _, text := range []string{
		"1,2,3,4\n5,6,7,8,2.5",
		"\ufeffStairs of block B\r\n\r\n1;2;3;4;\r\n;;;;\r\n5;6;7;8;2,5\r\n",
		"1 2 3 4 1\n# the lift\n5 6 7 8 2.5\n",
		"name\tCost (s)\tY1\tX1\tY2\tX2\nstairs\t\t2\t1\t4\t3\nlift\t2.5\t6\t5\t8\t7\n",
		"from_x,from_y,to_x,to_y,cost\n1,2,3,4,1\n5,6,7,8,2.5\n",
	} {
		got, unread, err := ParseLinks([]byte(text))
		for i := range got {
			got[i].Line = 0
		}
		if err != nil || unread != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v, %v", text, got, unread, err)
		}
	}
	if _, unread, err := ParseLinks([]byte("x1,y1,x2,y2,seconds\n1,2,3,4,9")); err != nil || !slices.Equal(unread, []string{"seconds"}) {
		t.Errorf("a column of another name: got %v, %v", unread, err)
	}
	for text, want := range map[string]string{
		"": "no link", "x1,y1,x2,y2\n": "no link", "1,2,3\n": "line 1: y2 is missing",
		"1,2,3,4,5,6\n": "name the columns", "1,2,3,4\n1,2,3,4,far\n": `line 2: the cost, "far", is not a number`,
	} {
		if _, _, err := ParseLinks([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzLinks(f *testing.F) {
	f.Add("title\nx1;y1;x2;y2;cost\n1;2;3;4;2,5\n")
	f.Fuzz(func(t *testing.T, text string) {
		links, _, err := ParseLinks([]byte(text))
		if err == nil && (len(links) == 0 || slices.ContainsFunc(links, func(l Link) bool { return l.Cost*0+l.From[0]*0+l.To[1]*0 != 0 })) {
			t.Errorf("%v are none, or not all finite", links)
		}
	})
}
