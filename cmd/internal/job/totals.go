package job

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/gridflood/gridflood/internal/exact"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// Sum adds up some regions.
type Sum struct {
	// Edge counts the sides of cells on their outlines, of which some are upright and, in a volume, some level.
	Count, Area, Edge, upright, level int64
	Core                              region.Core
	// These are their extents, if the request is geodesic.
	trueArea, trueEdge exact.Sum
}

func (s *Sum) add(r *region.Region, deep *Deep) {
	s.level += deep.Level
	s.Count, s.Area, s.Edge, s.upright = s.Count+1, s.Area+r.Area, s.Edge+r.Perimeter, s.upright+r.Upright
	if r.Extent.Area != 0 {
		s.trueArea.Add(exact.Of(r.Extent.Area))
		s.trueEdge.Add(exact.Of(r.Extent.Perimeter))
	}
}

func (s *Sum) addCore(c region.Core) {
	s.Core = region.Core{Cells: s.Core.Cells + c.Cells, Area: s.Core.Area + c.Area}
}

// ExtentOf returns the size of a region in the world's units.
func (r *Result) ExtentOf(one *Region) region.Extent {
	if r.Sizes != nil {
		return one.Extent
	}
	return r.flatExtent(one.Area, one.Perimeter, one.Upright, one.Level)
}

// ExtentOfAll is ExtentOf for a sum of regions.
func (r *Result) ExtentOfAll(all *Sum) region.Extent {
	if r.Sizes != nil {
		return region.Extent{Area: all.trueArea.Float(), Perimeter: all.trueEdge.Float()}
	}
	return r.flatExtent(all.Area, all.Edge, all.upright, all.level)
}

func (r *Result) flatExtent(cells, sides, upright, level int64) region.Extent {
	width, height := r.World.CellSize()
	perimeter := float64(float64(sides-upright-level)*width) + float64(float64(upright)*height)
	if r.IsVolume() {
		perimeter = float64(perimeter*r.World.CellDepth()) + float64(float64(level)*width*height)
	}
	return region.Extent{Area: r.WorldArea(cells), Perimeter: perimeter}
}

// CoreArea returns the area of a core, or of a sum of them, in the world's units.
func (r *Result) CoreArea(core region.Core) float64 {
	if r.Sizes != nil {
		return core.Area
	}
	return r.WorldArea(core.Cells)
}

// Totals is what is kept of all regions, in memory that does not grow with their number.
type Totals struct {
	Sum
	// Counts has a sum for each of the request's.
	Counts []int64

	// measured says which of the request's measures have found a number.
	measured []bool
	// classes has a row for each value, or is nil once there are too many.
	classes    map[any]*Class
	maxClasses int
	// largest holds at least the FewRegions greatest, in no set order.
	largest []Region
	// A region must beat least to be one of them.
	least region.Region
}

// Class is the regions of one value.
type Class struct {
	// Value is as a region's.
	Value any
	Sum
	// Measurements has an entry for each of the request's measures.
	Measurements []region.Measurement
	// sums keeps the order in which regions complete from showing in those.
	sums []exact.Sum
}

const bytesPerClass, bytesPerMeasure = 224, 48

// FewRegions is the most regions that [Regions.Largest] gives.
const FewRegions = 30

func (t *Totals) add(r *region.Region, deep *Deep) {
	t.Sum.add(r, deep)
	for i, m := range r.Measurements {
		t.measured[i] = t.measured[i] || m.Cells > 0
	}
	for i, n := range r.Counts {
		t.Counts[i] += n
	}
	if t.classes != nil {
		t.addToClass(r, deep)
	}
	if (r.Area >= t.least.Area || r.Extent.Area != 0) && bySize(r, &t.least) < 0 {
		kept := *r
		kept.Counts, kept.Measurements = slices.Clone(r.Counts), slices.Clone(r.Measurements)
		if t.largest = append(t.largest, Region{Region: &kept, Deep: *deep}); len(t.largest) > 8*FewRegions {
			t.least = *t.keepLargest()[FewRegions-1].Region
		}
	}
}

// nan stands for NaN, which as a key would never be found again.
type nan struct{}

func classKey(value any) any {
	if key := value; key == value {
		return key
	}
	return nan{}
}

func (t *Totals) addToClass(r *region.Region, deep *Deep) {
	key := classKey(r.Value)
	c := t.classes[key]
	if c == nil {
		if len(t.classes) == t.maxClasses {
			t.classes = nil
			return
		}
		c = &Class{Value: r.Value, Measurements: make([]region.Measurement, len(r.Measurements)), sums: make([]exact.Sum, len(r.Measurements))}
		t.classes[key] = c
	}
	c.add(r, deep)
	for i, m := range r.Measurements {
		if m.Cells == 0 {
			continue
		}
		all := &c.Measurements[i]
		if all.Cells > 0 {
			m.Min, m.Max = min(m.Min, all.Min), max(m.Max, all.Max)
		}
		c.sums[i].Add(exact.Of(m.Sum))
		*all = region.Measurement{Cells: all.Cells + m.Cells, Sum: c.sums[i].Float(), Min: m.Min, Max: m.Max}
	}
}

// bySize puts the greater region first: by true area, if they have one.
func bySize(a, b *region.Region) int {
	switch {
	case a.Extent.Area != b.Extent.Area:
		return cmp.Compare(b.Extent.Area, a.Extent.Area)
	case a.Area != b.Area:
		return cmp.Compare(b.Area, a.Area)
	}
	return cmp.Or(cmp.Compare(a.First.Y, b.First.Y), cmp.Compare(a.First.X, b.First.X))
}

// keepLargest returns at most FewRegions regions, the greatest first.
func (t *Totals) keepLargest() []Region {
	slices.SortFunc(t.largest, func(a, b Region) int { return bySize(a.Region, b.Region) })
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
