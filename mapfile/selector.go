package mapfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Selector picks cells of the map that it was made for, or of any band of it.
// It never changes, so goroutines can share one.
type Selector struct {
	text   string
	stored raster.Header
	choice choice
	// samples tests the stored samples; colours and opaque test the colours of
	// a true-colour picture.
	samples, colours, opaque packer
}

// choice is a selection as sets of keys.
type choice struct {
	// samples and colours are the cells with data that are chosen or, if
	// inverted, the ones that are not.
	samples, colours keySet
	inverted         bool
	// missing chooses every cell without data, and named some of them.
	missing bool
	named   keySet
}

func newSelector(stored *raster.Header, text string, c choice) *Selector {
	t, missing := stored.Type, missingKeys(stored)
	keys := c.samples
	if c.inverted {
		keys = allKeys(t).without(keys)
	}
	keys = keys.without(missing).union(c.named)
	if c.missing {
		keys = keys.union(missing)
	}
	s := &Selector{text: text, stored: *stored, choice: c, samples: newPacker(t, keys)}
	if stored.Coloured {
		s.colours = newPacker(raster.Uint32, c.colours)
		s.opaque = newPacker(raster.Uint32, keySet{{1 << 24, 1<<32 - 1}})
	}
	return s
}

// String says which cells are selected, for a report: "non-zero", ">otsu (107)",
// "all but '#'".
func (s *Selector) String() string { return s.text }

// Complement returns the selector of the cells that have data and are not picked by s.
func (s *Selector) Complement() *Selector {
	text, was := strings.CutPrefix(s.text, "all but ")
	if !was {
		text = "all but " + text
	}
	return newSelector(&s.stored, text, choice{samples: s.choice.samples, colours: s.choice.colours, inverted: !s.choice.inverted})
}

// WithData returns the selector of every cell that has data.
func (h *Header) WithData() *Selector {
	return newSelector(&h.stored, "every cell with data", choice{inverted: true})
}

// DefaultSelector returns the cells that make regions, and that are open, when
// the user does not say: all but # among characters or words, what the format
// says in a MovingAI or ROS map, and otherwise the cells that are not zero.
func (h *Header) DefaultSelector() *Selector {
	stored := &h.stored
	switch {
	case stored.Open != nil:
		text := Value{Text: strings.Join(stored.Open, "")}.String()
		return newSelector(stored, text, choice{samples: symbolKeys(stored, stored.Open...)})
	case h.hasSymbols():
		return newSelector(stored, "all but '#'", choice{samples: symbolKeys(stored, "#"), inverted: true})
	case h.Kind == Occupancy:
		return newSelector(stored, "free", choice{samples: equalTo(stored.Type, raster.Free)})
	}
	return newSelector(stored, "non-zero", choice{samples: equalTo(stored.Type, 0), inverted: true})
}

// DefaultHoles returns what holes are made of when the user does not say: zero
// in numbers and pictures, and otherwise the [Header.DefaultSelector].
func (h *Header) DefaultHoles() *Selector {
	if h.hasSymbols() || h.Kind == Occupancy {
		return h.DefaultSelector()
	}
	return newSelector(&h.stored, "zero", choice{samples: equalTo(h.stored.Type, 0)})
}

// DefaultCosts returns the cells that are open when the map's own numbers are
// the costs: those with data, less the symbols that are no number, and less the
// occupied and unknown cells of a ROS map.
func (h *Header) DefaultCosts() *Selector {
	t := h.stored.Type
	switch {
	case h.hasSymbols():
		numbers := h.symbolNumbers()
		keys := indicesWhere(len(numbers), func(i int) bool { return numbers[i] == numbers[i] })
		return newSelector(&h.stored, "every cell with a number", choice{samples: keys})
	case h.Kind == Occupancy:
		closed := equalTo(t, raster.Occupied).union(equalTo(t, raster.Unknown))
		return newSelector(&h.stored, "all but occupied,unknown", choice{samples: closed, inverted: true})
	}
	return h.WithData()
}

