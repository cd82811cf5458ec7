package text

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/internal/lazy"
)

// Resembles returns what the text looks like other than a map, or "".
func (r *reader) Resembles() string {
	if strings.EqualFold(filepath.Ext(r.src.Name), ".xyz") && r.layout.separator != none {
		return listOfPoints
	}
	return r.layout.resembles
}

const listOfPoints = "a list of points, of which gdal_translate or gdal_grid can make a raster"

// resemblance judges the sample of a table, headings included.
func resemblance(lines []sampleLine, skipRows int) string {
	// The most columns of points: those of x, y, z and a colour, if nothing names
	// them, and otherwise too few for X and Y to be the letters of a sheet's columns.
	const mostBare, mostNamed = 6, 23
	var rows [][]float64
	for i, line := range lines {
		cells := withoutEmptyEnd(line.cells)
		if len(cells) > mostNamed {
			return ""
		}
		if i+1 < len(lines) && len(rows) == 0 && namesCoordinates(cells, lines[i+1].cells) {
			return listOfPoints
		}
		var row []float64
		for _, cell := range cells {
			if v, ok := ParseNumber(cell); ok {
				row = append(row, v)
			}
		}
		if line.number > skipRows && len(row) > 0 {
			rows = append(rows, row)
		}
	}
	switch {
	case len(rows) == 0 || slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != len(rows[0]) }):
	case len(rows[0]) == 1 && isWorldFile(slices.Concat(rows...)):
		return "a world file, which places the picture of the same name"
	case len(rows[0]) > 1 && len(rows[0]) <= mostBare && arePoints(rows):
		return listOfPoints
	}
	return ""
}

var coordinateNames = [2]func(string) bool{
	coordinateName(`x|lon|lng|long|longitude|easting|col|column`),
	coordinateName(`y|lat|latitude|northing|row`),
}

// coordinateName allows for a qualifier, as in POINT_X, x_coord or "lat (deg)".
func coordinateName(names string) func(string) bool {
	pattern := lazy.Regexp(`^(?i)(\pL*[^\pL\d]+)?(` + names + `)(coord\w*|[^\pL\d]+\pL.*)?$`)
	return func(cell string) bool { return hasLetter(cell) && pattern().MatchString(cell) }
}

// namesCoordinates reports whether header names an x and a y, over numbers.
func namesCoordinates(header, below []string) bool {
	for _, isName := range coordinateNames {
		i := slices.IndexFunc(header, isName)
		if i < 0 || i >= len(below) || !isNumber(below[i]) || slices.ContainsFunc(header, isNumber) {
			return false
		}
	}
	return true
}

// isWorldFile reports whether v is the six terms of a north-up or a turned transform.
func isWorldFile(v []float64) bool {
	return len(v) == 6 && v[0]*v[3] < 0 && (v[1] == v[2] || v[1]*v[2] > 0 && v[0] == -v[3])
}

// arePoints reports whether the first two columns are coordinates. No pair comes
// twice, and they walk a lattice, lie far apart, or are many in a narrow table.
func arePoints(rows [][]float64) bool {
	var xs, ys []float64
	pairs := map[[2]float64]bool{}
	for _, row := range rows {
		xs, ys, pairs[[2]float64(row)] = append(xs, row[0]), append(ys, row[1]), true
	}
	if len(rows) < 3 || len(pairs) < len(rows) {
		return false
	}
	spread := max(slices.Max(xs)-slices.Min(xs), slices.Max(ys)-slices.Min(ys))
	areSmallIntegers := !slices.ContainsFunc(slices.Concat(xs, ys), func(v float64) bool { return v != math.Trunc(v) || math.Abs(v) > 255 })
	return len(rows[0]) > 2 && (isLattice(xs, ys) || isLattice(ys, xs)) ||
		!areSmallIntegers && math.Abs(xs[0]-ys[0]) > 4*spread ||
		len(rows) >= 10 && len(rows[0]) <= 4
}

// isLattice reports whether fast repeats one run of values, and slow moves on after each.
func isLattice(fast, slow []float64) bool {
	period := cmp.Or(1+slices.Index(fast[1:], fast[0]), len(fast))
	for i := range fast {
		if fast[i] != fast[i%period] || slow[i] != slow[i-i%period] {
			return false
		}
	}
	return len(fast) >= 10 || period > 1 && len(fast) >= 2*period
}
