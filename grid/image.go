package grid

import (
	"image"
	"image/color"
)

// FromImage returns the grey levels of a picture, whose top left pixel becomes
// the cell 0, 0. What is transparent is black. The grid shares the memory of an
// *image.Gray, and is a copy of any other. A nil picture gives nil.
//
// For a picture's mask, pass the grid to [NonZero] or [Where].
func FromImage(picture image.Image) *Grid[uint8] {
	if picture == nil {
		return nil
	}
	r := picture.Bounds()
	if gray, ok := picture.(*image.Gray); ok {
		return &Grid[uint8]{Cells: gray.Pix, Width: r.Dx(), Height: r.Dy(), Stride: gray.Stride}
	}
	g := New[uint8](r.Dx(), r.Dy())
	if g.Validate() != nil {
		return g
	}
	for y := range g.Height {
		row := g.Row(y)
		for x := range row {
			row[x] = color.GrayModel.Convert(picture.At(r.Min.X+x, r.Min.Y+y)).(color.Gray).Y
		}
	}
	return g
}

// ToImage returns a grey picture that shares the memory of g, or nil if g fails
// [Grid.Validate].
func ToImage(g *Grid[uint8]) *image.Gray {
	if g.Validate() != nil {
		return nil
	}
	return &image.Gray{Pix: g.Cells, Stride: g.Stride, Rect: g.Bounds()}
}

// Image returns a new picture in which the cells that are set are white, and the
// others black. A nil mask gives nil.
func (m *Mask) Image() *image.Gray {
	if m == nil {
		return nil
	}
	g := New[uint8](m.width, m.height)
	if m.Paint(g) != nil {
		return nil
	}
	for i := range g.Cells {
		g.Cells[i] *= 255
	}
	return ToImage(g)
}
