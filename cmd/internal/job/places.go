package job

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// border is the place that is all round the map.
const border = "border"

// places reads the places of a request: positions, the border, or selectors.
type places struct {
	*Result
	// world, unless nil, is what positions are given in.
	world *mapfile.World
	// open is the cells that a place may be on.
	open *grid.Mask
	// whyClosed says why a cell is closed and which flag would open it, as in
	// "which is a wall; --open or --wall would change that".
	whyClosed func(image.Point) string
	// engine is set if the cells will be listed. It estimates a search from so many.
	engine func(cells int) int64
}

// listed returns p for places whose cells are listed for an engine.
func (p places) listed(engine func(cells int) int64) places {
	p.engine = engine
	return p
}

// place is one of them. Its cells are open.
type place struct {
	text string
	// mask is nil for a position.
	mask     *grid.Mask
	position image.Point
	count    int64
	// passedOver counts the closed cells that the selector matched.
	passedOver  int64
	firstClosed image.Point
}

// read reads the values of a flag such as "--from". Each has an open cell.
func (p places) read(flag string, texts []string) ([]place, error) {
	return p.readEach(flag, texts, func(string) bool { return false })
}

// readOptional is read where a selector may match nothing.
func (p places) readOptional(flag string, texts []string) ([]place, error) {
	return p.readEach(flag, texts, func(string) bool { return true })
}

// readGoals is read, except that a border without a gap is no error: there is
// just no way to it.
func (p places) readGoals(flag string, texts []string) ([]place, error) {
	return p.readEach(flag, texts, isBorder)
}

// readAll is read where each cell is owed an answer, as a person is. It warns of
// those that a selector passed over, or the report would count them as no loss.
func (p places) readAll(flag string, texts []string) ([]place, error) {
	list, err := p.read(flag, texts)
	for _, one := range list {
		if one.passedOver > 0 && !isBorder(one.text) {
			p.run.warnf("%s %s leaves out %s: %v", flag, one.text, words.Counted(one.passedOver, "closed cell"), p.closedError(one.firstClosed))
		}
	}
	return list, err
}

func isBorder(text string) bool { return text == border }

func withoutBorder(texts []string) []string { return slices.DeleteFunc(slices.Clone(texts), isBorder) }

func (p places) readEach(flag string, texts []string, mayBeEmpty func(text string) bool) ([]place, error) {
	list := make([]place, len(texts))
	for i, text := range texts {
		var err error
		if list[i], err = p.readOne(text, mayBeEmpty(text)); err != nil {
			return nil, fmt.Errorf("%s: %s %s: %w", p.Map.Name, flag, text, err)
		}
		if list[i].mask != nil {
			p.run.warnOfOtherReading(flag, p.Map, text)
		}
	}
	return list, nil
}

const digits = "0123456789"

func (p places) readOne(text string, mayBeEmpty bool) (place, error) {
	if x, y, ok := parsePosition(text); ok {
		cell, err := p.cellAt(x, y)
		return place{text: text, position: cell, count: 1}, err
	}
	if err := p.run.takeEach(1, "more mask", maskBytes(p.Header, 1), 0); err != nil {
		return place{}, err
	}
	mask, err := p.match(text)
	if err != nil {
		return place{}, err
	}
	closed := mask.Clone()
	if err := cmp.Or(closed.AndNot(p.open), mask.And(p.open)); err != nil {
		return place{}, err
	}
	found := place{text: text, mask: mask, count: mask.Count(), passedOver: closed.Count()}
	found.firstClosed, _ = firstCell(closed)
	switch {
	case found.count > 0 && p.engine != nil:
		return found, p.run.takeEach(found.count, "cell", pointBytes, p.engine(int(found.count)))
	case found.count > 0 || mayBeEmpty:
		return found, nil
	case found.passedOver > 0:
		return place{}, fmt.Errorf("all its cells are closed: %w", p.closedError(found.firstClosed))
	}
	holdings, err := mapfile.Summarize(p.Map)
	if err != nil {
		return place{}, err
	}
	if HoldsSymbols(p.Header) && strings.IndexAny(text, digits) < strings.LastIndexAny(text, digits) {
		return place{}, fmt.Errorf("it matches no cell, and is not a position X,Y; the map holds %s", holdings)
	}
	return place{}, fmt.Errorf("it matches no cell; the map holds %s", holdings)
}

func (p places) match(text string) (*grid.Mask, error) {
	if isBorder(text) {
		return borderOf(p.Map.Width, p.Map.Height), nil
	}
	if !HoldsSymbols(p.Header) && strings.IndexAny(text, digits+".-+") == 0 {
		return nil, fmt.Errorf("a position is X,Y; for the cells that hold a value, write =%s", text)
	}
	selector, err := mapfile.ParseSelector(p.Map, text)
	if err != nil {
		return nil, err
	}
	return selector.Mask(nil, p.Map)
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
	cell, whole := p.world.Cell(x, y), image.Rect(0, 0, p.Map.Width, p.Map.Height)
	switch onMap := cell.In(whole); {
	case p.world == nil && (x != math.Floor(x) || y != math.Floor(y)):
		return cell, fmt.Errorf("a cell's position is two whole numbers%s", p.worldHint())
	case !onMap && p.world == nil:
		return cell, fmt.Errorf("it is %w, whose cells run from 0,0 to %d,%d%s", grid.ErrOffMap, p.Map.Width-1, p.Map.Height-1, p.worldHint())
	case !onMap:
		box := WorldBox(p.world, whole)
		return cell, fmt.Errorf("it is %w, which lies within %.10g,%.10g and %.10g,%.10g", grid.ErrOffMap, box[0], box[1], box[2], box[3])
	case !p.open.At(cell.X, cell.Y):
		return cell, p.closedError(cell)
	}
	return cell, nil
}

func (p places) worldHint() string {
	if p.Map.World == nil {
		return ""
	}
	return "; with --world, positions are in the map's own units"
}

func (p places) closedError(cell image.Point) error {
	return fmt.Errorf("the cell %d,%d holds %s, %s", cell.X, cell.Y, p.Map.At(cell.X, cell.Y), p.whyClosed(cell))
}

// pointBytes is the memory of a cell in a list.
const pointBytes = 16

func countOf(list []place) (count int64) {
	for _, p := range list {
		count += p.count
	}
	return count
}

// cellsOf lists the cells of places: in their order, and within each by rows.
func cellsOf(list []place) []image.Point {
	cells := slices.Grow([]image.Point(nil), int(countOf(list)))
	for _, p := range list {
		if p.mask == nil {
			cells = append(cells, p.position)
		} else {
			cells = slices.AppendSeq(cells, p.mask.Cells())
		}
	}
	return cells
}

// maskOf unites places.
func (r *Result) maskOf(list []place) *grid.Mask {
	all := grid.NewMask(r.Header.Width, r.Header.Height)
	for _, p := range list {
		if p.mask == nil {
			all.Set(p.position.X, p.position.Y, true)
		} else {
			_ = all.Or(p.mask) // They are of one size.
		}
	}
	return all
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
