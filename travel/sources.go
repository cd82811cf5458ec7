package travel

import (
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/region"
)

// Sources lists the sources of a field and numbers them from 1, in the order in
// which they are added. The zero value has none.
type Sources struct {
	// Cells is the argument from, and Groups is [Options.Groups].
	Cells  []image.Point
	Groups []int32

	count int32
}

// Add adds one source, made of those cells.
func (s *Sources) Add(cells ...image.Point) {
	s.count++
	for _, p := range cells {
		s.Cells, s.Groups = append(s.Cells, p), append(s.Groups, s.count)
	}
}

// AddPatches adds a source for each connected patch of a mask, in the row order
// of their first cells. Of the options, Conn, Wrap, Workers and MaxMemory apply.
func (s *Sources) AddPatches(m *grid.Mask, o Options) error {
	if m == nil {
		return errNilMask
	}
	count := m.Count()
	memory := budget.New(o.MaxMemory)
	if err := memory.Take("the list of sources", count*(pointBytes+4)); err != nil {
		return err
	}
	patches, err := region.Find(m, region.Options{Conn: o.Conn, Wrap: o.Wrap, Workers: o.Workers, MaxMemory: memory.Left()})
	if err != nil {
		return err
	}
	room := int(min(count, math.MaxInt))
	s.Cells, s.Groups = slices.Grow(s.Cells, room), slices.Grow(s.Groups, room)
	for run := range patches.Runs() {
		for x := run.X0; x < run.X1; x++ {
			s.Cells, s.Groups = append(s.Cells, image.Pt(x, run.Y)), append(s.Groups, s.count+int32(run.Region))
		}
	}
	s.count += int32(patches.Len())
	return nil
}
