package grid_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/gridflood/gridflood/grid"
)

func ExampleFromImage() {
	picture := image.NewRGBA(image.Rect(0, 0, 4, 3))
	picture.Set(2, 1, color.White)

	m := grid.NonZero(grid.FromImage(picture))
	fmt.Println(m.Count(), m.At(2, 1), m.Image().GrayAt(2, 1))
	// Output: 1 true {255}
}

func ExampleWhere() {
	heights := &grid.Grid[float32]{Width: 3, Height: 2, Stride: 3, Cells: []float32{
		0.5, 2.5, 1.0,
		3.0, 0.2, 4.5,
	}}
	flooded := grid.Where(heights, func(h float32) bool { return h < 1 })
	fmt.Println(slices.Collect(flooded.Cells()))
	// Output: [(0,0) (1,1)]
}

func ExampleGrid_SubGrid() {
	g := grid.New[int](4, 3)
	corner := g.SubGrid(image.Rect(2, 1, 10, 10))
	corner.Set(0, 0, 7)
	fmt.Println(corner.Bounds(), g.Row(1))
	// Output: (0,0)-(2,2) [0 0 7 0]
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
