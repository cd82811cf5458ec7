package escape

import "github.com/gridflood/gridflood/internal/budget"

// RaceBytes estimates the memory that a [Race] allocates on a map of that size:
// the arrival times, the margins, and the searches for so many people's routes.
func RaceBytes(width, height, people int) int64 {
	perCell := 24.0
	if people > 0 {
		perCell += 36
	}
	return budget.Bytes(perCell*float64(width)*float64(height) + 270*float64(people))
}

func (r *Race) checkMemory(people int) error {
	return budget.New(r.options.Moves.MaxMemory).Take("the race", RaceBytes(r.width, r.height, people))
}
