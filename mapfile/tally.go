package mapfile

import (
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// tally is what one pass learns of a map's values.
type tally struct {
	stored            *raster.Header
	withData, missing int64
	least, greatest   uint64 // keys
	fractions         bool   // some value is not a whole number
	brightest         uint32 // of true colour
	// counts goes by key or by colour, and is nil when there are too many.
	counts map[uint64]int64
	// histogram goes by the bits of a sample, if it has at most 16.
	histogram []int64
}

// tallyOf counts no values, and leaves src to be read again.
func tallyOf(src Source) (*tally, error) {
	t := new(tally)
	return t, t.take(src, true)
}

func (t *tally) take(src Source, again bool) error {
	h := &src.header().stored
	t.stored, t.least = h, math.MaxUint64
	if h.Type.Size() <= 2 {
		t.histogram = make([]int64, lastKey(h.Type)+1)
	}
	if err := src.eachBand(again, t.add); err != nil {
		return err
	}
	if !h.Coloured {
		t.readHistogram()
	}
	return nil
}

// valueRange returns what t has found, as a writer needs it.
func (t *tally) valueRange() *Range {
	r := &Range{Fractions: t.fractions, Missing: t.missing > 0}
	if t.withData > 0 {
		r.Least, r.Greatest = t.number(t.least), t.number(t.greatest)
	}
	return r
}

func (t *tally) sample(key uint64) raster.Sample { return sampleOfKey(t.stored.Type, key) }

func (t *tally) number(key uint64) float64 { return t.stored.Type.Float(t.sample(key)) }

func (t *tally) add(m *Map) error {
	switch b := m.band; {
	case t.stored.Coloured:
		t.addColours(b)
	case b.Type.Size() == 1:
		countBytes(t.histogram, b.Bytes)
	case b.Type.Size() == 2:
		for _, v := range raster.View[uint16](b) {
			t.histogram[v]++
		}
	case b.Type == raster.Uint32:
		addWide(t, raster.View[uint32](b))
	case b.Type == raster.Int32:
		addWide(t, raster.View[int32](b))
	case b.Type == raster.Uint64:
		addWide(t, raster.View[uint64](b))
	case b.Type == raster.Int64:
		addWide(t, raster.View[int64](b))
	case b.Type == raster.Float32:
		addWide(t, raster.View[float32](b))
	default:
		addWide(t, raster.View[float64](b))
	}
	return nil
}

// countBytes counts in four tables, so that a run of one value does not wait on
// one counter.
func countBytes(histogram []int64, cells []uint8) {
	var tables [4][256]int64
	for ; len(cells) >= 4; cells = cells[4:] {
		tables[0][cells[0]]++
		tables[1][cells[1]]++
		tables[2][cells[2]]++
		tables[3][cells[3]]++
	}
	for _, v := range cells {
		histogram[v]++
	}
	for v := range 256 {
		histogram[v] += tables[0][v] + tables[1][v] + tables[2][v] + tables[3][v]
	}
}

func (t *tally) readHistogram() {
	missing := missingKeys(t.stored)
	for bits, cells := range t.histogram {
		switch key := keyOfBits(t.stored.Type, uint64(bits)); {
		case cells == 0:
		case missing.contains(key):
			t.missing += cells
			t.histogram[bits] = 0
		default:
			t.withData += cells
			t.least, t.greatest = min(t.least, key), max(t.greatest, key)
			t.count(key, cells)
		}
	}
}

func (t *tally) count(key uint64, cells int64) {
	if t.counts == nil {
		return
	}
	if t.counts[key] += cells; len(t.counts) > maxCounts {
		t.counts = nil
	}
}

func addWide[T grid.Number](t *tally, cells []T) {
	h := t.stored
	noData, hasNoData, isFloat := raster.ValueOf[T](h.NoData), h.HasNoData, h.Type.IsFloat()
	isMissing := func(v T) bool { return v != v || hasNoData && v == noData }
	key := func(v T) uint64 {
		if v == 0 {
			v = 0 // and not -0
		}
		return keyOf(h.Type, raster.SampleOf(v))
	}
	first := slices.IndexFunc(cells, func(v T) bool { return !isMissing(v) })
	if first < 0 {
		t.missing += int64(len(cells))
		return
	}
	least, greatest, missing := cells[first], cells[first], 0
	for _, v := range cells {
		switch {
		case isMissing(v):
			missing++
		case v < least:
			least = v
		case v > greatest:
			greatest = v
		}
	}
	t.missing += int64(missing)
	t.withData += int64(len(cells) - missing)
	t.least, t.greatest = min(t.least, key(least)), max(t.greatest, key(greatest))
	if isFloat && !t.fractions {
		t.fractions = slices.ContainsFunc(cells, func(v T) bool { return float64(v) != math.Trunc(float64(v)) && !isMissing(v) })
	}
	for len(cells) > 0 && t.counts != nil {
		run := 1
		for run < len(cells) && cells[run] == cells[0] {
			run++
		}
		if !isMissing(cells[0]) {
			t.count(key(cells[0]), int64(run))
		}
		cells = cells[run:]
	}
}

func (t *tally) addColours(b raster.Band) {
	for i := 0; i < len(b.Colours); {
		colour, sample, run := b.Colours[i], b.At(i), 1
		// Deep colours that round to one may still differ in brightness.
		for i+run < len(b.Colours) && b.Colours[i+run] == colour && (b.Type == raster.Uint8 || b.At(i+run) == sample) {
			run++
		}
		if i += run; colour&alphaBits == 0 || t.stored.IsMissing(sample) {
			t.missing += int64(run)
			continue
		}
		key := keyOf(b.Type, sample)
		if t.withData == 0 || key > t.greatest {
			t.greatest, t.brightest = key, colour
		}
		t.least = min(t.least, key)
		t.withData += int64(run)
		t.count(uint64(colour), int64(run))
		if t.histogram != nil {
			t.histogram[b.Type.Bits(sample)] += int64(run)
		}
	}
}
