package job

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// Totals is what is kept of all regions, in memory that does not grow with their number.
type Totals struct {
	Count, Area int64
	// Counts has a sum for each of the request's.
	Counts []int64

	measuredAny bool
	// classes has a row for each value, or is nil once there are too many.
	classes    map[any]*Class
	maxClasses int
	// largest holds at least the FewRegions greatest, in no set order.
	largest []region.Region
	// A region must beat these to be one of them.
	leastArea, lastPiece int64
}

// Class is the regions of one value.
type Class struct {
	// Value is as a region's.
	Value any
	// Edge counts the sides of cells on their outlines, of which some are upright.
	Patches, Area, Edge, Upright int64
}

// FewRegions is the most regions that [Regions.Largest] gives.
const FewRegions = 30

// nan stands for NaN, which as a key would never be found again.
type nan struct{}

func (t *Totals) add(r *region.Region) {
	t.Count++
	t.Area += r.Area
	t.measuredAny = t.measuredAny || r.Measurement.Cells > 0
	for i, n := range r.Counts {
		t.Counts[i] += n
	}
	if r.Value != nil && t.classes != nil {
		t.addToClass(r)
	}
	if r.Area > t.leastArea || r.Area == t.leastArea && r.Piece < t.lastPiece {
		t.largest = append(t.largest, *r)
		t.largest[len(t.largest)-1].Counts = slices.Clone(r.Counts)
		if len(t.largest) > 8*FewRegions {
			least := &t.keepLargest()[FewRegions-1]
			t.leastArea, t.lastPiece = least.Area, least.Piece
		}
	}
}

func (t *Totals) addToClass(r *region.Region) {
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
		c = &Class{Value: r.Value}
		t.classes[key] = c
	}
	c.Patches, c.Area, c.Edge, c.Upright = c.Patches+1, c.Area+r.Area, c.Edge+r.Perimeter, c.Upright+r.Upright
}

// keepLargest returns at most FewRegions regions, the greatest first.
func (t *Totals) keepLargest() []region.Region {
	slices.SortFunc(t.largest, func(a, b region.Region) int {
		return cmp.Or(cmp.Compare(b.Area, a.Area), cmp.Compare(a.Piece, b.Piece))
	})
	t.largest = t.largest[:min(FewRegions, len(t.largest))]
	return t.largest
}

// sortedClasses returns the classes in order of number, or of text.
func (t *Totals) sortedClasses(h *mapfile.Header) []*Class {
	sorted := slices.AppendSeq(make([]*Class, 0, len(t.classes)), maps.Values(t.classes))
	slices.SortFunc(sorted, func(a, b *Class) int {
		switch x, y := reflect.ValueOf(a.Value), reflect.ValueOf(b.Value); {
		case HoldsSymbols(h):
			return cmp.Compare(ValueOf(h, a.Value).Text, ValueOf(h, b.Value).Text)
		case x.CanInt():
			return cmp.Compare(x.Int(), y.Int())
		case x.CanUint():
			return cmp.Compare(x.Uint(), y.Uint())
		default:
			return cmp.Compare(x.Float(), y.Float())
		}
	})
	return sorted
}

// ValueOf names a cell of Map.Classes, such as a region's Value.
func ValueOf(h *mapfile.Header, class any) mapfile.Value {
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
