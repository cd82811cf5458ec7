package cli

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// regionTotals is what a report keeps of all regions, in memory that does not
// grow with their number.
type regionTotals struct {
	count, area int64
	counts      []int64
	measuredAny bool
	// classes has a row for each value, or is nil once there are too many.
	classes    map[any]*class
	maxClasses int
	// largest holds at least the fewRegions greatest, in no set order.
	largest []region.Region
	// A region must beat these to be one of them.
	leastArea, lastPiece int64
}

// class is the regions of one value.
type class struct {
	value                        any
	patches, area, edge, upright int64
}

// fewRegions is how many regions a report for people lists in full.
const fewRegions = 30

// nan stands for NaN, which as a key would never be found again.
type nan struct{}

func (t *regionTotals) add(r *region.Region) {
	t.count++
	t.area += r.Area
	t.measuredAny = t.measuredAny || r.Measurement.Cells > 0
	for i, n := range r.Counts {
		t.counts[i] += n
	}
	if r.Value != nil && t.classes != nil {
		t.addToClass(r)
	}
	if r.Area > t.leastArea || r.Area == t.leastArea && r.Piece < t.lastPiece {
		t.largest = append(t.largest, *r)
		t.largest[len(t.largest)-1].Counts = slices.Clone(r.Counts)
		if len(t.largest) > 8*fewRegions {
			least := &t.keepLargest(fewRegions)[fewRegions-1]
			t.leastArea, t.lastPiece = least.Area, least.Piece
		}
	}
}

func (t *regionTotals) addToClass(r *region.Region) {
	key := r.Value
	if key != r.Value {
		key = nan{}
	}
	c := t.classes[key]
	if c == nil {
		if len(t.classes) == t.maxClasses {
			t.classes = nil
			return
		}
		c = &class{value: r.Value}
		t.classes[key] = c
	}
	c.patches, c.area, c.edge, c.upright = c.patches+1, c.area+r.Area, c.edge+r.Perimeter, c.upright+r.Upright
}

// keepLargest returns at most n regions, the greatest first.
func (t *regionTotals) keepLargest(n int) []region.Region {
	slices.SortFunc(t.largest, func(a, b region.Region) int {
		return cmp.Or(cmp.Compare(b.Area, a.Area), cmp.Compare(a.Piece, b.Piece))
	})
	t.largest = t.largest[:min(n, len(t.largest))]
	return t.largest
}

// sortedClasses returns the classes in order of number, or of text.
func (t *regionTotals) sortedClasses(h *mapfile.Header) []*class {
	return slices.SortedFunc(maps.Values(t.classes), func(a, b *class) int {
		switch x, y := reflect.ValueOf(a.value), reflect.ValueOf(b.value); {
		case h.Kind == mapfile.Characters || h.Kind == mapfile.Words:
			return cmp.Compare(valueOf(h, a.value).Text, valueOf(h, b.value).Text)
		case x.CanInt():
			return cmp.Compare(x.Int(), y.Int())
		case x.CanUint():
			return cmp.Compare(x.Uint(), y.Uint())
		default:
			return cmp.Compare(x.Float(), y.Float())
		}
	})
}

// valueOf names a cell of Map.Classes.
func valueOf(h *mapfile.Header, class any) mapfile.Value {
	switch v := class.(type) {
	case uint8:
		return mapfile.ValueOf(h, v)
	case int8:
		return mapfile.ValueOf(h, v)
	case uint16:
		return mapfile.ValueOf(h, v)
	case int16:
		return mapfile.ValueOf(h, v)
	case uint32:
		return mapfile.ValueOf(h, v)
	case int32:
		return mapfile.ValueOf(h, v)
	case uint64:
		return mapfile.ValueOf(h, v)
	case int64:
		return mapfile.ValueOf(h, v)
	case float32:
		return mapfile.ValueOf(h, v)
	case float64:
		return mapfile.ValueOf(h, v)
	}
	return mapfile.Value{Missing: true}
}
