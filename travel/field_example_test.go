package travel_test

import (
	"context"
	"fmt"
	"image"
	"log"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/travel"
)

func ExampleSteps() {
	open := grid.NonZero(&grid.Grid[uint8]{Width: 3, Height: 2, Stride: 3, Cells: []uint8{
		1, 0, 1,
		1, 1, 1,
	}})
	field, err := travel.Steps(open, []image.Point{{0, 0}}, travel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(field.Grid().Row(0))
	fmt.Println(field.Path(image.Pt(2, 0)))
	// Output:
	// [0 -1 4]
	// [(0,0) (0,1) (1,1) (2,1) (2,0)]
}

func ExampleLengths() {
	open := grid.NewMask(2, 2)
	open.Invert()
	field, err := travel.Lengths(open, []image.Point{{0, 0}}, travel.Options{Conn: grid.Eight, CellWidth: 3, CellHeight: 4})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(field.Grid().Cells)
	// Output: [0 3 4 5]
}

func ExampleCosts() {
	cost := &grid.Grid[uint8]{Width: 5, Height: 1, Stride: 5, Cells: []uint8{1, 1, 1, 5, 1}}
	wells := []image.Point{{0, 0}, {4, 0}}
	field, err := travel.Costs(cost, wells, travel.Options{Max: new(2.0), Nearest: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(field.Grid().Cells)
	fmt.Println(field.Nearest().Cells)
	// Output:
	// [0 1 2 +Inf 0]
	// [1 1 1 0 2]
}

func ExampleSearcher() {
	open := grid.NewMask(4, 1)
	open.Invert()
	var searcher travel.Searcher
	for x := range 2 { // The player moves, and each frame reuses the last one's memory.
		field, err := searcher.Steps(context.Background(), open, []image.Point{{x, 0}}, travel.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(field.Grid().Cells)
	}
	// Output:
	// [0 1 2 3]
	// [1 0 1 2]
}
