// Package escape answers "can one get out in time": who reaches an exit before
// a spreading hazard, by which way, and with how much time to spare. It is
// evacuation routing: a shortest-path search with a deadline in every cell.
//
// The margin of a route is the least, over its cells, of the hazard's arrival
// time minus the person's. It is how long the person could have waited before
// setting off. A route is safe if its margin is above 0, so a tie is lost.
//
// [Time] gives one person's time and nothing else. A [Race] gives the routes of
// any number of people, who do not block each other, and the margin of every cell.
package escape

import (
	"errors"
	"fmt"
	"image"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel"
)

// Options describes a race. In the zero value there is no hazard, a step to one
// of four neighbours takes one time unit, and the way out is over the border.
// Masks and grids must be of the map's size.
type Options struct {
	// Moves says how people and the hazard move. Its Rule, Open and Elevation
	// apply to people alone, so the hazard passes through gaps that Open closes,
	// and minds no slope. An edge that wraps is no border. One of its Links takes
	// people its cost, and the hazard that times its pace. Its Max, Nearest,
	// Groups, Initial and Toward play no part, and its MaxMemory limits all that a
	// call holds, with what the race keeps, but not the routes of earlier calls.
	Moves travel.Options
	// Costs, if not nil, is the time that a person takes for a unit of length in
	// each cell. NaN and +Inf close a cell to people.
	Costs *grid.Grid[float64]

	// Hazard holds the cells where the hazard starts, which must be open.
	Hazard *grid.Mask
	// Pace is the time that the hazard takes for a unit of length; 0 means 1.
	Pace float64
	// Delay is the time at which it starts. People start at 0.
	Delay float64
	// Arrival, instead of those three, gives the time at which the hazard
	// reaches each cell. NaN and +Inf mean never.
	Arrival *grid.Grid[float64]

	// Exits holds the cells in which a person is out, which must be open to
	// people. If it is nil, people leave over the border.
	Exits *grid.Mask
	// Border lets people leave over the border as well as by Exits. Stepping
	// off the map takes one time unit.
	Border bool

	// Progress, if not nil, is told how much of a stage of the work is done.
	// It is called often, by one goroutine at a time.
	Progress func(stage string, done, total int)
}

// check returns the steps that o allows, and fills in its defaults.
func (o *Options) check(open *grid.Mask) (moves.Set, error) {
	m := &o.Moves
	set, err := moves.New(m.Conn, int(m.Corners), m.Diagonal, m.CellWidth, m.CellHeight)
	switch {
	case err != nil:
		return set, err
	case open == nil:
		return set, fmt.Errorf("the open cells: %w", open.Validate())
	case m.Rule != travel.Mean && m.Rule != travel.Enter:
		return set, fmt.Errorf("rule %d is neither travel.Mean nor travel.Enter", int(m.Rule))
	case m.Workers < 0:
		return set, fmt.Errorf("the number of workers, %d, is negative", m.Workers)
	case m.MaxMemory < 0:
		return set, fmt.Errorf("the memory limit, %d, is negative", m.MaxMemory)
	case !(o.Pace >= 0 && o.Pace <= mostTime):
		return set, fmt.Errorf("the hazard's pace, %v, is not a number from 0 to %v", o.Pace, mostTime)
	case !(math.Abs(o.Delay) <= mostTime):
		return set, fmt.Errorf("the hazard's delay, %v, is not a number from %v to %v", o.Delay, -mostTime, mostTime)
	case o.Arrival != nil && (o.Hazard != nil || o.Pace != 0 || o.Delay != 0):
		return set, errors.New("a grid of arrival times cannot be combined with Hazard, Pace or Delay")
	}
	if o.Pace == 0 {
		o.Pace = 1
	}
	o.Border = o.Border || o.Exits == nil
	for _, err := range []error{
		moves.CheckSize(open.Width(), open.Height()),
		checkMask("Moves.Open", m.Open, open), checkMask("hazard", o.Hazard, open), checkMask("exits", o.Exits, open),
		checkGrid("costs", o.Costs, open), checkGrid("arrival times", o.Arrival, open),
	} {
		if err != nil {
			return set, err
		}
	}
	return set, checkOpen("hazard", o.Hazard, open)
}

// closesCells reports whether people may be kept out of cells that are open to the hazard.
func (o *Options) closesCells() bool {
	return o.Moves.Open != nil || o.Costs != nil || o.Moves.Elevation != nil
}

// mostTime bounds a pace, a delay and an early arrival, so that no sum can overflow.
const mostTime = 1e200

func checkMask(name string, m, open *grid.Mask) error {
	if m == nil {
		return nil
	}
	return checkSize("mask of "+name, m.Width(), m.Height(), open)
}

func checkGrid(name string, g *grid.Grid[float64], open *grid.Mask) error {
	if g == nil {
		return nil
	}
	if err := g.Validate(); err != nil {
		return fmt.Errorf("the %s: %w", name, err)
	}
	return checkSize("grid of "+name, g.Width, g.Height, open)
}

func checkSize(name string, width, height int, open *grid.Mask) error {
	if width != open.Width() || height != open.Height() {
		return fmt.Errorf("the map is %d×%d but the %s is %d×%d", open.Width(), open.Height(), name, width, height)
	}
	return nil
}

// checkOpen names the first cell of m, which may be nil, that is not open.
func checkOpen(name string, m, open *grid.Mask) error {
	for y := 0; m != nil && y < m.Height(); y++ {
		openRow := open.Row(y)
		for i, word := range m.Row(y) {
			if closed := word &^ openRow[i]; closed != 0 {
				return &grid.CellError{What: name, Cell: image.Pt(i*64+bits.TrailingZeros64(closed), y), Err: grid.ErrClosed}
			}
		}
	}
	return nil
}

func (g *terrain) checkPeople(cells ...image.Point) error {
	return g.moves.CheckPlaces("person", cells, g.walkable.At)
}
