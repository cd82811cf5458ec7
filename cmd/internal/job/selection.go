package job

import (
	"fmt"
	"image"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile"
)

// Choice is the selector of the cells to work on, or that of the walls around
// them. With neither, a job takes its default.
type Choice struct {
	Cells, Wall *string
}

// Selection is the cells that a job works on.
type Selection struct {
	*mapfile.Selector
	Choice    Choice
	IsDefault bool

	src  mapfile.Source
	flag string // as in "--of"
	// What mask has seen.
	tookAny, leftAny bool
	left             *grid.Mask
}

// choose returns what the request selects in src, or else byDefault. flag names
// the Cells of its Choice.
func (r *run) choose(flag string, src mapfile.Source, byDefault *mapfile.Selector) (s *Selection, err error) {
	c := r.Select
	s = &Selection{Choice: c, src: src, flag: flag}
	switch {
	case c.Cells != nil:
		s.Selector, err = r.parseSelector(flag, src, *c.Cells)
	case c.Wall != nil:
		if s.Selector, err = r.parseSelector("--wall", src, *c.Wall); err == nil {
			s.Selector = s.Complement()
		}
	default:
		s.Selector, s.IsDefault = byDefault, true
	}
	return s, err
}

func (r *run) parseSelector(flag string, src mapfile.Source, text string) (*mapfile.Selector, error) {
	selector, err := mapfile.ParseSelector(src, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	r.warnOfOtherReading(flag, src, text)
	return selector, nil
}

// selectCells returns the cells of m that a flag's selector picks.
func (r *run) selectCells(flag string, m *mapfile.Map, text string) (*grid.Mask, error) {
	selector, err := r.parseSelector(flag, m, text)
	if err != nil {
		return nil, err
	}
	return selector.Mask(nil, m)
}

// namedWalls returns the cells that --wall names, which nothing else may open.
func (r *run) namedWalls(m *mapfile.Map) (*grid.Mask, error) {
	if r.Select.Wall == nil {
		return grid.NewMask(m.Width, m.Height), nil
	}
	return r.selectCells("--wall", m, *r.Select.Wall)
}

// otherReading matches what looks like a range, a number with a point, a
// comparison, or a name that selectors have on other maps.
var otherReading = lazy.Regexp(`[\pL\d]\.\.[\pL\d]|\d\.\d|^!=.|^[<>]=?(-?\d+|otsu)$|^=?(?i:no-?data|dark|light|otsu|free|occupied|unknown|blank|space)$`)

// warnOfOtherReading warns if a set of characters was hardly meant as one.
func (r *run) warnOfOtherReading(flag string, src mapfile.Source, text string) {
	var kind mapfile.Kind
	switch src := src.(type) {
	case *mapfile.Map:
		kind = src.Kind
	case *mapfile.Reader:
		kind = src.Kind
	}
	if kind == mapfile.Characters && len(text) > 1 && otherReading().MatchString(text) {
		r.warnf("%s %s is read as a set of characters, one by one; a map of characters has no ranges, comparisons or names", flag, text)
	}
}

// mask is Selector.Mask, and notes whether any cell was taken or left.
func (s *Selection) mask(dst *grid.Mask, m *mapfile.Map) (*grid.Mask, error) {
	dst, err := s.Mask(dst, m)
	if err != nil {
		return nil, err
	}
	s.tookAny = s.tookAny || !isEmpty(dst)
	if !s.leftAny && dst.Count() < int64(m.Width)*int64(m.Height) {
		if s.left, err = s.Complement().Mask(s.left, m); err != nil {
			return nil, err
		}
		s.leftAny = !isEmpty(s.left)
	}
	return dst, nil
}

// mayTakeAll reports whether the user has asked for what may well be every cell.
// A --wall that matches nothing, or an --of that matches all, is rather a slip.
func (s *Selection) mayTakeAll() bool {
	return s.Choice.Cells != nil && s.flag == "--open" || s.Choice.Wall != nil && strings.EqualFold(*s.Choice.Wall, "nodata")
}

// hintAtExtremes gives a hint if mask took no cell, or every one that has data.
// It may leave a reader at its end.
func (r *run) hintAtExtremes(s *Selection, h *mapfile.Header) {
	if s.tookAny && (s.leftAny || s.mayTakeAll()) {
		return
	}
	took, holdings := "no cell", "'gridflood info' lists what the map holds"
	if s.tookAny {
		took = "every cell"
	}
	// A hint is worth a second look at a small map. A pipe may allow none.
	const smallCells = 1 << 24
	if width, height := h.FullSize(); int64(width)*int64(height) <= smallCells {
		if summary, err := mapfile.Summarize(s.src); err == nil {
			holdings = "the map holds " + summary.String()
		}
	}
	r.hintf("the selection, %s, takes %s of %s; %s or --wall chooses another, and %s", s, took, h.Name, s.flag, holdings)
}

// leavesZeros reports whether the default has left out cells for holding 0.
func (s *Selection) leavesZeros(h *mapfile.Header) bool {
	return s.IsDefault && s.leftAny && !HoldsSymbols(h) && h.Kind != mapfile.Occupancy
}

// HoldsSymbols reports whether a map's cells are characters or words.
func HoldsSymbols(h *mapfile.Header) bool {
	return h.Kind == mapfile.Characters || h.Kind == mapfile.Words
}

func firstCell(m *grid.Mask) (image.Point, bool) {
	for cell := range m.Cells() {
		return cell, true
	}
	return image.Point{}, false
}

func isEmpty(m *grid.Mask) bool {
	_, found := firstCell(m)
	return !found
}
