package breach_test

import (
	"context"
	"fmt"
	"image"
	"log"
	"math"
	"slices"

	"github.com/gridflood/gridflood/breach"
	"github.com/gridflood/gridflood/grid"
)

// Two prisoners break the wooden door between them and share one steel door,
// which is cheaper than a steel door each.
func ExampleDoors() {
	rows := []string{
		"#######",
		"S.$w$.S",
		"#######",
	}
	cells := func(chars ...byte) *grid.Mask {
		m := grid.NewMask(len(rows[0]), len(rows))
		for y, row := range rows {
			for x := range row {
				m.Set(x, y, slices.Contains(chars, row[x]))
			}
		}
		return m
	}
	doors := []breach.Door{{Cells: cells('w'), Cost: 2}, {Cells: cells('S'), Cost: 3}}
	plan, err := breach.Doors(context.Background(), cells('.', '$'), doors, []image.Point{{2, 1}, {4, 1}}, breach.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Cost, len(plan.Doors), plan.Optimal)
	// Output: 5 2 true
}

// Three sites are joined through the middle for 4. Joining them in pairs costs 6.
func ExampleCosts() {
	wall := math.Inf(1)
	cost := &grid.Grid[float64]{Width: 3, Height: 3, Stride: 3, Cells: []float64{
		0, 3, 0,
		0, 4, 0,
		3, 0, wall,
	}}
	sites := []image.Point{{0, 0}, {2, 0}, {1, 2}}
	plan, err := breach.Costs(context.Background(), cost, sites, breach.Options{Together: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Cost, plan.Doors, plan.Optimal)
	// Output: 4 [(1,1)] true
}
