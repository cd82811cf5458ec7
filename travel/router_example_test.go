package travel_test

import (
	"context"
	"fmt"
	"image"
	"log"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/travel"
)

func ExampleRouter() {
	open := grid.NonZero(&grid.Grid[uint8]{Width: 4, Height: 3, Stride: 4, Cells: []uint8{
		1, 1, 1, 1,
		1, 1, 0, 1,
		1, 1, 0, 1,
	}})
	router, err := travel.NewRouter(open, travel.Options{Conn: grid.Eight})
	if err != nil {
		log.Fatal(err)
	}
	path, cost, err := router.Path(context.Background(), nil, []image.Point{{X: 0, Y: 1}}, []image.Point{{X: 3, Y: 2}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f %v\n", cost, path)
	// Output: 5.414 [(0,1) (1,0) (2,0) (3,0) (3,1) (3,2)]
}

func ExampleClearance() {
	open := grid.NewMask(7, 1)
	open.Set(0, 0, true)
	open.Invert()
	fits, err := travel.Clearance(open, 0.15, travel.Options{CellWidth: 0.05, CellHeight: 0.05})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fits.At(2, 0), fits.At(3, 0))
	// Output: false true
}

func ExampleFindRoute() {
	cost := &grid.Grid[uint8]{Width: 3, Height: 2, Stride: 3, Cells: []uint8{
		1, 9, 1,
		1, 0, 3,
	}}
	route, err := travel.FindRoute(context.Background(), cost, []image.Point{{0, 0}}, []image.Point{{2, 0}}, travel.Options{Rule: travel.Enter})
	if err != nil {
		panic(err)
	}
	for cell, soFar := range route.RunningCost() {
		fmt.Println(cell, soFar)
	}
	// Output:
	// (0,0) 0
	// (0,1) 1
	// (1,1) 1
	// (2,1) 4
	// (2,0) 5
}
