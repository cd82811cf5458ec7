// Package render draws a map and an answer on top of it: in the terminal, and
// as PNG, SVG or GIF. A command describes a [Scene] and picks a renderer:
//
//	s := &render.Scene{Width: w, Height: h, Title: "Route", Base: base}
//	s.AddCells(render.Wall, "wall", closed)
//	s.AddField("cost", render.Of(field.Grid()))
//	s.AddRoute("route", path)
//	s.AddPoints(render.Source, "start", from...)
//	err := s.WritePNG(file)
//
// From the bottom up, a picture shows the base, the walls, the regions or the
// field, the sets of cells in the order of their adding, the routes, and the
// marked places. A layer with no cell is left out, of the legend too.
//
// A scene copies nothing. Its functions are called from several goroutines.
package render

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"strconv"

	"github.com/gridflood/gridflood/grid"
)

// Scene is what a picture shows.
type Scene struct {
	Width, Height int
	// Depth, unless it is 0, is the number of slices that lie one below the other in
	// the scene. It shows their base, regions, field and masks.
	Depth int
	// Title and Caption, a quieter line below it, may be empty.
	Title, Caption string
	Base           Base
	// Ruler is nil if the map has no units.
	Ruler *Ruler
	// Corners may be nil.
	Corners *Corners
	// RouteSymbol, if set, replaces * in the terminal.
	RouteSymbol string
	// Workers bounds the goroutines that read the scene; 0 is all cores.
	Workers int
	// Legs says that routes go straight from each of their cells to the next, however far.
	Legs bool

	regions *Regions
	field   *fieldLayer
	hazard  *fieldLayer
	sets    []*Set
	routes  []*routeLayer
}

// Base is the map under the answer. The zero value is plain ground.
type Base struct {
	// Colour returns a cell's colour. Alpha 0 is no-data; any other is opaque.
	Colour func(x, y int) color.NRGBA
	// Text returns a cell's character or word. It is nil unless the map is text.
	Text func(x, y int) string
	// Schematic says that the colours are only a guess at which cells are walls.
	// They give way if the scene has walls of its own.
	Schematic bool
	// Key explains the colours. It is shown if no layer hides them.
	Key []Swatch
	// Scale, if not nil, explains colours that were taken from [Shade].
	Scale *Scale
}

// Corners are two short texts for each cell, which a still shows if its cells are large.
type Corners struct {
	Caption string
	At      func(x, y int) (topLeft, bottomRight string)
}

// Swatch is a colour with its meaning.
type Swatch struct {
	Name   string
	Colour color.NRGBA
}

// Scale gives the numbers at the two ends of [Shade].
type Scale struct {
	Name      string
	Low, High float64
	// Below and Above say that some values lie beyond the ends.
	Below, Above bool
}

// Role says what a set of cells means, and so how it looks.
type Role int

// The roles, each with the character that stands for it in plain text.
const (
	Wall    Role = iota // # cells that cannot be entered; a text map keeps its own characters
	Hole                // + cells that are filled or captured
	Door                // D doors to open; never lost, however large the map
	Shut                // = doors left shut; a text map keeps its own characters
	Won                 // + ground of the side that one hopes for
	Lost                // - ground of the other side
	Source              // S
	Goal                // G
	Person              // P
	Trapped             // X a person or a place that cannot get out
	Hazard              // F
	Exit                // E
	Link                // L points in pairs, each of which a dotted arc joins
)

// Set is a layer of cells that share a role.
type Set struct {
	// Symbol, if set, replaces the role's character in the terminal.
	Symbol string

	role   Role
	name   string
	mask   *grid.Mask
	points []image.Point
}

// Values gives a number for each cell.
type Values func(x, y int) float64

// Of returns the values of a grid, which must be of the scene's size.
func Of[T grid.Number](g *grid.Grid[T]) Values {
	cells, stride := g.Cells, g.Stride
	return func(x, y int) float64 { return float64(cells[y*stride+x]) }
}

// Regions is a layer of labels.
type Regions struct {
	// ID, if set, names a label, where the user's ids are not 1, 2, 3…. They must
	// rise with the labels.
	ID func(label uint32) string
	// Outlined leaves the base in sight. A terminal has no room for that.
	Outlined bool

	name   string
	labels *grid.Grid[uint32]
}

func (r *Regions) id(label uint32) string {
	if r.ID != nil {
		return clean(r.ID(label))
	}
	return strconv.FormatUint(uint64(label), 10)
}

