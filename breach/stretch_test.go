package breach

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

func TestStretchesSayWhatTheyJoin(t *testing.T) {
	for _, c := range []struct {
		drawing string
		o       Options
		want    string
	}{
		{"1+2++3", Options{Together: true}, "[{[(1,0)] [1 2]} {[(3,0) (4,0)] [2 3]}]"},
		// An empty room lies between two stretches, and 2 and 3 are one group.
		{"1+.+3.2", Options{Together: true}, "[{[(1,0)] [1 2]} {[(3,0)] [1 2]}]"},
		{"#####/#2+1+/#####", Options{}, "[{[(2,1)] [1 2]} {[(4,1)] [0 1]}]"},
		{"#####/#1+../#####", Options{}, "[{[(2,1)] [0 1]}]"},
		{"1#./#+#/.#.", Options{Conn: grid.Eight, To: []image.Point{{2, 2}}}, "[{[(1,1)] [0 1]}]"},
		{"1.2", Options{Together: true}, "[]"},
	} {
		rows := strings.Split(c.drawing, "/")
		cells := &grid.Grid[byte]{Cells: []byte(strings.Join(rows, "")), Width: len(rows[0]), Height: len(rows), Stride: len(rows[0])}
		open := grid.Where(cells, func(c byte) bool { return c != '#' && c != '+' })
		var from []image.Point
		for _, digit := range []byte("123") {
			from = slices.AppendSeq(from, grid.Where(cells, func(c byte) bool { return c == digit }).Cells())
		}
		plan, err := Doors(t.Context(), open, []Door{{grid.Where(cells, func(c byte) bool { return c == '+' }), 1}}, from, c.o)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := plan.Stretches(open, from, nil, c.o); err != nil || fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, %v, want %s", c.drawing, got, err, c.want)
		}
	}
}