// Mask returns the cells of m that s picks. It reuses dst if that has m's size;
// dst may be nil.
func (s *Selector) Mask(dst *grid.Mask, m *Map) (*grid.Mask, error) {
	switch {
	case s == nil:
		return nil, errors.New("the selector is nil")
	case m == nil:
		return nil, errNilMap
	case !sameCells(&s.stored, &m.stored):
		return nil, fmt.Errorf("the selector %s was made for another kind of map", s)
	}
	b := m.band
	if dst == nil || dst.Width() != b.Width || dst.Height() != b.Rows {
		dst = grid.NewMask(b.Width, b.Rows)
	}
	const bytesPerTask = 1 << 20
	tasks := min(b.Rows, 1+len(b.Bytes)/bytesPerTask)
	parallel.For(parallel.Workers(m.workers), tasks, func(_, task int) {
		from, to := parallel.Split(b.Rows, tasks, task)
		if b.Width > 0 && b.Width < 64 {
			s.packShortRows(dst, b, from, to)
			return
		}
		for y := from; y < to; y++ {
			row := dst.Row(y)
			for x := 0; x < b.Width; x += pieceCells {
				s.pack(row[x/64:], b, y*b.Width+x, min(pieceCells, b.Width-x))
			}
		}
	})
	return dst, nil
}

// packShortRows tests many rows at a time, since a call for each would take longer
// than its cells, and then deals out their bits.
func (s *Selector) packShortRows(dst *grid.Mask, b raster.Band, from, to int) {
	var words [pieceCells/64 + 1]uint64
	for y := from; y < to; {
		cells := min(pieceCells/b.Width, to-y) * b.Width
		s.pack(words[:], b, y*b.Width, cells)
		for at := 0; at < cells; at, y = at+b.Width, y+1 {
			dst.Row(y)[0] = (words[at>>6]>>(at&63) | words[at>>6+1]<<(64-at&63)) & (1<<b.Width - 1)
		}
	}
}

// sameCells reports whether a sample means the same in both maps.
func sameCells(a, b *raster.Header) bool {
	return a.Type == b.Type && a.Kind == b.Kind && a.Coloured == b.Coloured && slices.Equal(a.Symbols, b.Symbols)
}

// pack tests the n cells of b that start at the index from.
func (s *Selector) pack(dst []uint64, b raster.Band, from, n int) {
	dst = dst[:simd.Words(n)]
	size := b.Type.Size()
	s.samples.pack(dst, b.Bytes[from*size:(from+n)*size])
	if b.Colours != nil {
		s.applyColours(dst, b.Colours[from:from+n])
	}
}

func (s *Selector) applyColours(dst []uint64, colours []uint32) {
	var listed, opaque [pieceCells / 64]uint64
	if len(s.choice.colours) > 0 {
		var bare [pieceCells]uint32
		for i, c := range colours {
			bare[i] = c &^ alphaBits
		}
		s.colours.pack(listed[:len(dst)], raster.BytesOf(bare[:len(colours)]))
	}
	s.opaque.pack(opaque[:len(dst)], raster.BytesOf(colours))
	for i, word := range dst {
		if s.choice.inverted {
			word &^= listed[i]
		} else {
			word |= listed[i]
		}
		if dst[i] = word & opaque[i]; s.choice.missing {
			dst[i] |= ^opaque[i]
		}
	}
	if used := len(colours) % 64; used != 0 {
		dst[len(dst)-1] &= 1<<used - 1
	}
}

// each calls visit with the index of every cell of b that s picks.
func (s *Selector) each(b raster.Band, visit func(i int)) {
	var words [pieceCells / 64]uint64
	for from, cells := 0, b.Width*b.Rows; from < cells; from += pieceCells {
		n := min(pieceCells, cells-from)
		s.pack(words[:], b, from, n)
		eachBit(words[:simd.Words(n)], from, visit)
	}
}

func missingSelector(h *raster.Header) *Selector {
	return newSelector(h, noDataName, choice{missing: true})
}

// eachMissing calls visit with the index of every cell that has no data.
func (m *Map) eachMissing(visit func(i int)) { missingSelector(&m.stored).each(m.band, visit) }

// first returns the index of the first cell of b that s picks, or -1.
func (s *Selector) first(b raster.Band) int {
	found := -1
	s.each(b, func(i int) {
		if found < 0 {
			found = i
		}
	})
	return found
}
