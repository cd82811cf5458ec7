package jpeg

import (
	"bufio"
	"bytes"
	"fmt"
	"image"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// scan decodes a sequential scan, a row of units at a time.
type scan struct {
	coded
	options  raster.Options
	size     image.Point
	unit     image.Point // in cells
	channels []channel   // in the order of the scan
	block    [64]int32

	top                int // the first row that is not decoded yet
	interval, untilDue int // the units between restart markers, and before the next
	restarts           int
}

type channel struct {
	coder
	*plane
	blocks image.Point // in a unit
	units  []byte      // the part of the plane that is being decoded
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// startScan returns what gives the rows of the scan at which stream stands, with
// its planes made into pixels by join.
func startScan(h *header, stream *bufio.Reader, join func([]*plane, int) func(y int) []byte, o raster.Options) (func(y int) ([]byte, error), error) {
	s := &scan{coded: coded{stream: stream}, options: o, size: h.size, interval: h.interval, untilDue: h.interval}
	for _, c := range h.components {
		s.unit = image.Pt(max(s.unit.X, 8*c.blocks.X), max(s.unit.Y, 8*c.blocks.Y))
	}
	// A plane holds two rows of units, since rows are blended across their border.
	across := ceilDiv(h.size.X, s.unit.X)
	if err := o.Reserve(float64(2*across*s.unit.X*s.unit.Y*len(h.components)), fmt.Sprintf("a row of blocks of a JPEG of %d×%d cells", h.size.X, h.size.Y)); err != nil {
		return nil, err
	}
	planes := make([]*plane, len(h.components))
	for _, c := range h.scanned {
		own := c.blocks.Mul(8)
		coder := coder{dc: h.dc[c.dc], ac: h.ac[c.ac], quantiser: h.quantisers[c.quantiser]}
		switch {
		case s.unit.X%own.X != 0 || s.unit.Y%own.Y != 0:
			return nil, raster.Unsupported(name, "subsampling by a fraction")
		case coder.quantiser == nil:
			return nil, raster.Broken(name, "it lacks a quantisation table")
		case coder.dc == nil || coder.ac == nil:
			return nil, raster.Unsupported(name, "a picture without its Huffman tables, as in Motion JPEG")
		}
		stride := across * own.X
		p := newPlane(make([]byte, 2*own.Y*stride), stride, h.size, image.Pt(s.unit.X/own.X, s.unit.Y/own.Y))
		planes[c.index], s.channels = p, append(s.channels, channel{coder: coder, plane: p, blocks: c.blocks})
	}
	pixels := join(planes, h.size.X)
	return func(y int) ([]byte, error) {
		for s.top < min(y+2, s.size.Y) {
			if err := s.decodeUnits(); err != nil {
				return nil, err
			}
		}
		return pixels(y), nil
	}, nil
}

// decodeUnits decodes the next row of units, and after the last reads to the end.
func (s *scan) decodeUnits() error {
	for i := range s.channels {
		c := &s.channels[i]
		c.units = c.samples[s.top/s.unit.Y%2*len(c.samples)/2:]
	}
	for column := range ceilDiv(s.size.X, s.unit.X) {
		if s.interval > 0 {
			if err := s.restartIfDue(); err != nil {
				return err
			}
		}
		for i := range s.channels {
			c := &s.channels[i]
			for y := range c.blocks.Y {
				for x := range c.blocks.X {
					if s.bitsLeft() < 8*blockBytes {
						s.refill()
					}
					var sound bool
					if s.taken, sound = c.decodeBlock(&s.block, &s.in, s.taken); !sound || s.bitsLeft() < 0 {
						return s.fault(column)
					}
					inverseDCT(c.units[8*(y*c.stride+column*c.blocks.X+x):], c.stride, &s.block)
				}
			}
		}
	}
	if s.top += s.unit.Y; s.top >= s.size.Y {
		return pixel.Cut(s.readEnd(), name, "its end")
	}
	return nil
}

func (s *scan) fault(column int) error {
	place := fmt.Sprintf("the block at %d,%d", column*s.unit.X, s.top)
	switch {
	case !s.ended() || s.bitsLeft() >= longestCode:
		return raster.Broken(name, "%s: the coded data is corrupt", place)
	case s.err != nil:
		return pixel.Cut(s.err, name, "%s", place)
	}
	return raster.Broken(name, "%s: the coded data ends too soon", place)
}

// nextMarker only warns of surplus data, which some cameras write in sound files.
func (s *scan) nextMarker() (byte, error) {
	marker, surplus, err := s.finish()
	if surplus && err == nil {
		s.options.Warn("the JPEG has more coded data than its blocks use, so it may be damaged")
	}
	return marker, err
}

func (s *scan) restartIfDue() error {
	if s.untilDue == 0 {
		marker, err := s.nextMarker()
		if err != nil {
			return pixel.Cut(err, name, "row %d", s.top)
		}
		if int(marker) != markRestart+s.restarts%8 {
			return raster.Broken(name, "row %d: a restart marker is missing", s.top)
		}
		for i := range s.channels {
			s.channels[i].lastDC = 0
		}
		s.untilDue, s.restarts = s.interval, s.restarts+1
	}
	s.untilDue--
	return nil
}

func (s *scan) readEnd() error {
	var body bytes.Buffer
	marker, err := s.nextMarker()
	for err == nil && marker != markEnd {
		if marker == markScan || marker == markStart || marker < markBaseline {
			return raster.Broken(name, "the marker FF%02X stands in place of its end", marker)
		}
		if err = readSegment(s.stream, marker, &body); err == nil {
			marker, err = findMarker(s.stream)
		}
	}
	return err
}
