package edt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
)

func ExampleTransform() {
	sources, distances := grid.NewMask(3, 2), grid.New[float32](3, 2)
	sources.Set(0, 0, true)
	if err := edt.Transform(context.Background(), sources, distances, edt.Options{CellWidth: 2, CellHeight: 3}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(distances.Row(0), distances.At(2, 1))
	// Output: [0 2 4] 5
}

// Labels grow by two cells.
func ExampleSpread() {
	labels := &grid.Grid[uint8]{Cells: []uint8{7, 0, 0, 0, 4, 0, 0, 0}, Width: 8, Height: 1, Stride: 8}
	if err := edt.Spread(context.Background(), grid.NonZero(labels), labels, nil, edt.Options{Max: new(2.0)}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(labels.Cells)
	// Output: [7 7 4 4 4 4 4 0]
}
