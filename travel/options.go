// Package travel answers "how far, and which way" on a map: cost distance (also
// called accumulated cost, or a geodesic distance transform), shortest paths and
// least-cost paths, and pathfinding on a grid.
//
// A [Field] holds the distance of every cell from the nearest of some sources,
// and gives the route to any cell. [Steps] counts moves over a mask of open
// cells by breadth-first search. [Lengths] adds up their true lengths, and [Costs]
// weighs each by the cost of the ground, both by Dijkstra's algorithm. With
// [Options.Nearest] a field also gives the cost allocation, or Voronoi zones. A
// [Searcher] does the same in memory that it reuses, and can be cancelled.
//
// [FindRoute] finds one shortest path from place to place, and a [Router] many, by
// jump point search and A*. [Clearance] keeps them away from walls: it erodes the
// open cells by a disc, as a threshold on the Euclidean distance transform would.
// [AvoidWalls] only makes the ground near them dearer. [Snap] and [FindClosest] serve
// ends that are closed or out of reach.
//
// [Matrix] gives the costs among many places, and [Corridor] that of the best route
// through each cell. All of these can follow the ellipsoid, cross the edges of a
// map that wraps, walk over hills, and take links between floors: see [Options].
//
// Every answer on the grid is exact, and the same on every run and with any number of
// workers.
package travel

import (
	"errors"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/region"
)

// Rule says what a step between two cells costs for each unit of its length.
type Rule int

const (
	// Mean charges the mean of both cells' costs.
	Mean Rule = iota
	// Enter charges the cost of the cell that is entered.
	Enter
)

// Corners says when a diagonal step may pass a closed cell.
type Corners int

const (
	// CutNever needs both cells beside the step to be open.
	CutNever Corners = iota
	// CutOne needs one of the two cells beside the step to be open.
	CutOne
	// CutAlways needs neither.
	CutAlways
)

// Options says how one moves. The zero value is four neighbours on square cells
// of side 1, with no cap.
type Options struct {
	// Conn chooses the neighbours. Four overstates distances over open
	// ground by up to 41%, and Eight by up to 8%.
	Conn grid.Conn
	// Rule prices a step on a map of costs.
	Rule Rule
	// Open, if not nil, closes every cell that is not set in it. It must be
	// of the map's size.
	Open *grid.Mask
	// Workers is the greatest number of goroutines to use; 0 means all cores.
	Workers int
	// MaxMemory is the bytes that a call may allocate, its result included; 0
	// means no limit. Past it the call returns a [*grid.MemoryError]. It never
	// changes an answer.
	MaxMemory int64

	// Corners limits diagonal steps beside closed cells.
	Corners Corners
	// Diagonal is the length of a diagonal step across a cell of side 1; 0
	// means √2. On other cells it scales as their true diagonal does.
	Diagonal float64
	// CellWidth and CellHeight are the lengths of a step along a row and
	// along a column; 0 means 1.
	CellWidth, CellHeight float64
	// RowSizes, instead of those two, gives each row its own size of cell, as
	// on a map in longitude and latitude. Its Width and Height are read.
	RowSizes grid.RowSizes
	// Wrap joins opposite edges of the map, so that a route may leave by one and
	// come back by the other.
	Wrap region.Wrap
	// Elevation, if not nil, holds the height of each cell, and puts for the
	// length of a step the seconds that it takes to walk, at Tobler's
	// 6·exp(−3.5·|slope + 0.05|) km/h. Heights and the sizes of cells must be
	// in metres. A height of NaN or infinity closes its cell.
	Elevation *grid.Grid[float64]
	// Links are steps beside those between neighbours, so that floors drawn side
	// by side are one building.
	Links []Link
	// AnyAngle lets [FindRoute] and a [Router] take straight legs between any two centres,
	// which enter no closed cell and pass corners as Corners says. A route lists only its
	// ends and turns, and a leg costs the integral of the costs under it. It is never
	// dearer than the best with eight neighbours, but need not be the best of all.
	AnyAngle bool

	// Max, if not nil, caps a field: cells farther than *Max are left
	// unreached, and the search ends there. Write it as new(250.0).
	Max *float64
	// Nearest makes a field record which source is nearest to each cell.
	Nearest bool
	// Groups, if not nil, holds for each source the number that Nearest
	// records, which must be above 0. Sources may share one. Otherwise they
	// are numbered from 1 in their order. The lowest number wins a tie.
	Groups []int32
	// Initial, if not nil, holds for each source of a field the distance at
	// which it starts, from 0 up. Another source may then be nearer to its cell.
	Initial []float64
	// Toward makes a field measure from each cell to the sources, and not from
	// them, as [Field.Next] needs it. That differs with the Enter rule and with Elevation.
	Toward bool
}

// moves checks the options that every search shares, and returns the steps
// that they allow.
func (o *Options) moves() (moves.Set, error) {
	if o.Rule != Mean && o.Rule != Enter {
		return moves.Set{}, fmt.Errorf("rule %d is neither travel.Mean nor travel.Enter", int(o.Rule))
	}
	if o.Workers < 0 {
		return moves.Set{}, fmt.Errorf("the number of workers, %d, is negative", o.Workers)
	}
	if o.MaxMemory < 0 {
		return moves.Set{}, fmt.Errorf("the memory limit, %d, is negative", o.MaxMemory)
	}
	return moves.New(o.Conn, int(o.Corners), o.Diagonal, o.CellWidth, o.CellHeight)
}

// plain reports whether steps are the same all over the map.
func (o *Options) plain() bool { return o.RowSizes == nil && o.Elevation == nil && o.Wrap == 0 }

// checkOpen refuses an Open that is not of the map's size.
func (o *Options) checkOpen(width, height int) error {
	if o.Open != nil && (o.Open.Width() != width || o.Open.Height() != height) {
		return fmt.Errorf("the map is %d×%d but the mask of open cells is %d×%d", width, height, o.Open.Width(), o.Open.Height())
	}
	return nil
}

// limit returns the cap, or +Inf if there is none.
func (o *Options) limit() (float64, error) {
	if o.Max == nil {
		return math.Inf(1), nil
	}
	if !(*o.Max >= 0) {
		return 0, fmt.Errorf("the cap, %v, is not a number from 0 up", *o.Max)
	}
	return *o.Max, nil
}

var errNilMask = errors.New("the mask of open cells is nil")
