package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// masking turns a mask, or the alpha of a single channel, into a no-data value.
// Colours become transparent instead.
type masking struct {
	// rows is 0 for a missing cell. If it is nil, the cells' own alpha says.
	rows *windowReader
	mark raster.Sample

	missing     *Selector
	cells, mask raster.Band
}

// openMask returns the mask that counts, or nil. As in GDAL, one in the file comes first.
func (r *Reader) openMask() (mask raster.Reader, err error) {
	if masker, ok := r.rows.(raster.Masker); ok {
		mask, err = masker.Mask()
	}
	if mask == nil && err == nil {
		mask, err = r.beside.Mask()
	}
	if mask == nil || err != nil {
		return nil, err
	}
	if m, h := mask.Header(), r.rows.Header(); m.Width != h.Width || m.Height != h.Height {
		return nil, fmt.Errorf("its mask has %d×%d cells, and the map %d×%d", m.Width, m.Height, h.Width, h.Height)
	}
	return mask, nil
}

// planMask gives h a no-data value for its masked cells, if it has any. For
// integers that takes a pass over the cells, to find a value that none of them holds.
func (r *Reader) planMask(h *raster.Header) error {
	// Eight bits of grey with their alpha are a picture. Other channels are data,
	// which a colour would not hold.
	if h.OneChannel && (h.Geo != nil || h.Type != raster.Uint8) {
		r.mask, h.Coloured = cmp.Or(r.mask, new(masking)), false
	}
	m := r.mask
	if m == nil {
		return nil
	}
	if m.rows != nil {
		h.Cache += m.rows.header.Cache
	}
	// A row is held as it is stored, as its mask, and as it is given.
	if err := r.options.Reserve(float64(h.Cache)+3*float64(r.cells.header.CellBytes())*float64(h.Width), "one row with its mask"); err != nil {
		return err
	}
	if m.missing = missingSelector(&r.cells.header); m.rows != nil {
		m.missing = newSelector(&m.rows.header, "", choice{samples: equalTo(m.rows.header.Type, 0)})
	}
	switch {
	case h.Coloured:
		return nil
	case h.Type.IsFloat():
		m.mark, h.HasNoData = h.Type.Sample(math.NaN()), false
		return nil
	}
	r.input.Keep()
	taken, err := r.valuesTaken(h)
	if err == nil {
		err = chooseMark(h, taken)
	}
	if m.mark = h.NoData; err != nil {
		return err
	}
	return r.restart()
}

// read fills dst with the next cells, and with mark where they are missing.
func (m *masking) read(dst raster.Band, cells *windowReader, mark raster.Sample) error {
	for y, step := 0, bandRows(&cells.header); y < dst.Rows; y += step {
		part := dst.Slice(y, min(y+step, dst.Rows))
		stored := part
		asStored := part.Type == cells.header.Type && cells.header.Coloured == (part.Colours != nil)
		if !asStored {
			m.cells.Resize(&cells.header, part.Rows)
			stored = m.cells
		}
		if err := cells.ReadRows(stored); err != nil {
			return err
		}
		if !asStored {
			raster.ConvertBand(part, stored)
		}
		if m.rows != nil {
			m.mask.Resize(&m.rows.header, part.Rows)
			if err := m.rows.ReadRows(m.mask); err != nil {
				return fmt.Errorf("its mask: %w", err)
			}
			stored = m.mask
		}
		hide(part, mark, m.missing, stored)
	}
	return nil
}

// farthest returns the bits of the usual no-data value of an integer type: the
// greatest, or the least if it is signed.
func farthest(t raster.Type) uint64 {
	if t.IsSigned() {
		return signBit(t)
	}
	return lastKey(t)
}

// valuesTaken says which of the values nearest to the [farthest] a cell with data
// holds, by their distance from it. 0 counts as taken.
func (r *Reader) valuesTaken(h *raster.Header) ([]bool, error) {
	taken := make([]bool, 1<<min(8*h.Type.Size(), 16))
	var band raster.Band
	for y := 0; y < h.Height; y += band.Rows {
		band.Resize(h, min(bandRows(h), h.Height-y))
		err := r.mask.read(band, r.cells, 0)
		if err == nil && r.progress != nil {
			err = r.progress(int64(h.Width)*int64(y+band.Rows), int64(h.Width)*int64(h.Height))
		}
		if err != nil {
			return nil, err
		}
		switch from := farthest(h.Type); h.Type.Size() {
		case 1:
			take(taken, band.Bytes, uint8(from))
		case 2:
			take(taken, raster.View[uint16](band), uint16(from))
		case 4:
			take(taken, raster.View[uint32](band), uint32(from))
		default:
			take(taken, raster.View[uint64](band), from)
		}
	}
	take(taken, []uint64{0}, farthest(h.Type))
	return taken, nil
}

func take[T uint8 | uint16 | uint32 | uint64](taken []bool, samples []T, from T) {
	for _, v := range samples {
		if distance := uint64(v ^ from); distance < uint64(len(taken)) {
			taken[distance] = true
		}
	}
}

// chooseMark sets the no-data value of h, and widens its type if no value is free.
func chooseMark(h *raster.Header, taken []bool) error {
	t := h.Type
	h.HasNoData, h.Masked = true, true
	switch free := slices.Index(taken, false); {
	case free >= 0:
		h.NoData = t.FromBits(farthest(t) ^ uint64(free))
	case t.Size() == 8:
		return errors.New("no value is left to stand for its masked cells")
	default:
		least, greatest := t.Limits()
		if h.Type += 2; t.IsSigned() {
			h.NoData = h.Type.Sample(least - 1)
		} else {
			h.NoData = h.Type.Sample(greatest + 1)
		}
		if t.Size() > 1 {
			h.Kind, h.Palette = raster.Numbers, nil
		}
	}
	if missing := int(h.Type.Bits(h.NoData)) + 1 - len(h.Palette); h.Palette != nil && missing > 0 {
		h.Palette = slices.Concat(h.Palette, slices.Repeat([]color.NRGBA{{A: 255}}, missing))
	}
	return nil
}
