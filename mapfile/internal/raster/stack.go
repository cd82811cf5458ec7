package raster

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// StackedRows returns the Header.Height of a volume.
func StackedRows(format string, width, height, depth int64) (int, error) {
	switch {
	case min(width, height, depth) < 1:
		return 0, Unsupported(format, "a volume of %d×%d×%d, which has no cells", width, height, depth)
	case width > math.MaxInt32 || height > math.MaxInt32/depth:
		return 0, Unsupported(format, "a volume of %d×%d×%d; the most is %d columns, and as many rows in all", width, height, depth, math.MaxInt32)
	}
	return int(height * depth), nil
}

// SliceHeight returns the rows of one slice, or all those of a map.
func (h *Header) SliceHeight() int { return h.Height / max(h.Depth, 1) }

// Describe names the size and the cells of a slice, for a message.
func (h *Header) Describe() string {
	cells := h.Type.String()
	switch {
	case h.Coloured:
		cells = "colour"
	case h.Kind != Numbers:
		cells += [...]string{Picture: " grey", Palette: " with a palette", Characters: " characters", Words: " words", Occupancy: " occupancy"}[h.Kind]
	}
	return fmt.Sprintf("%d×%d of %s", h.Width, h.SliceHeight(), cells)
}

// Stack reads a volume whose slices are opened one after another.
type Stack struct {
	header Header
	name   func(z int) string
	open   func(z int) (Reader, error)

	slice      Reader
	next, left int // the slice to open, and the rows still to come of the one before
}

// NewStack returns a volume of slices like first. It closes those that can be closed.
func NewStack(format string, first *Header, depth int, name func(z int) string, open func(z int) (Reader, error)) (_ *Stack, err error) {
	s := &Stack{header: *first, name: name, open: open}
	s.header.Depth, s.header.Layout = depth, nil
	s.header.Height, err = StackedRows(format, int64(first.Width), int64(first.Height), int64(depth))
	return s, err
}

func (s *Stack) Header() *Header { return &s.header }

func (s *Stack) ReadRows(dst Band) error {
	for dst.Rows > 0 {
		if s.left == 0 {
			if err := s.turn(); err != nil {
				return err
			}
		}
		rows := min(dst.Rows, s.left)
		if err := s.slice.ReadRows(dst.Slice(0, rows)); err != nil {
			return fmt.Errorf("%s: %w", s.name(s.next-1), err)
		}
		s.left, dst = s.left-rows, dst.Slice(rows, dst.Rows)
	}
	return nil
}

func (s *Stack) turn() error {
	s.Close()
	slice, err := s.open(s.next)
	if err != nil {
		return fmt.Errorf("%s: %w", s.name(s.next), err)
	}
	s.slice = slice
	switch h, all := slice.Header(), &s.header; {
	case h.Describe() != all.Describe() || h.Type != all.Type:
		return fmt.Errorf("%s is %s, and %s is %s; the slices of a volume must be alike", s.name(s.next), h.Describe(), s.name(0), all.Describe())
	case !slices.Equal(h.Palette, all.Palette):
		return fmt.Errorf("%s has another palette than %s; the slices of a volume must be alike", s.name(s.next), s.name(0))
	case h.HasNoData && (!all.HasNoData || h.NoData != all.NoData):
		return fmt.Errorf("%s has a no-data value that %s has not; the slices of a volume must be alike", s.name(s.next), s.name(0))
	}
	s.next, s.left = s.next+1, s.header.SliceHeight()
	return nil
}

func (s *Stack) Rewind() error {
	s.next, s.left = 0, 0
	return nil
}

func (s *Stack) Close() error {
	closer, ok := s.slice.(io.Closer)
	if s.slice = nil; ok {
		return closer.Close()
	}
	return nil
}
