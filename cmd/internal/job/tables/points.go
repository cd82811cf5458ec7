package tables

import (
	"errors"
	"slices"
	"strings"
)

// Point is a position in a file. Its numbers are finite.
type Point struct {
	Line int // from 1
	// Z is 0 on a map.
	X, Y, Z float64
}

// ErrNoPoints says that text is no table of points, and so may be a map.
var ErrNoPoints = errors.New("a table of points has two numbers to a line, or a heading that names the columns x and y")

// HoldsPoints reports whether a file that starts with head is a table of points,
// and whether a heading says so.
func HoldsPoints(head []byte) (holds, named bool) {
	text, err := decode(head)
	l, _, _, found := pointLayout(text, false, 2)
	return err == nil && found, l.named
}

// ParsePoints reads a table of points. With world, it prefers the columns world_x
// and world_y, as Gridflood's own reports have them.
func ParsePoints(data []byte, world bool) ([]Point, error) {
	return parsePoints(data, world, 2, ErrNoPoints)
}

// ParseVolumePoints is ParsePoints with z.
func ParseVolumePoints(data []byte, world bool) ([]Point, error) {
	return parsePoints(data, world, 3, errors.New("a table of points in a volume has three numbers to a line, or a heading that names the columns x, y and z"))
}

func parsePoints(data []byte, world bool, axes int, noTable error) (points []Point, err error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	l, text, line, found := pointLayout(text, world, axes)
	if !found {
		return nil, noTable
	}
	err = l.eachRow(text, line, func(line int, fields []string) error {
		var n [3]float64
		err := l.numbers(n[:axes], fields, "x", "y", "z")
		points = append(points, Point{line, n[0], n[1], n[2]})
		return err
	})
	if err == nil && len(points) == 0 {
		err = errors.New("it holds no point")
	}
	return points, err
}

// pointLayout passes over titles and comments, and returns the text of the rows
// with the number of its first line.
func pointLayout(text string, world bool, axes int) (l layout, rows string, line int, found bool) {
	for line = 1; text != ""; line++ {
		first, rest, _ := strings.Cut(text, "\n")
		separator, fields := split(strings.TrimPrefix(first, "# "), axes)
		if columns, ok := axisColumns(fields, world); ok {
			return layout{separator, columns, len(fields), true}, rest, line + 1, len(columns) >= axes
		}
		if columns := numberColumns(fields); !isComment(first) && len(columns) >= 2 {
			return layout{separator, columns, len(fields), false}, text, line, len(columns) == axes
		}
		text = rest
	}
	return l, "", 0, false
}

// axisColumns finds x and y in a heading, and z if that is there too.
func axisColumns(heading []string, world bool) (columns []int, ok bool) {
	for _, affix := range []string{"world", "", "point", "coord", "coordinate", "decimal", "dd", "utm"} {
		columns = []int{-1, -1}
		for i, name := range heading {
			if axis, ok := axisOf(name, func(rest string) bool { return rest == affix }); ok && columns[axis] < 0 {
				columns[axis] = i
			}
		}
		if min(columns[0], columns[1]) >= 0 && (world || affix != "world") {
			isZ := func(name string) bool { return slices.Contains([]string{affix + "z", "z" + affix}, plainName(name)) }
			if z := slices.IndexFunc(heading, isZ); z >= 0 {
				columns = append(columns, z)
			}
			return columns, true
		}
	}
	return nil, false
}
