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
	"github.com/gridflood/gridflood/travel"
)

// border is the place that is all round the map.
const border = "border"

// Places are cells that a request names.
type Places struct {
	// Texts are positions, the border, or selectors.
	Texts []string
	// Files hold points, GeoJSON or a raster. They count after Texts.
	Files []Input
}

// IsEmpty reports whether none is given.
func (p Places) IsEmpty() bool { return len(p.Texts)+len(p.Files) == 0 }

// Names lists them for people.
func (p Places) Names() []string {
	names := slices.Clone(p.Texts)
	for _, file := range p.Files {
		names = append(names, displayName(file.Name))
	}
	return names
}

func (p Places) withoutBorder() Places {
	return Places{slices.DeleteFunc(slices.Clone(p.Texts), isBorder), p.Files}
}

// places reads [Places] on a map.
type places struct {
	*Result
	// world, unless nil, is what positions are given in.
	world *mapfile.World
	// open is the cells that a place may be on, or nil for all.
	open *grid.Mask
	// whyClosed says why a cell is closed and which flag would open it, as in
	// "which is a wall; --open or --wall would change that".
	whyClosed func(image.Point) string
	// settle, if set, may give a cell to take in place of a closed one.
	settle func(closed image.Point) (image.Point, bool)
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
	// It has a mask, a file, or else a position.
	mask     *grid.Mask
	file     *placeFile
	position image.Point
	count    int64
	// passedOver counts the closed cells that the selector matched.
	passedOver  int64
	firstClosed image.Point
}

// read reads the values of a flag such as "--from". Each has an open cell.
func (p places) read(flag string, given Places) ([]place, error) {
	return p.readEach(flag, given, func(string) bool { return false })
}

// readOptional is read where a selector may match nothing.
func (p places) readOptional(flag string, given Places) ([]place, error) {
	return p.readEach(flag, given, func(string) bool { return true })
}

// readGoals is read, except that a border without a gap is no error: there is
// just no way to it.
func (p places) readGoals(flag string, given Places) ([]place, error) {
	return p.readEach(flag, given, isBorder)
}

// readAll is read where each cell is owed an answer, as a person is. It warns of
// those that a selector passed over, or the report would count them as no loss.
func (p places) readAll(flag string, given Places) ([]place, error) {
	list, err := p.read(flag, given)
	for _, one := range list {
		if one.passedOver > 0 && !isBorder(one.text) {
			p.run.warnf("%s %s leaves out %s: %v", flag, one.text, words.Counted(one.passedOver, "closed cell"), p.closedError(one.firstClosed))
		}
	}
	return list, err
}

func isBorder(text string) bool { return text == border }

func (p places) readEach(flag string, given Places, mayBeEmpty func(text string) bool) ([]place, error) {
	list := make([]place, len(given.Texts))
	for i, text := range given.Texts {
		var err error
		if list[i], err = p.readOne(text, mayBeEmpty(text)); err != nil {
			return nil, fmt.Errorf("%s: %s %s: %w", p.Map.Name, flag, text, err)
		}
		if list[i].mask != nil {
			p.run.warnOfOtherReading(flag, p.Map, text)
		}
	}
	for _, in := range given.Files {
		one, err := p.readFile(flag+"-file", in, mayBeEmpty(""))
		if err != nil {
			return nil, err
		}
		list = append(list, one)
	}
	return list, nil
}

// takeListed takes the memory for so many more cells, if they will be listed.
func (p places) takeListed(count int64) error {
	if p.engine == nil {
		return nil
	}
	return p.run.takeEach(count, "cell", pointBytes, p.engine(int(count)))
}

func (p places) isOpen(cell image.Point) bool { return p.open == nil || p.open.At(cell.X, cell.Y) }

// usable returns a cell if it is open, or else the one that takes its place.
func (p places) usable(cell image.Point) (image.Point, bool) {
	if p.isOpen(cell) || p.settle == nil {
		return cell, p.isOpen(cell)
	}
	return p.settle(cell)
}

const digits = "0123456789"

