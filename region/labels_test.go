package region_test

import (
	"cmp"
	"errors"
	"image"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
)

// plainContacts looks right of each cell, and below it.
func (c trial) plainContacts(labels *grid.Grid[uint32]) (contacts []region.Contact) {
	sides := map[[2]int]int64{}
	for p := range c.mask.Cells() {
		for _, step := range []image.Point{{1, 0}, {0, 1}} {
			if q, _ := c.neighbour(p, step); q.In(c.mask.Bounds()) {
				if a, b := int(labels.At(p.X, p.Y)), int(labels.At(q.X, q.Y)); a != 0 && b != 0 && a != b {
					sides[[2]int{min(a, b), max(a, b)}]++
				}
			}
		}
	}
	for _, pair := range slices.SortedFunc(maps.Keys(sides), func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) }) {
		contacts = append(contacts, region.Contact{A: pair[0], B: pair[1], Sides: sides[pair]})
	}
	return contacts
}

// checkLabelOrder puts each of the rising labels in two pieces, the last one first.
func checkLabelOrder[T grid.Number](t *testing.T, background T, rising ...T) {
	t.Helper()
	g := grid.New[T](1500, 3)
	g.Set(1100, 1, background)
	for i, label := range rising {
		g.Set(len(rising)-i, 0, label)
		g.Set(1400+i, 2, label)
	}
	set := must(region.FindByValue(g, nil, region.Options{Labels: true, Workers: 3}))
	if got := set.Values().([]T); !slices.Equal(got, rising) || set.Stats()[0].Perimeter != 8 {
		t.Errorf("the labels are %v, want %v; the first has %+v", got, rising, set.Stats()[0])
	}
	var want []region.ContactOf[T]
	for i := 1; i < len(rising); i++ {
		want = append(want, region.ContactOf[T]{A: rising[i-1], B: rising[i], Sides: 2})
	}
	if got := must(region.LabelContacts(t.Context(), g, nil, region.Options{})); !slices.Equal(got, want) {
		t.Errorf("the contacts are %v, want %v", got, want)
	}
}

func TestLabelsRiseInEveryType(t *testing.T) {
	checkLabelOrder[int8](t, 0, -128, -1, 1, 127)
	checkLabelOrder[uint16](t, 0, 1, 256, 65535)
	checkLabelOrder[int64](t, 0, math.MinInt64, -1, 1<<32, 1<<53, 1<<53+1, math.MaxInt64)
	checkLabelOrder[int64](t, 0, math.MinInt32, math.MaxInt32)
	checkLabelOrder[uint32](t, 0, 1, 1<<31, math.MaxUint32)
	checkLabelOrder(t, 0, 1, 1.5)
	checkLabelOrder[uint64](t, 0, 1, 1<<32, 1<<63, math.MaxUint64)
	checkLabelOrder(t, float32(math.NaN()), -1e20, -2, -1, 3, 1e20)
	checkLabelOrder(t, math.Copysign(0, -1), -2, 1)
}

func TestLabelsNeedValues(t *testing.T) {
	if _, err := region.Find(grid.NewMask(2, 2), region.Options{Labels: true}); err == nil {
		t.Error("a mask was taken for a label image")
	}
}

func TestFindChargesForLabelsAndNotForTheirPieces(t *testing.T) {
	few, many := grid.New[int](100, 100), grid.New[int](100, 100)
	for i := range few.Cells {
		few.Cells[i], many.Cells[i] = 1+i%3, 1+i
	}
	o := region.Options{Labels: true, Workers: 1, MaxMemory: 2 << 20}
	if _, err := region.FindByValue(few, nil, o); err != nil {
		t.Error(err)
	}
	if _, err := region.FindByValue(many, nil, o); !errors.As(err, new(*grid.MemoryError)) {
		t.Errorf("with many labels the error is %v", err)
	}
}

func TestWhatGrowsWithTheLabelsKeepsToTheLimit(t *testing.T) {
	const width, limit = 1000, 4 << 20
	stream := region.Stream{Options: region.Options{Labels: true, MaxMemory: limit}, Complete: func(*region.Region) error { return nil }}
	contacts := region.ContactCounter{MaxMemory: limit}
	row := grid.New[int](width, 1)
	for y := range 100 {
		for x := range width {
			row.Cells[x] = 1 + y*width + x
			contacts.Add(region.Run{Y: y, X0: x, X1: x + 1, Region: row.Cells[x]})
		}
		if err := stream.Add(t.Context(), region.Band{Values: row}); err != nil && y < 3 {
			t.Fatalf("row %d: %v", y, err)
		}
	}
	_, err := contacts.Contacts()
	for _, err := range []error{err, stream.Close(t.Context())} {
		if !errors.As(err, new(*grid.MemoryError)) {
			t.Errorf("the error is %v", err)
		}
	}
}
