package region_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
)

func ExampleFind() {
	cells := &grid.Grid[uint8]{Width: 5, Height: 3, Stride: 5, Cells: []uint8{
		1, 1, 0, 0, 1,
		0, 1, 0, 0, 1,
		0, 0, 1, 0, 1,
	}}
	set, err := region.Find(grid.NonZero(cells), region.Options{Conn: grid.Eight})
	if err != nil {
		log.Fatal(err)
	}
	for i, s := range set.Stats() {
		fmt.Println("region", i+1, "has", s.Area, "cells in", s.Box)
	}
	labels := grid.New[uint32](5, 3)
	if err := set.Paint(labels); err != nil {
		log.Fatal(err)
	}
	fmt.Println(labels.Row(2))
	// Output:
	// region 1 has 4 cells in (0,0)-(3,3)
	// region 2 has 3 cells in (4,0)-(5,3)
	// [0 0 1 0 2]
}

func ExampleLabel() {
	heights := &grid.Grid[float64]{Width: 5, Height: 2, Stride: 5, Cells: []float64{
		3.5, 2.0, 0.1, 0.0, 4.0,
		0.2, 2.5, 0.3, 1.5, 1.1,
	}}
	land := grid.Where(heights, func(h float64) bool { return h > 1 })
	labels, islands, err := region.Label(land, region.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(islands, labels.Row(0), labels.Row(1))
	// Output: 2 [1 1 0 0 2] [0 1 0 2 2]
}

func ExampleFindByValue() {
	cover := &grid.Grid[uint8]{Width: 4, Height: 2, Stride: 4, Cells: []uint8{
		41, 41, 11, 41,
		41, 11, 11, 41,
	}}
	set, err := region.FindByValue(cover, nil, region.Options{MinArea: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range set.Stats() {
		fmt.Println("class", cover.At(s.First.X, s.First.Y), "perimeter", s.Perimeter)
	}
	// Output:
	// class 41 perimeter 8
	// class 11 perimeter 8
}

func ExampleFillHoles() {
	cells := &grid.Grid[uint8]{Width: 5, Height: 3, Stride: 5, Cells: []uint8{
		1, 1, 1, 0, 1,
		1, 0, 1, 0, 1,
		1, 1, 1, 1, 1,
	}}
	filled, err := region.FillHoles(grid.NonZero(cells), region.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(filled.At(1, 1), filled.At(3, 1))
	// Output: true false
}

func ExampleStream() {
	stream := region.Stream{Complete: func(r *region.Region) error {
		fmt.Println(r.Area, "cells from", r.First)
		return nil
	}}
	ctx := context.Background()
	for _, row := range [][]uint8{{1, 0, 1}, {1, 0, 0}, {1, 1, 0}} {
		mask := grid.NonZero(&grid.Grid[uint8]{Cells: row, Width: 3, Height: 1, Stride: 3})
		if err := stream.Add(ctx, region.Band{Mask: mask}); err != nil {
			log.Fatal(err)
		}
	}
	if err := stream.Close(ctx); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1 cells from (2,0)
	// 4 cells from (0,0)
}

func ExampleSet_Shapes() {
	labels := &grid.Grid[int16]{Width: 4, Height: 2, Stride: 4, Cells: []int16{
		40, 40, 40, 7,
		7, 0, 0, 0,
	}}
	set, err := region.FindByValue(labels, nil, region.Options{Labels: true})
	if err != nil {
		panic(err)
	}
	ids := set.Values().([]int16)
	for i, shape := range set.Shapes(1, 1) {
		fmt.Printf("label %d: major axis %.2f, Euler number %d\n", ids[i], shape.MajorAxis, shape.Euler)
	}
	// Output:
	// label 7: major axis 6.32, Euler number 2
	// label 40: major axis 3.27, Euler number 1
}
