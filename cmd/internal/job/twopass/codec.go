package twopass

import (
	"image"
	"math"
	"reflect"

	"github.com/gridflood/gridflood/region"
)

// codec turns the regions of one stream into records of so many words, and back.
type codec[R any] interface {
	words() int
	encode(record []uint64, r *R)
	decode(r *R, record []uint64)
}

// extras is the end of every record: a value, counts and measurements.
type extras struct {
	counts, measures int
	value            reflect.Value // a variable of the values' type, if there are values
}

func extrasOf(value any, counts []int64, measurements []region.Measurement) extras {
	c := extras{counts: len(counts), measures: len(measurements)}
	if value != nil {
		c.value = reflect.New(reflect.TypeOf(value)).Elem()
	}
	return c
}

func (c extras) words() int { return 1 + c.counts + 4*c.measures }

func (c extras) encode(record []uint64, value any, counts []int64, measurements []region.Measurement) {
	bits := math.Float64bits
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		record[0] = uint64(v.Int())
	case v.CanUint():
		record[0] = v.Uint()
	case v.CanFloat():
		record[0] = bits(v.Float())
	}
	rest := record[1:1]
	for _, n := range counts {
		rest = append(rest, uint64(n))
	}
	for _, m := range measurements {
		rest = append(rest, uint64(m.Cells), bits(m.Sum), bits(m.Min), bits(m.Max))
	}
}

// decode appends to counts and measurements.
func (c extras) decode(w []uint64, counts []int64, measurements []region.Measurement) (value any, _ []int64, _ []region.Measurement) {
	float := math.Float64frombits
	switch {
	case c.value.CanInt():
		c.value.SetInt(int64(w[0]))
	case c.value.CanUint():
		c.value.SetUint(w[0])
	case c.value.CanFloat():
		c.value.SetFloat(float(w[0]))
	}
	if w = w[1:]; c.value.IsValid() {
		value = c.value.Interface()
	}
	for range c.counts {
		counts, w = append(counts, int64(w[0])), w[1:]
	}
	for range c.measures {
		measurements, w = append(measurements, region.Measurement{Cells: int64(w[0]), Sum: float(w[1]), Min: float(w[2]), Max: float(w[3])}), w[4:]
	}
	return value, counts, measurements
}

func oneIf(yes bool) uint64 {
	if yes {
		return 1
	}
	return 0
}

type mapCodec struct {
	extras
	hasExtent bool
}

const mapWords = 9

func (c mapCodec) words() int { return mapWords + c.extras.words() + 2*int(oneIf(c.hasExtent)) }

func (c mapCodec) encode(record []uint64, r *region.Region) {
	bits := math.Float64bits
	*(*[mapWords]uint64)(record) = [...]uint64{
		uint64(r.Area), uint64(r.Perimeter),
		uint64(r.Box.Min.X)<<32 | uint64(r.Box.Max.X), uint64(r.Box.Min.Y), uint64(r.Box.Max.Y),
		uint64(r.First.X)<<1 | oneIf(r.Enclosed), uint64(r.Upright), bits(r.Centroid.X), bits(r.Centroid.Y),
	}
	c.extras.encode(record[mapWords:], r.Value, r.Counts, r.Measurements)
	if end := len(record); c.hasExtent {
		record[end-2], record[end-1] = bits(r.Extent.Area), bits(r.Extent.Perimeter)
	}
}

func (c mapCodec) decode(r *region.Region, w []uint64) {
	float := math.Float64frombits
	r.Area, r.Perimeter = int64(w[0]), int64(w[1])
	r.Box = image.Rect(int(w[2]>>32), int(w[3]), int(uint32(w[2])), int(w[4]))
	r.First, r.Enclosed, r.Upright = image.Pt(int(w[5]>>1), int(w[3])), w[5]&1 != 0, int64(w[6])
	r.Centroid.X, r.Centroid.Y = float(w[7]), float(w[8])
	r.Value, r.Counts, r.Measurements = c.extras.decode(w[mapWords:], r.Counts[:0], r.Measurements[:0])
	if end := len(w); c.hasExtent {
		r.Extent = region.Extent{Area: float(w[end-2]), Perimeter: float(w[end-1])}
	}
}
