package pixel

import (
	"fmt"
	"slices"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/mapfile/internal/kernel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// piece is how many pixels go through scratch memory at a time. It is a
// multiple of 8, so that every piece starts on a byte.
const piece = 4096

// Decoder converts stored pixels. Each goroutine needs its own copy, taken
// before the first use.
type Decoder struct {
	layout     Layout
	size       int    // of a sample in the band
	rgb        [3]int // the channels to show, all the same for a grey
	alpha      int    // the channel of opacity, or -1
	coloured   bool
	keyed      bool     // layout.Missing marks transparent colours
	greatest   uint32   // a sample above it breaks the file
	top, white uint32   // the white of the file, and that of the band
	table      []uint16 // from sample to brightness, or nil if they are equal

	wide []uint64
}

// InPlace reports whether stored pixels can be read into the band itself, and
// be decoded there.
func (d *Decoder) InPlace() bool { return d.layout.Channels == 1 && d.layout.Bits == 8*d.size }

// Decode fills the n cells of dst that start at the given one, counted from the
// band's first, with the first n pixels of src.
func (d *Decoder) Decode(dst *raster.Band, cell, n int, src []byte) error {
	l := &d.layout
	values := dst.Bytes[cell*d.size : (cell+n)*d.size]
	if l.Channels == 1 {
		if l.Bits == 1 && d.table != nil && d.greatest > 0 {
			kernel.Expand(values, src, uint8(d.table[0]), uint8(d.table[1]))
			return nil
		}
		l.widen(values, src, d.size)
		if err := d.check(values); err != nil {
			return err
		}
		d.shade(values)
		return nil
	}
	for done := 0; done < n; done += piece {
		count := min(piece, n-done)
		samples := src[l.RowBytes(done):l.RowBytes(done+count)]
		if l.Bits != 8 {
			size := count * l.Channels * d.size
			d.wide = mem.Resize(d.wide, (size+7)/8)
			wide := raster.BytesOf(d.wide)[:size]
			l.widen(wide, samples, d.size)
			samples = wide
		}
		if err := d.check(samples); err != nil {
			return err
		}
		part := values[done*d.size:][:count*d.size]
		switch {
		case !d.coloured:
			Gather(part, samples[d.rgb[0]*d.size:], d.size, l.Channels)
			d.shade(part)
		case d.size == 2:
			colour(d, View[uint16](part), dst.Colours[cell+done:], View[uint16](samples))
		case d.table == nil && !d.keyed:
			kernel.Colours(part, dst.Colours[cell+done:], samples, l.Channels, [4]int{d.rgb[2], d.rgb[1], d.rgb[0], d.alpha})
		default:
			colour(d, part, dst.Colours[cell+done:], samples)
		}
	}
	return nil
}

// DecodeFrom is Decode for the n pixels that follow the first skip of src.
func (d *Decoder) DecodeFrom(dst *raster.Band, cell, n int, src []byte, skip int) error {
	l := &d.layout
	if lead := skip % 8; lead*l.Channels*l.Bits%8 != 0 {
		// Up to the next pixel that starts on a byte, go through eight spare cells.
		var values [8]uint64
		var colours [8]uint32
		spare := raster.Band{Bytes: raster.BytesOf(values[:]), Colours: colours[:]}
		count := min(8-lead, n)
		if err := d.Decode(&spare, 0, lead+count, src[l.RowBytes(skip-lead):]); err != nil {
			return err
		}
		copy(dst.Bytes[cell*d.size:][:count*d.size], spare.Bytes[lead*d.size:])
		if d.coloured {
			copy(dst.Colours[cell:][:count], colours[lead:])
		}
		cell, n, skip = cell+count, n-count, skip+count
	}
	return d.Decode(dst, cell, n, src[l.RowBytes(skip):])
}

func (d *Decoder) check(samples []byte) error {
	if d.greatest > 0xffff || len(samples) == 0 {
		return nil
	}
	var found uint32
	if d.size == 2 {
		found = uint32(slices.Max(View[uint16](samples)))
	} else if anyAbove(samples, uint8(d.greatest)) {
		found = uint32(slices.Max(samples))
	}
	if found <= d.greatest {
		return nil
	}
	if d.layout.Model == Indexed {
		return fmt.Errorf("the index %d is beyond a palette of %d", found, d.greatest+1)
	}
	return fmt.Errorf("the sample %d is above the maximum of %d", found, d.greatest)
}

func anyAbove(samples []byte, greatest uint8) bool {
	var above [piece / 64]uint64
	for part := range slices.Chunk(samples, piece) {
		simd.PackRange(above[:], part, greatest+1, 255)
		if slices.Max(above[:simd.Words(len(part))]) != 0 {
			return true
		}
	}
	return false
}

func (d *Decoder) shade(values []byte) {
	if d.table == nil {
		return
	}
	if d.size == 2 {
		wide := View[uint16](values)
		for i, v := range wide {
			wide[i] = d.table[v]
		}
		return
	}
	table := (*[256]uint16)(d.table)
	for i, v := range values {
		values[i] = uint8(table[v])
	}
}

// colour writes the brightness and the colour of each pixel.
func colour[T uint8 | uint16](d *Decoder, values []T, colours []uint32, samples []T) {
	channels, white := d.layout.Channels, d.white
	var key []T
	if d.keyed {
		for _, s := range d.layout.Missing {
			key = append(key, raster.ValueOf[T](s))
		}
	}
	toByte := (255<<32 + uint64(white) - 1) / uint64(white)
	narrow := func(v uint32) uint32 { return uint32((uint64(v)*toByte + 1<<31) >> 32) }
	for i := range values {
		p := samples[i*channels:]
		r, g, b, a := uint32(p[d.rgb[0]]), uint32(p[d.rgb[1]]), uint32(p[d.rgb[2]]), uint32(255)
		if d.table != nil {
			r, g, b = uint32(d.table[r]), uint32(d.table[g]), uint32(d.table[b])
		}
		if d.alpha >= 0 {
			// Rounded up, since only what is fully transparent is no-data.
			a = (uint32(p[d.alpha])*255 + d.top - 1) / d.top
		}
		if key != nil && slices.Equal(p[:len(key)], key) {
			a = 0
		}
		values[i] = T(raster.Luma(r, g, b))
		colours[i] = a<<24 | narrow(r)<<16 | narrow(g)<<8 | narrow(b)
	}
}
