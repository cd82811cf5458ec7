package grid_test

import (
	"fmt"
	"image"
	"image/color"

	"github.com/gridflood/gridflood/grid"
)

// A grid can wrap the pixels of an image without copying them.
func ExampleNonZero() {
	picture := image.NewGray(image.Rect(0, 0, 4, 3))
	render.SetGray(2, 1, color.Gray{Y: 200})

	m := grid.NonZero(&grid.Grid[uint8]{Cells: render.Pix, Width: 4, Height: 3, Stride: render.Stride})
	fmt.Println(m.Count(), m.At(2, 1), m.At(0, 0))
	// Output: 1 true false
}

func ExampleMask_Cells() {
	m := grid.NewMask(100, 2)
	m.Set(3, 1, true)
	m.Set(70, 0, true)
	for cell := range m.Cells() {
		fmt.Println(cell)
	}
	// Output:
	// (70,0)
	// (3,1)
}
