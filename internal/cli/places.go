package cli

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// placeHelp ends the help of a command that takes places.
const placeHelp = `A PLACE is a position X,Y (column and row, from 0, from the top left), the word
border, or a selector such as S, '=2' or '>100'. Place flags can be repeated.`

// places reads the PLACE flags of a command.
type places struct {
	m *mapfile.Map
	// world, unless nil, is what positions are given in.
	world *mapfile.World
	// open is the cells that a place may be on.
	open *grid.Mask
	// whyClosed says why a cell is closed and which flag would open it, as in
	// "which is a wall; --open or --wall would change that".
	whyClosed func(image.Point) string
}

// place is one PLACE.
type place struct {
	text string
	// cells are open, and in row order.
	cells []image.Point
	// mask holds the cells of a selector or the border, and is nil for a position.
	mask     *grid.Mask
	isBorder bool
}

// read reads the values of a flag such as "--from". Each has an open cell.
func (p places) read(flag string, texts []string) ([]place, error) {
	return p.readEach(flag, texts, false)
}

// readOptional is read where a selector may match nothing.
func (p places) readOptional(flag string, texts []string) ([]place, error) {
	return p.readEach(flag, texts, true)
}

func (p places) readEach(flag string, texts []string, mayBeEmpty bool) ([]place, error) {
	list := make([]place, len(texts))
	for i, text := range texts {
		var err error
		if list[i], err = p.readOne(text, mayBeEmpty); err != nil {
			return nil, fmt.Errorf("%s: %s %s: %w", p.m.Name, flag, text, err)
		}
	}
	return list, nil
}

func (p places) readOne(text string, mayBeEmpty bool) (place, error) {
	if x, y, ok := parsePosition(text); ok {
		cell, err := p.cellAt(x, y)
		return place{text: text, cells: []image.Point{cell}}, err
	}
	mask, err := p.match(text)
	if err != nil {
		return place{}, err
	}
	first, matches := firstCell(mask)
	if err := mask.And(p.open); err != nil {
		return place{}, err
	}
	found := place{text: text, cells: slices.Collect(mask.Cells()), mask: mask, isBorder: text == "border"}
	switch {
	case len(found.cells) > 0 || mayBeEmpty:
		return found, nil
	case matches:
		return place{}, fmt.Errorf("all its cells are closed: %w", p.closedError(first))
	}
	holdings, err := mapfile.Summarize(p.m)
	if err != nil {
		return place{}, err
	}
	return place{}, fmt.Errorf("it matches no cell; the map holds %s", holdings)
}

func (p places) match(text string) (*grid.Mask, error) {
	if text == "border" {
		return borderOf(p.m.Width, p.m.Height), nil
	}
	if holdsSymbols := p.m.Kind == mapfile.Characters || p.m.Kind == mapfile.Words; !holdsSymbols && strings.IndexAny(text, "0123456789.-+") == 0 {
		return nil, fmt.Errorf("a position is X,Y; for the cells that hold a value, write =%s", text)
	}
	selector, err := mapfile.ParseSelector(p.m, text)
	if err != nil {
		return nil, err
	}
	return selector.Mask(nil, p.m)
}

// parsePosition reads two numbers with a comma.
func parsePosition(text string) (x, y float64, ok bool) {
	left, right, _ := strings.Cut(text, ",")
	x, errX := strconv.ParseFloat(strings.TrimSpace(left), 64)
	y, errY := strconv.ParseFloat(strings.TrimSpace(right), 64)
	return x, y, errX == nil && errY == nil && !math.IsNaN(x-x+y-y)
}

// cellAt returns the open cell at a position.
func (p places) cellAt(x, y float64) (image.Point, error) {
	cell := p.world.Cell(x, y)
	switch onMap := cell.In(image.Rect(0, 0, p.m.Width, p.m.Height)); {
	case p.world == nil && (x != math.Floor(x) || y != math.Floor(y)):
		return cell, fmt.Errorf("a cell's position is two whole numbers%s", p.worldHint())
	case !onMap && p.world == nil:
		return cell, fmt.Errorf("it is off the map, whose cells run from 0,0 to %d,%d%s", p.m.Width-1, p.m.Height-1, p.worldHint())
	case !onMap:
		box := worldBox(p.world, image.Rect(0, 0, p.m.Width, p.m.Height))
		return cell, fmt.Errorf("it is off the map, which lies within %s,%s and %s,%s", rounded(box[0]), rounded(box[1]), rounded(box[2]), rounded(box[3]))
	case !p.open.At(cell.X, cell.Y):
		return cell, p.closedError(cell)
	}
	return cell, nil
}

func (p places) worldHint() string {
	if p.m.World == nil {
		return ""
	}
	return "; with --world, positions are in the map's own units"
}

func (p places) closedError(cell image.Point) error {
	return fmt.Errorf("the cell %d,%d holds %s, %s", cell.X, cell.Y, p.m.At(cell.X, cell.Y), p.whyClosed(cell))
}

// allCells returns the cells of several places, in the order of the flags.
func allCells(list []place) []image.Point {
	var cells []image.Point
	for _, p := range list {
		cells = append(cells, p.cells...)
	}
	return cells
}

func borderOf(width, height int) *grid.Mask {
	m := grid.NewMask(width, height)
	for x := range width {
		m.Set(x, 0, true)
		m.Set(x, height-1, true)
	}
	for y := range height {
		m.Set(0, y, true)
		m.Set(width-1, y, true)
	}
	return m
}

func firstCell(m *grid.Mask) (image.Point, bool) {
	for cell := range m.Cells() {
		return cell, true
	}
	return image.Point{}, false
}
