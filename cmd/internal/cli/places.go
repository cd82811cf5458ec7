package cli

import (
	"cmp"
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
	s *session
	m *mapfile.Map
	// world, unless nil, is what positions are given in.
	world *mapfile.World
	// open is the cells that a place may be on.
	open *grid.Mask
	// whyClosed says why a cell is closed and which flag would open it, as in
	// "which is a wall; --open or --wall would change that".
	whyClosed func(image.Point) string
	// memory is charged cellBytes for each cell that a selector or the border has.
	memory    *allowance
	cellBytes float64
}

// listedBytes is the memory of a cell in its place, and again in allCells.
const listedBytes = 32

// needing returns p for places whose cells each take so many more bytes in the search.
func (p places) needing(bytes float64) places {
	p.cellBytes += bytes
	return p
}

// place is one PLACE.
type place struct {
	text string
	// cells are open, and in row order.
	cells []image.Point
	// mask holds the cells of a selector or the border, and is nil for a position.
	mask     *grid.Mask
	isBorder bool
	// passedOver counts the closed cells that the selector matched.
	passedOver  int64
	firstClosed image.Point
}

// read reads the values of a flag such as "--from". Each has an open cell.
func (p places) read(flag string, texts []string) ([]place, error) {
	return p.readEach(flag, texts, false)
}

// readOptional is read where a selector may match nothing.
func (p places) readOptional(flag string, texts []string) ([]place, error) {
	return p.readEach(flag, texts, true)
}

// readAll is read where each cell is owed an answer, as a person is. It warns of
// those that a selector passed over, or the report would count them as no loss.
func (p places) readAll(flag string, texts []string) ([]place, error) {
	list, err := p.read(flag, texts)
	for _, one := range list {
		if one.passedOver > 0 && !one.isBorder {
			p.s.warnf("%s %s leaves out %s: %v", flag, one.text, counted(one.passedOver, "closed cell"), p.closedError(one.firstClosed))
		}
	}
	return list, err
}

func (p places) readEach(flag string, texts []string, mayBeEmpty bool) ([]place, error) {
	list := make([]place, len(texts))
	for i, text := range texts {
		var err error
		if list[i], err = p.readOne(text, mayBeEmpty); err != nil {
			return nil, fmt.Errorf("%s: %s %s: %w", p.m.Name, flag, text, err)
		}
		if list[i].mask != nil {
			p.s.warnOfOtherReading(flag, p.m, text)
		}
	}
	return list, nil
}

const digits = "0123456789"

func (p places) readOne(text string, mayBeEmpty bool) (place, error) {
	if x, y, ok := parsePosition(text); ok {
		cell, err := p.cellAt(x, y)
		return place{text: text, cells: []image.Point{cell}}, err
	}
	mask, err := p.match(text)
	if err != nil {
		return place{}, err
	}
	closed := mask.Clone()
	if err := cmp.Or(closed.AndNot(p.open), mask.And(p.open), p.memory.take(mask.Count(), "cell", p.cellBytes)); err != nil {
		return place{}, err
	}
	found := place{text: text, cells: slices.Collect(mask.Cells()), mask: mask, isBorder: text == "border", passedOver: closed.Count()}
	found.firstClosed, _ = firstCell(closed)
	switch {
	case len(found.cells) > 0 || mayBeEmpty:
		return found, nil
	case found.passedOver > 0:
		return place{}, fmt.Errorf("all its cells are closed: %w", p.closedError(found.firstClosed))
	}
	holdings, err := mapfile.Summarize(p.m)
	if err != nil {
		return place{}, err
	}
	if p.holdsSymbols() && strings.IndexAny(text, digits) < strings.LastIndexAny(text, digits) {
		return place{}, fmt.Errorf("it matches no cell, and is not a position X,Y; the map holds %s", holdings)
	}
	return place{}, fmt.Errorf("it matches no cell; the map holds %s", holdings)
}

func (p places) holdsSymbols() bool {
	return p.m.Kind == mapfile.Characters || p.m.Kind == mapfile.Words
}

func (p places) match(text string) (*grid.Mask, error) {
	if text == "border" {
		return borderOf(p.m.Width, p.m.Height), nil
	}
	if !p.holdsSymbols() && strings.IndexAny(text, digits+".-+") == 0 {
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
		return cell, fmt.Errorf("it is off the map, which lies within %.10g,%.10g and %.10g,%.10g", box[0], box[1], box[2], box[3])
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
