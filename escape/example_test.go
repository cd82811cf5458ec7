package escape_test

import (
	"context"
	"fmt"
	"image"
	"log"

	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
)

// corridor is one row of 9 open cells, with a fire in cell 1.
func corridor() (open, fire *grid.Mask) {
	open, fire = grid.NewMask(9, 1), grid.NewMask(9, 1)
	open.Invert()
	fire.Set(1, 0, true)
	return open, fire
}

func ExampleTime() {
	open, fire := corridor()
	door := grid.NewMask(9, 1)
	door.Set(8, 0, true)
	time, err := escape.Time(context.Background(), open, image.Pt(3, 0), escape.Options{Hazard: fire, Exits: door})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(time)
	// Output: 5
}

func ExampleRace() {
	open, fire := corridor()
	doors := grid.NewMask(9, 1)
	doors.Set(0, 0, true)
	doors.Set(8, 0, true)
	race, err := escape.NewRace(open, escape.Options{Hazard: fire, Pace: 2, Delay: 3, Exits: doors})
	if err != nil {
		log.Fatal(err)
	}
	ctx, people := context.Background(), []image.Point{{X: 3}}
	quickest, err := race.Quickest(ctx, people)
	if err != nil {
		log.Fatal(err)
	}
	safest, err := race.Safest(ctx, people)
	if err != nil {
		log.Fatal(err)
	}
	margins, err := race.Margins(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("quickest:", quickest[0].Time, "with", quickest[0].Margin, "to spare, by", quickest[0].Path())
	fmt.Println("safest:", safest[0].Time, "with", safest[0].Margin, "to spare")
	fmt.Println("set off before:", margins.Row(0))
	// Output:
	// quickest: 3 with 1 to spare, by [(3,0) (2,0) (1,0) (0,0)]
	// safest: 5 with 7 to spare
	// set off before: [5 3 5 7 9 11 13 15 17]
}
