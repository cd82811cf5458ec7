package engine

import (
	"image"
	"math"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/travel"
)

// The characters of the layer "cells". All but the last three are those of a drawing.
const (
	floor, wall, door  = '.', '#', '+'
	sheep, wolf        = 'o', 'v'
	person, fire, exit = 'P', 'F', 'E'
	start, goal        = 'S', 'G'

	hole, opened, trapped = 'h', 'D', 'X'
)

// cells is a layer of those characters.
type cells struct{ *grid.Grid[uint8] }

// addCells adds the layer "cells", with floor and walls.
func (s *session) addCells(open *grid.Mask) cells {
	c := cells{grid.New[uint8](open.Width(), open.Height())}
	_ = open.Paint(c.Grid) // They are of one size.
	for i, isOpen := range c.Cells {
		c.Cells[i] = wall + isOpen*(floor-wall)
	}
	s.reply.Layers["cells"] = c.Cells
	return c
}

func (c cells) mark(symbol byte, points ...image.Point) {
	for _, p := range points {
		c.Set(p.X, p.Y, symbol)
	}
}

// markAll takes nil for no cell.
func (c cells) markAll(symbol byte, m *grid.Mask) {
	if m != nil {
		for p := range m.Cells() {
			c.Set(p.X, p.Y, symbol)
		}
	}
}

func bytesOf[T uint32 | float32](list []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), 4*len(list))
}

// addField adds a layer with a number for each cell.
func (s *session) addField(name string, at func(x, y int) float64) {
	field := make([]float32, 0, s.reply.Width*s.reply.Height)
	for y := range s.reply.Height {
		for x := range s.reply.Width {
			field = append(field, float32(at(x, y)))
		}
	}
	s.reply.Layers[name] = bytesOf(field)
}

// addTimes is addField where a negative number is never, which the layer has as +Inf.
func (s *session) addTimes(name string, at func(x, y int) float64) {
	s.addField(name, func(x, y int) float64 {
		if time := at(x, y); time >= 0 {
			return time
		}
		return math.Inf(1)
	})
}

// joining returns the moves by which regions hold together.
func (s *session) joining() travel.Options {
	return travel.Options{Conn: s.common.Conn, Corners: travel.CutAlways, Diagonal: 1, MaxMemory: MaxMemory}
}

// addFlood adds the layer "flood": the step at which a breadth-first search finds each cell.
func (s *session) addFlood(open *grid.Mask, from []image.Point) error {
	if len(from) == 0 {
		s.addTimes("flood", func(int, int) float64 { return -1 })
		return nil
	}
	field, err := travel.Steps(open, from, s.joining())
	if err != nil {
		return err
	}
	steps := field.Grid()
	s.addTimes("flood", func(x, y int) float64 { return float64(steps.At(x, y)) })
	return nil
}

// routes is the layer of that name. Each has its number of cells, and then the x,
// the y and the time of each.
type routes []float32

func (r *routes) add(path []image.Point, times []float64) {
	*r = append(*r, float32(len(path)))
	for i, p := range path {
		*r = append(*r, float32(p.X), float32(p.Y), float32(times[i]))
	}
}