type fieldKind int

const (
	distances fieldKind = iota
	margins
	arrivals
	costs
)

type fieldLayer struct {
	kind   fieldKind
	name   string
	values Values
}

// AddRegions gives each label but 0 a colour of its own. The name is that of
// one region, such as "region" or "pen". Regions hide a field.
func (s *Scene) AddRegions(name string, labels *grid.Grid[uint32]) *Regions {
	s.regions = &Regions{name: name, labels: labels}
	return s.regions
}

// AddField draws distances or costs on a ramp. A negative, infinite or NaN
// value is a cell that was not reached. A scene has one field or margin.
func (s *Scene) AddField(name string, v Values) { s.field = &fieldLayer{distances, name, v} }

// AddCosts is AddField for the ground under a route. Plain text leaves it out.
func (s *Scene) AddCosts(name string, v Values) { s.field = &fieldLayer{costs, name, v} }

// AddMargin draws margins on a ramp that changes hue between 0, which is too
// late, and anything above. +Inf is unbounded; NaN and -Inf are cut off.
func (s *Scene) AddMargin(name string, v Values) { s.field = &fieldLayer{margins, name, v} }

// AddHazard gives the time at which a hazard reaches each cell; a negative,
// infinite or NaN time is never. A GIF plays it. A still in colour shows it if
// the scene has neither regions nor a field.
func (s *Scene) AddHazard(name string, arrival Values) {
	s.hazard = &fieldLayer{arrivals, name, arrival}
}

// AddCells adds the cells of a mask of the scene's size. A nil mask is empty.
func (s *Scene) AddCells(role Role, name string, cells *grid.Mask) *Set {
	return s.add(&Set{role: role, name: name, mask: cells})
}

// AddPoints adds a list of cells. Those off the map are passed over.
func (s *Scene) AddPoints(role Role, name string, cells ...image.Point) *Set {
	return s.add(&Set{role: role, name: name, points: cells})
}

func (s *Scene) add(set *Set) *Set {
	s.sets = append(s.sets, set)
	return set
}

// AddRoute adds a line through the centres of cells. The routes of a scene look
// alike, and the first one's name stands for all in the legend.
func (s *Scene) AddRoute(name string, cells []image.Point) {
	if len(cells) > 0 {
		s.AddRoutes(name, 1, func(int) []image.Point { return cells }, nil)
	}
}

// AddRoutes adds so many routes, of which only one is held at a time. times may
// give the arrival at each of a route's cells, for a GIF to play.
func (s *Scene) AddRoutes(name string, count int, cells func(route int) []image.Point, times func(route int) []float64) {
	s.routes = append(s.routes, &routeLayer{name, count, cells, times})
}

func (s *Scene) holds(p image.Point) bool {
	return uint(p.X) < uint(s.Width) && uint(p.Y) < uint(s.Height)
}

// maxSets is what the byte that names a block's set can tell apart.
const maxSets = 255

func (s *Scene) validate() error {
	if s.Width < 0 || s.Height < 0 {
		return fmt.Errorf("the scene's size, %d×%d, is negative", s.Width, s.Height)
	}
	if s.Depth < 0 || s.Depth > 0 && (s.Height%s.Depth != 0 || s.Width*s.Height == 0) {
		return fmt.Errorf("the scene's %d×%d cells do not make %d slices", s.Width, s.Height, s.Depth)
	}
	if len(s.sets) > maxSets {
		return fmt.Errorf("a scene holds at most %d sets of cells, not %d", maxSets, len(s.sets))
	}
	if s.regions != nil {
		labels := s.regions.labels
		if err := labels.Validate(); err != nil {
			return fmt.Errorf("the labels: %w", err)
		}
		if err := s.checkSize("labels", labels.Width, labels.Height); err != nil {
			return err
		}
	}
	for _, f := range []*fieldLayer{s.field, s.hazard} {
		if f != nil && f.values == nil {
			return errors.New("a field has no values")
		}
	}
	for _, set := range s.sets {
		if set.role < Wall || set.role > Link {
			return fmt.Errorf("the layer %q has the unknown role %d", set.name, set.role)
		}
		if set.mask != nil {
			if err := s.checkSize(set.name, set.mask.Width(), set.mask.Height()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Scene) checkSize(layer string, width, height int) error {
	if width != s.Width || height != s.Height {
		return fmt.Errorf("the layer %q is %d×%d, but the scene is %d×%d", layer, width, height, s.Width, s.Height)
	}
	return nil
}
