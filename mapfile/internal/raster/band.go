package raster

import (
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
)

// Type is the type of a map's samples.
type Type uint8

// The sample types. Narrower samples in a file are widened to the next of these.
const (
	Uint8 Type = iota
	Int8
	Uint16
	Int16
	Uint32
	Int32
	Uint64
	Int64
	Float32
	Float64
)

// Size returns the bytes in one sample.
func (t Type) Size() int { return [...]int{1, 1, 2, 2, 4, 4, 8, 8, 4, 8}[t] }

// IsFloat reports whether t is Float32 or Float64.
func (t Type) IsFloat() bool { return t >= Float32 }

// IsSigned reports whether t holds negative numbers.
func (t Type) IsSigned() bool { return t.IsFloat() || t%2 == 1 }

func (t Type) String() string {
	return [...]string{"uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64"}[t]
}

// Sample is one sample of any Type, held exactly. Only the header's Type says
// how to read it.
type Sample uint64

// SampleOf returns the Sample that holds value.
func SampleOf[T grid.Number](value T) (s Sample) {
	*(*T)(unsafe.Pointer(&s)) = value
	return s
}

// ValueOf is the inverse of SampleOf.
func ValueOf[T grid.Number](s Sample) T { return *(*T)(unsafe.Pointer(&s)) }

// Band is some whole rows of a map, with no gap between them.
type Band struct {
	Width, Rows int
	Type        Type
	// Bytes holds the samples in this machine's byte order, aligned for Type.
	Bytes []byte
	// Colours holds 0xAARRGGBB for each cell if the header is Coloured, and is
	// nil otherwise. Alpha 0 is no-data.
	Colours []uint32
}

// NewBand returns a band of zeros. The caller has checked that it fits in memory.
func NewBand(h *Header, rows int) Band {
	cells := h.Width * rows
	size := cells * h.Type.Size()
	words := mem.Make[uint64]((size + 7) / 8)
	b := Band{Width: h.Width, Rows: rows, Type: h.Type, Bytes: BytesOf(words)[:size]}
	if h.Coloured {
		b.Colours = mem.Make[uint32](cells)
	}
	return b
}

// Slice returns the rows [from, to) of b, sharing their memory.
func (b Band) Slice(from, to int) Band {
	rowBytes := b.Width * b.Type.Size()
	b.Rows, b.Bytes = to-from, b.Bytes[from*rowBytes:to*rowBytes]
	if b.Colours != nil {
		b.Colours = b.Colours[from*b.Width : to*b.Width]
	}
	return b
}

// View returns the samples of b as T, which must be as wide as b.Type.
func View[T grid.Number](b Band) []T {
	var sample T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b.Bytes))), len(b.Bytes)/int(unsafe.Sizeof(sample)))
}

// BytesOf returns the memory of samples.
func BytesOf[T grid.Number](samples []T) []byte {
	var sample T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(samples))), len(samples)*int(unsafe.Sizeof(sample)))
}

func bytesOfSample(s *Sample, t Type) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(s)), t.Size())
}

// Resize makes b a band of so many rows of h, with undefined contents, in its
// own memory if that is large enough.
func (b *Band) Resize(h *Header, rows int) {
	cells := h.Width * rows
	if size := cells * h.Type.Size(); b.Type != h.Type || size > cap(b.Bytes) || h.Coloured != (b.Colours != nil) || h.Coloured && cells > cap(b.Colours) {
		*b = Band{Type: h.Type, Bytes: mem.Aligned(size)}
		if h.Coloured {
			b.Colours = View[uint32](Band{Bytes: mem.Aligned(4 * cells)})
		}
	}
	b.Width, b.Rows = h.Width, rows
	b.Bytes = b.Bytes[:cells*h.Type.Size()]
	if h.Coloured {
		b.Colours = b.Colours[:cells]
	}
}
