package region_test

import (
	"fmt"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
)

func ExampleFillHolesByValue() {
	labels := &grid.Grid[int]{Width: 6, Height: 3, Stride: 6, Cells: []int{
		3, 3, 3, 8, 8, 8,
		3, 0, 3, 8, 0, 8,
		3, 3, 3, 8, 8, 8,
	}}
	done, err := region.FillHolesByValue(labels, region.Options{})
	fmt.Println(labels.Row(1), done.Regions, err)
	// Output: [3 3 3 8 8 8] 2 <nil>
}

func ExampleFillDepressions() {
	heights := &grid.Grid[float32]{Width: 4, Height: 3, Stride: 4, Cells: []float32{
		9, 9, 9, 9,
		9, 1, 3, 5,
		9, 9, 9, 9,
	}}
	sinks, err := region.FillDepressions(heights, nil, region.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(heights.Row(1), sinks.Volume, sinks.Depth(1, 1))
	// Output: [9 5 5 5] 6 4
}

func ExampleSieve() {
	classes := &grid.Grid[uint8]{Width: 4, Height: 2, Stride: 4, Cells: []uint8{
		3, 3, 3, 5,
		3, 7, 3, 5,
	}}
	done, err := region.Sieve(classes, nil, region.Options{MinArea: 2})
	fmt.Println(classes.Row(1), done.Cells, err)
	// Output: [3 3 3 5] 1 <nil>
}
