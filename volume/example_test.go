package volume_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/volume"
)

func ExampleLabel() {
	cells := &grid.Grid[uint8]{Width: 3, Height: 4, Stride: 3, Cells: []uint8{
		1, 0, 0, // slice 0
		0, 0, 1,

		1, 0, 1, // slice 1
		0, 0, 0,
	}}
	v, labels := volume.Volume{Depth: 2, Mask: grid.NonZero(cells)}, grid.New[uint32](3, 4)
	for _, conn := range []volume.Conn{volume.Six, volume.Eighteen} {
		count, err := volume.Label(context.Background(), v, labels, volume.Options{Conn: conn})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(conn, count, labels.Cells)
	}
	// Output:
	// 6-connected 3 [1 0 0 0 0 2 1 0 3 0 0 0]
	// 18-connected 2 [1 0 0 0 0 2 1 0 2 0 0 0]
}

func ExampleRegions() {
	nuclei := &grid.Grid[uint16]{Width: 3, Height: 2, Stride: 3, Cells: []uint16{
		40, 40, 7, // slice 0
		40, 0, 7, // slice 1
	}}
	regions, err := volume.Regions(context.Background(), volume.Volume{Depth: 2, Values: nuclei}, volume.Options{Labels: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range regions {
		fmt.Printf("label %v: %d cells, %d faces, centre %.2f\n", r.Value, r.Area, r.Perimeter, r.Centroid)
	}
	// Output:
	// label 7: 2 cells, 10 faces, centre {2.00 0.00 0.50}
	// label 40: 3 cells, 14 faces, centre {0.33 0.00 0.33}
}

func ExampleStream() {
	stream := volume.Stream{Complete: func(r *volume.Region) error {
		fmt.Println(r.Area, "cells in", r.Box)
		return nil
	}}
	slice := grid.NewMask(100, 100)
	for z := range 1000 {
		slice.Set(50, 50, z != 400)
		if err := stream.Add(context.Background(), volume.Volume{Depth: 1, Mask: slice}); err != nil {
			log.Fatal(err)
		}
	}
	if err := stream.Close(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 400 cells in {{50 50 0} {51 51 400}}
	// 599 cells in {{50 50 401} {51 51 1000}}
}

func ExampleFillHoles() {
	const side = 3
	solid := grid.NewMask(side, side*side)
	solid.Invert()
	solid.Set(1, 1*side+1, false) // the centre
	filled, err := volume.FillHoles(context.Background(), volume.Volume{Depth: side, Mask: solid}, volume.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(filled.Regions, "cavity;", solid.Count(), "cells are solid")
	// Output: 1 cavity; 27 cells are solid
}

// Two slices of one row each, measured in steps and then in a straight line.
func Example_distances() {
	open, sources, field := grid.NewMask(3, 2), grid.NewMask(3, 2), grid.New[float64](3, 2)
	open.Invert()
	sources.Set(0, 0, true)
	if err := volume.Steps(context.Background(), volume.Volume{Depth: 2, Mask: open}, sources, field, volume.StepOptions{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(field.Cells)
	if err := edt.Transform(context.Background(), sources, field, edt.Options{Depth: 2, CellWidth: 2, CellDepth: 3}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", field.Cells)
	// Output:
	// [0 1 2 1 2 3]
	// [0.0 2.0 4.0 3.0 3.6 5.0]
}
