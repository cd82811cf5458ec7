package job

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// seeds gives the cells of --from a band at a time, since the map is never whole.
type seeds struct {
	list    []seedPlace
	header  *mapfile.Header
	matched *grid.Mask
}

// A seedPlace has a selector, or cells, or else is the border.
type seedPlace struct {
	name     string // as in "--from 3,4"
	selector *mapfile.Selector
	// cells are those below the bands so far, row by row.
	cells []image.Point
	// isPoints says that each cell was meant to be in a region.
	isPoints bool
	// hits and misses count its cells that are selected, and those that are not.
	hits, misses int64
}

func (r *Result) readSeeds(src *mapfile.Reader, given Places) (*seeds, error) {
	s, p := &seeds{header: r.Header}, places{Result: r, world: r.World}
	for _, text := range given.Texts {
		one := seedPlace{name: "--from " + text}
		cell, isPosition, err := p.position(text)
		if isPosition {
			one.cells, one.isPoints = []image.Point{cell}, true
		} else if err = checkNoPosition(r.Header, text); err == nil && !isBorder(text) {
			one.selector, err = mapfile.ParseSelector(src, text)
			r.run.warnOfOtherReading("--from", src, text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", src.Name, one.name, err)
		}
		s.list = append(s.list, one)
	}
	for _, in := range given.Files {
		found, err := p.readFile("--from-file", in, false)
		if err != nil {
			return nil, err
		}
		cells := found.file.cells
		slices.SortFunc(cells, func(a, b image.Point) int { return cmp.Compare(a.Y, b.Y) })
		s.list = append(s.list, seedPlace{name: "--from-file " + displayName(in.Name), cells: cells, isPoints: len(cells) == len(found.file.ends)})
	}
	return s, nil
}

// mark gives the next band, whose cells have been selected, its Seeds.
func (s *seeds) mark(b *band) (err error) {
	if b.Seeds == nil {
		b.Seeds = new(grid.Mask)
	}
	width, rows := b.m.Width, b.m.Height
	if err := b.Seeds.Reset(width, rows); err != nil {
		return err
	}
	for i := range s.list {
		p := &s.list[i]
		add := func(x, y int) {
			if b.Mask.At(x, y) {
				b.Seeds.Set(x, y, true)
				p.hits++
			} else {
				p.misses++
			}
		}
		switch {
		case p.selector != nil:
			if s.matched, err = p.selector.Mask(s.matched, b.m); err != nil {
				return err
			}
			all := s.matched.Count()
			err = cmp.Or(s.matched.And(b.Mask), b.Seeds.Or(s.matched))
			hits := s.matched.Count()
			p.hits, p.misses = p.hits+hits, p.misses+all-hits
		case p.cells != nil:
			for ; len(p.cells) > 0 && p.cells[0].Y < b.top+rows; p.cells = p.cells[1:] {
				add(p.cells[0].X, p.cells[0].Y-b.top)
			}
		default:
			for y := range rows {
				for x, step := 0, borderStep(s.header, b.top+y); x < width; x += step {
					add(x, y)
				}
			}
		}
	}
	return err
}

// advise tells of the places that kept nothing.
func (s *seeds) advise(r *run, h *mapfile.Header) {
	for _, p := range s.list {
		switch {
		case p.hits+p.misses == 0:
			r.warnf("%s matches no cell of %s", p.name, h.Name)
		case p.hits == 0:
			r.warnf("%s keeps no region, since no cell of it is selected", p.name)
		case p.isPoints && p.misses > 0:
			r.warnf("%s has %s in no region", p.name, words.Counted(p.misses, "point"))
		}
	}
}
