package raster

import (
	"math"
	"strconv"

	"github.com/gridflood/gridflood/grid"
)

// Limits returns the least and the greatest value of t, as near as a float64 can.
func (t Type) Limits() (least, greatest float64) {
	bits := 8 * t.Size()
	switch {
	case t.IsFloat():
		return math.Inf(-1), math.Inf(1)
	case t.IsSigned():
		return -math.Ldexp(1, bits-1), math.Ldexp(1, bits-1) - 1
	}
	return 0, math.Ldexp(1, bits) - 1
}

// Holds reports whether t stores v exactly.
func (t Type) Holds(v float64) bool {
	switch t {
	case Float64:
		return true
	case Float32:
		return float64(float32(v)) == v || v != v
	}
	least, greatest := t.Limits()
	return v == math.Trunc(v) && least <= v && v < greatest+1
}

// Narrowest returns the smallest integer type that holds both whole numbers, or
// Float64. It passes over Int8, which many programs take for Uint8.
func Narrowest(least, greatest float64) Type {
	for t := Uint8; t < Float32; t++ {
		if t != Int8 && t.Holds(least) && t.Holds(greatest) {
			return t
		}
	}
	return Float64
}

// Sample returns the sample of type t for v, which t must hold unless it is a float.
func (t Type) Sample(v float64) Sample {
	var s Sample
	FromFloats(Band{Type: t, Bytes: bytesOfSample(&s, t)}, []float64{v})
	return s
}

// Float returns the value of a sample of type t.
func (t Type) Float(s Sample) float64 {
	var v [1]float64
	Convert(v[:], Band{Type: t, Bytes: bytesOfSample(&s, t)})
	return v[0]
}

// Bits returns the bits of a sample of type t, as an unsigned number.
func (t Type) Bits(s Sample) uint64 {
	switch t.Size() {
	case 1:
		return uint64(ValueOf[uint8](s))
	case 2:
		return uint64(ValueOf[uint16](s))
	case 4:
		return uint64(ValueOf[uint32](s))
	}
	return uint64(s)
}

// FromBits is the inverse of Bits.
func (t Type) FromBits(bits uint64) Sample {
	switch t.Size() {
	case 1:
		return SampleOf(uint8(bits))
	case 2:
		return SampleOf(uint16(bits))
	case 4:
		return SampleOf(uint32(bits))
	}
	return Sample(bits)
}

// AppendText appends the shortest text that reads back as the sample.
func (t Type) AppendText(dst []byte, s Sample) []byte {
	switch {
	case t.IsFloat():
		return AppendFloat(dst, t.Float(s), 8*t.Size())
	case t.IsSigned():
		unused := 64 - 8*t.Size()
		return strconv.AppendInt(dst, int64(t.Bits(s)<<unused)>>unused, 10)
	}
	return strconv.AppendUint(dst, t.Bits(s), 10)
}

// AppendFloat appends the shortest text that reads back as a float of so many
// bits. Only a very large or small number gets an exponent.
func AppendFloat(dst []byte, v float64, bits int) []byte {
	size := math.Abs(v)
	switch {
	case math.IsInf(v, 1):
		return append(dst, "inf"...)
	case math.IsInf(v, -1):
		return append(dst, "-inf"...)
	case size != 0 && size < 1e-5 || size >= 1e15:
		return strconv.AppendFloat(dst, v, 'e', -1, bits)
	case v == math.Trunc(v):
		return strconv.AppendInt(dst, int64(v), 10)
	}
	return strconv.AppendFloat(dst, v, 'f', -1, bits)
}

// At returns the i-th sample of b.
func (b Band) At(i int) (s Sample) {
	copy(bytesOfSample(&s, b.Type), b.Bytes[i*b.Type.Size():])
	return s
}

// IsMissing reports whether a sample is NaN or the no-data value.
func (h *Header) IsMissing(s Sample) bool {
	if h.Type.IsFloat() {
		v := h.Type.Float(s)
		return v != v || h.HasNoData && v == h.Type.Float(h.NoData)
	}
	return h.HasNoData && s == h.NoData
}

// NoDataTolerance returns how far a float may lie from the no-data value v, and
// count as it. Such a value is often printed to fewer digits than a cell has,
// above all the least float32. GDAL allows about as much.
func NoDataTolerance(v float64) float64 {
	switch size := math.Abs(v); {
	case Int32.Holds(v) || v-v != 0:
		return 0
	case size > 1e30:
		return 1e-5 * size
	default:
		return 0x1p-21 * size
	}
}

// Convert casts the samples of src to D.
func Convert[D grid.Number](dst []D, src Band) {
	switch src.Type {
	case Uint8:
		cast(dst, View[uint8](src))
	case Int8:
		cast(dst, View[int8](src))
	case Uint16:
		cast(dst, View[uint16](src))
	case Int16:
		cast(dst, View[int16](src))
	case Uint32:
		cast(dst, View[uint32](src))
	case Int32:
		cast(dst, View[int32](src))
	case Uint64:
		cast(dst, View[uint64](src))
	case Int64:
		cast(dst, View[int64](src))
	case Float32:
		cast(dst, View[float32](src))
	case Float64:
		cast(dst, View[float64](src))
	}
}

// ConvertBand casts the samples of src to the type of dst.
func ConvertBand(dst, src Band) {
	switch dst.Type {
	case Uint8:
		Convert(View[uint8](dst), src)
	case Int8:
		Convert(View[int8](dst), src)
	case Uint16:
		Convert(View[uint16](dst), src)
	case Int16:
		Convert(View[int16](dst), src)
	case Uint32:
		Convert(View[uint32](dst), src)
	case Int32:
		Convert(View[int32](dst), src)
	case Uint64:
		Convert(View[uint64](dst), src)
	case Int64:
		Convert(View[int64](dst), src)
	case Float32:
		Convert(View[float32](dst), src)
	case Float64:
		Convert(View[float64](dst), src)
	}
}

// ConvertExactly is ConvertBand, and returns the index of the first sample that
// the type of dst cannot hold, or -1.
func ConvertExactly(dst, src Band) int {
	const piece = 1024
	var before, after [piece]float64
	var spare [piece]uint64
	ConvertBand(dst, src)
	cells := len(src.Bytes) / src.Type.Size()
	part := func(b Band, from, n int) Band {
		return Band{Type: b.Type, Bytes: b.Bytes[from*b.Type.Size():][:n*b.Type.Size()]}
	}
	for from := 0; from < cells; from += piece {
		n := min(piece, cells-from)
		old, converted, back := part(src, from, n), part(dst, from, n), part(Band{Type: src.Type, Bytes: BytesOf(spare[:])}, 0, n)
		Convert(before[:], old)
		Convert(after[:], converted)
		ConvertBand(back, converted)
		for i, v := range before[:n] {
			changed := v != after[i] && (v == v || after[i] == after[i])
			// Beyond 2^53 a float64 no longer tells integers apart.
			if changed || math.Abs(v) >= 1<<53 && (back.At(i) != old.At(i) || src.Type.IsFloat() && !dst.Type.Holds(v) || dst.Type.IsFloat() && !src.Type.Holds(v)) {
				return from + i
			}
		}
	}
	return -1
}

// FromFloats casts values to the type of dst.
func FromFloats(dst Band, values []float64) {
	ConvertBand(dst, Band{Type: Float64, Bytes: BytesOf(values)})
}

func cast[D, S grid.Number](dst []D, src []S) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = D(v)
	}
}
