package twopass

import (
	"image"
	"math"
	"reflect"

	"github.com/gridflood/gridflood/region"
)

// codec turns the regions of one stream into records of words, and back.
type codec struct {
	counts, measures int
	hasExtent        bool
	value            reflect.Value // a variable of the values' type, if there are values
}

func codecFor(r *region.Region, hasExtent bool) codec {
	c := codec{counts: len(r.Counts), measures: len(r.Measurements), hasExtent: hasExtent}
	if r.Value != nil {
		c.value = reflect.New(reflect.TypeOf(r.Value)).Elem()
	}
	return c
}

const fixedWords = 10

func (c codec) words() int {
	words := fixedWords + c.counts + 4*c.measures
	if c.hasExtent {
		words += 2
	}
	return words
}

func (c codec) encode(record []uint64, r *region.Region) {
	var value, enclosed uint64
	switch v := reflect.ValueOf(r.Value); {
	case v.CanInt():
		value = uint64(v.Int())
	case v.CanUint():
		value = v.Uint()
	case v.CanFloat():
		value = math.Float64bits(v.Float())
	}
	if r.Enclosed {
		enclosed = 1
	}
	bits := math.Float64bits
	*(*[fixedWords]uint64)(record) = [...]uint64{
		uint64(r.Area), uint64(r.Perimeter),
		uint64(r.Box.Min.X)<<32 | uint64(r.Box.Max.X), uint64(r.Box.Min.Y), uint64(r.Box.Max.Y),
		uint64(r.First.X)<<1 | enclosed, uint64(r.Upright), bits(r.Centroid.X), bits(r.Centroid.Y),
		value,
	}
	rest := record[fixedWords:fixedWords]
	for _, n := range r.Counts {
		rest = append(rest, uint64(n))
	}
	for _, m := range r.Measurements {
		rest = append(rest, uint64(m.Cells), bits(m.Sum), bits(m.Min), bits(m.Max))
	}
	if c.hasExtent {
		_ = append(rest, bits(r.Extent.Area), bits(r.Extent.Perimeter))
	}
}

func (c codec) decode(r *region.Region, w []uint64) {
	float := math.Float64frombits
	r.Area, r.Perimeter = int64(w[0]), int64(w[1])
	r.Box = image.Rect(int(w[2]>>32), int(w[3]), int(uint32(w[2])), int(w[4]))
	r.First, r.Enclosed, r.Upright = image.Pt(int(w[5]>>1), int(w[3])), w[5]&1 != 0, int64(w[6])
	r.Centroid.X, r.Centroid.Y = float(w[7]), float(w[8])
	switch value := w[9]; {
	case c.value.CanInt():
		c.value.SetInt(int64(value))
	case c.value.CanUint():
		c.value.SetUint(value)
	case c.value.CanFloat():
		c.value.SetFloat(float(value))
	}
	if c.value.IsValid() {
		r.Value = c.value.Interface()
	}
	r.Counts, r.Measurements, w = r.Counts[:0], r.Measurements[:0], w[fixedWords:]
	for range c.counts {
		r.Counts, w = append(r.Counts, int64(w[0])), w[1:]
	}
	for range c.measures {
		r.Measurements, w = append(r.Measurements, region.Measurement{Cells: int64(w[0]), Sum: float(w[1]), Min: float(w[2]), Max: float(w[3])}), w[4:]
	}
	if c.hasExtent {
		r.Extent = region.Extent{Area: float(w[0]), Perimeter: float(w[1])}
	}
}
