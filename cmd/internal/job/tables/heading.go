package tables

import (
	"slices"
	"strings"
)

// namedColumns finds from x, from y, to x and to y in a heading, which must name
// each axis twice. Of two columns for an axis, the start's is that whose name
// says so, or has the lower digit, or else comes first.
func namedColumns(heading []string) (columns [4]int, ok bool) {
	type column struct{ index, rank int }
	var byAxis [2][]column
	for i, name := range heading {
		if axis, rank, ok := readName(name); ok {
			byAxis[axis] = append(byAxis[axis], column{i, rank})
		}
	}
	for axis, found := range byAxis {
		if len(found) != 2 {
			return columns, false
		}
		slices.SortStableFunc(found, func(a, b column) int { return a.rank - b.rank })
		columns[axis], columns[2+axis] = found[0].index, found[1].index
	}
	return columns, true
}

// readName takes apart a name such as from_x, "Goal Y (m)", sx or x2.
func readName(name string) (axis, rank int, ok bool) {
	axis, ok = axisOf(name, func(end string) (isEnd bool) {
		rank, isEnd = rankOf(end)
		return isEnd
	})
	return axis, rank, ok
}

// axisOf finds the word for x or y at either end of a name, if the rest of it fits.
func axisOf(name string, fits func(rest string) bool) (axis int, ok bool) {
	name = plainName(name)
	for axis, words := range [2]string{"x col column lon lng long longitude easting", "y row lat latitude northing"} {
		for word := range strings.FieldsSeq(words) {
			for _, cut := range []func(s, affix string) (string, bool){strings.CutPrefix, strings.CutSuffix} {
				if rest, found := cut(name, word); found && fits(rest) {
					return axis, true
				}
			}
		}
	}
	return 0, false
}

// plainName returns a column's name in small letters, without marks or a unit.
func plainName(name string) string {
	name, _, _ = strings.Cut(strings.ToLower(name), "(")
	return strings.NewReplacer("_", "", " ", "", "-", "", ".", "", "#", "").Replace(name)
}

// rankOf orders the words for the two ends of a route.
func rankOf(end string) (rank int, ok bool) {
	switch end {
	case "from", "start", "source", "src", "origin", "s", "a":
		return -1, true
	case "", "0":
		return 0, true
	case "1":
		return 1, true
	case "2", "to", "goal", "end", "target", "dest", "destination", "dst", "g", "t", "b":
		return 2, true
	}
	return 0, false
}
