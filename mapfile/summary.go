package mapfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxCounts is the most values that a Summary counts. No map has more symbols.
const maxCounts = 1 << 16

// Summary tells what a map holds.
type Summary struct {
	// WithData and Missing count the cells with data and without.
	WithData, Missing int64
	// Least and Greatest are of the cells with data, and are missing if there is
	// none or the map holds symbols. Of true colour they are a brightness.
	Least, Greatest Value
	// Counts has each value in order, or is nil if there are more than 65,536.
	Counts []Count
}

// Count is a value and the number of cells that hold it.
type Count struct {
	Value Value
	Cells int64
}

// Summarize looks at every cell of src. It leaves a [Reader] at its end, and so
// takes no copy of a pipe.
func Summarize(src Source) (*Summary, error) {
	h, err := headerOf(src)
	if err != nil {
		return nil, err
	}
	t := &tally{counts: map[uint64]int64{}}
	if err := t.take(src, false); err != nil {
		return nil, err
	}
	s := &Summary{WithData: t.withData, Missing: t.missing, Least: Value{Missing: true}, Greatest: Value{Missing: true}}
	if t.withData > 0 && !h.hasSymbols() {
		s.Least, s.Greatest = h.valueOf(t.sample(t.least)), h.valueOf(t.sample(t.greatest))
	}
	for _, key := range slices.Sorted(maps.Keys(t.counts)) {
		value := colourValue(uint32(key))
		if !h.stored.Coloured {
			value = h.valueOf(t.sample(key))
		}
		s.Counts = append(s.Counts, Count{value, t.counts[key]})
	}
	if h.hasSymbols() {
		slices.SortFunc(s.Counts, func(a, b Count) int { return strings.Compare(a.Value.Text, b.Value.Text) })
	}
	return s, nil
}

// String lists what the map holds, in a few words that can follow "the map holds".
func (s *Summary) String() string {
	const listed = 24
	var parts []string
	for _, count := range s.Counts[:min(listed, len(s.Counts))] {
		parts = append(parts, count.Value.String())
	}
	switch {
	case len(parts) == len(s.Counts) && (s.Counts != nil || s.WithData == 0):
	case !s.Least.Missing:
		parts = []string{fmt.Sprintf("values from %s to %s", s.Least, s.Greatest)}
	default:
		parts = append(parts, fmt.Sprintf("%d more", len(s.Counts)-listed))
	}
	if s.Missing > 0 {
		parts = append(parts, noDataName)
	}
	switch last := len(parts) - 1; last {
	case -1:
		return "no cells"
	case 0:
		if len(s.Counts) > 1 || s.Counts == nil && s.WithData > 0 {
			return parts[0]
		}
		return "only " + parts[0]
	default:
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
}