func (p places) readOne(text string, mayBeEmpty bool) (place, error) {
	if cell, ok, err := p.position(text); ok {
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
	if p.settle != nil && !isBorder(text) {
		for cell := range closed.Clone().Cells() {
			if moved, ok := p.settle(cell); ok {
				mask.Set(moved.X, moved.Y, true)
				closed.Set(cell.X, cell.Y, false)
			}
		}
	}
	found := place{text: text, mask: mask, count: mask.Count(), passedOver: closed.Count()}
	found.firstClosed, _ = firstCell(closed)
	switch {
	case found.count > 0:
		return found, p.takeListed(found.count)
	case mayBeEmpty:
		return found, nil
	case found.passedOver > 0:
		return place{}, fmt.Errorf("all its cells are closed: %w", p.closedError(found.firstClosed))
	}
	holdings, err := mapfile.Summarize(p.Map)
	if err != nil {
		return place{}, err
	}
	if HoldsSymbols(p.Header) && strings.IndexAny(text, digits) < strings.LastIndexAny(text, digits) {
		return place{}, fmt.Errorf("it matches no cell, and is not a position %s; the map holds %s", axesOf(p.Header), holdings)
	}
	return place{}, fmt.Errorf("it matches no cell; the map holds %s", holdings)
}

// checkNoPosition refuses a selector that could be a mistyped position.
func checkNoPosition(h *mapfile.Header, text string) error {
	if !HoldsSymbols(h) && strings.IndexAny(text, digits+".-+") == 0 {
		return fmt.Errorf("a position is %s; for the cells that hold a value, write =%s", axesOf(h), text)
	}
	return nil
}

func (p places) match(text string) (*grid.Mask, error) {
	if isBorder(text) {
		return borderOf(p.Header), nil
	}
	if err := checkNoPosition(p.Header, text); err != nil {
		return nil, err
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
	cell, onMap := p.locateCell(x, y)
	switch {
	case p.world == nil && (x != math.Floor(x) || y != math.Floor(y)):
		return cell, fmt.Errorf("a cell's position is two whole numbers%s", p.worldHint())
	case !onMap:
		return cell, p.offMapError(x, y)
	}
	if usable, ok := p.usable(cell); ok {
		return usable, nil
	}
	return cell, p.closedError(cell)
}

// locateCell takes longitudes that differ by 360° for the same.
func (p places) locateCell(x, y float64) (cell image.Point, onMap bool) {
	turns := []float64{0, 360, -360}
	if p.world.Unit() != "degree" || math.Abs(x) > 360 {
		turns = turns[:1]
	}
	for _, turn := range turns {
		if cell = p.world.Cell(x+turn, y); cell.In(image.Rect(0, 0, p.Header.Width, p.Header.Height)) {
			return cell, true
		}
	}
	return cell, false
}

// offMapError says so if the position looks as if it were given in another way.
func (p places) offMapError(x, y float64) error {
	if p.world == nil {
		return fmt.Errorf("it is %w, whose cells run from 0,0 to %d,%d%s", grid.ErrOffMap, p.Header.Width-1, p.Header.Height-1, p.worldHint())
	}
	box, guess := WorldBox(p.world, image.Rect(0, 0, p.Header.Width, p.Header.Height)), ""
	_, fitsSwapped := p.locateCell(y, x)
	mayBeDegrees, size := math.Abs(x) <= 180 && math.Abs(y) <= 90, max(box[2]-box[0], box[3]-box[1])
	distance := max(box[0]-x, x-box[2], box[1]-y, y-box[3])
	const remedy = "; nothing is reprojected, so put it in the map's coordinate system first, as ogr2ogr -t_srs does"
	switch isDegrees := p.world.Unit() == "degree"; {
	case fitsSwapped:
		guess = "; x and y may be swapped, since x, or the longitude, comes first"
	case !isDegrees && mayBeDegrees && distance > 1000:
		guess = "; it looks like longitude and latitude, and the map is projected" + remedy
	case isDegrees && max(math.Abs(x), math.Abs(y)) > 360:
		guess = "; it looks projected, and the map is in longitude and latitude" + remedy
	case !isDegrees && distance > max(size, 1e5):
		guess = "; so far off, it looks as if it is in another projection" + remedy
	}
	return fmt.Errorf("it is %w, which lies within %.10g,%.10g and %.10g,%.10g%s", grid.ErrOffMap, box[0], box[1], box[2], box[3], guess)
}

func (p places) worldHint() string {
	if p.Header.World == nil {
		return ""
	}
	return "; with --world, positions are in the map's own units"
}

func (p places) closedError(cell image.Point) error {
	return fmt.Errorf("the cell %s holds %s, %s", cellName(p.Header, cell), p.Map.At(cell.X, cell.Y), p.whyClosed(cell))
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
		switch {
		case p.mask != nil:
			cells = slices.AppendSeq(cells, p.mask.Cells())
		case p.file != nil:
			cells = append(cells, p.file.cells...)
		default:
			cells = append(cells, p.position)
		}
	}
	return cells
}

// maskOf unites places.
func (r *Result) maskOf(list []place) *grid.Mask {
	all := grid.NewMask(r.Header.Width, r.Header.Height)
	for _, p := range list {
		switch {
		case p.mask != nil:
			_ = all.Or(p.mask) // They are of one size.
		case p.file != nil:
			for _, cell := range p.file.cells {
				all.Set(cell.X, cell.Y, true)
			}
		default:
			all.Set(p.position.X, p.position.Y, true)
		}
	}
	return all
}

func borderOf(h *mapfile.Header) *grid.Mask {
	m := grid.NewMask(h.Width, h.Height)
	for y := range h.Height {
		for x, step := 0, borderStep(h, y); x < h.Width; x += step {
			m.Set(x, y, true)
		}
	}
	return m
}

// numberPlaces lists places as sources: each position, each patch of a selector,
// and each row, feature or value of a file is one.
func (r *Result) numberPlaces(list []place) (sources travel.Sources, err error) {
	if err := r.run.takeEach(countOf(list), "source", 4, 0); err != nil {
		return sources, err
	}
	sources.Cells, sources.Groups = make([]image.Point, 0, countOf(list)), make([]int32, 0, countOf(list))
	for _, p := range list {
		switch {
		case p.mask != nil && r.IsVolume():
			if err := r.addVolumePatches(&sources, p.mask); err != nil {
				return sources, err
			}
		case p.mask != nil:
			if err := sources.AddPatches(p.mask, travel.Options{Conn: r.Conn, Workers: r.Workers, MaxMemory: r.Memory.Left()}); err != nil {
				return sources, err
			}
		case p.file != nil:
			for cells := range p.file.sources {
				sources.Add(cells...)
			}
		default:
			sources.Add(p.position)
		}
	}
	return sources, nil
}
