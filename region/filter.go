package region

import (
	"slices"

	"github.com/gridflood/gridflood/internal/mem"
)

// Keep drops the regions for which keep is false, and numbers the rest afresh in
// the same order. It asks about each region once, in order, by its old number.
func (s *Set) Keep(keep func(region int) bool) {
	kept := s.keepAll()
	for region := 1; region < len(kept); region++ {
		if !keep(region) {
			kept[region] = 0
		}
	}
	s.dropUnkept()
}

// keepAll returns a flag for each region, by its number. A caller clears some,
// then calls dropUnkept.
func (s *Set) keepAll() []uint32 {
	s.renumber = mem.Resize(s.renumber, s.count+1)
	for i := range s.renumber {
		s.renumber[i] = 1
	}
	return s.renumber
}

func (s *Set) dropUnkept() {
	s.renumber[0] = 0
	var count uint32
	for i, kept := range s.renumber {
		count += kept
		s.renumber[i] = count & -kept
	}
	s.applyNumbers()
	s.count = int(count)
}

func (s *Set) applyNumbers() {
	s.renumber[0] = 0
	for i, region := range s.regionOf {
		s.regionOf[i] = s.renumber[region]
	}
}

func (s *Set) applyFilters() {
	if s.options.Enclosed {
		kept := s.keepAll()
		for i := range s.bands {
			regions := s.regionsOf(&s.bands[i])
			for _, p := range s.bands[i].onBorder {
				kept[regions[p]] = 0
			}
		}
		s.dropUnkept()
	}
	if s.options.filtersByArea() {
		s.measureSizes()
		least, ties := s.leastOfLargest()
		s.Keep(func(region int) bool {
			size := s.sizes[region-1]
			if size == least {
				ties--
				return ties >= 0
			}
			return size > least
		})
	}
}

// dropped is less than any area.
const dropped = -1

// measureSizes gives each region the area that Options.Largest goes by, or dropped
// if it is outside the limits.
func (s *Set) measureSizes() {
	ground := s.options.Ground
	s.areas, s.sizes = s.appendCounts(s.areas[:0], s.cells), mem.Resize(s.sizes, s.count)
	if ground != nil {
		s.extents = s.appendExtents(s.extents[:0], ground, 0)
	}
	for i, cells := range s.areas {
		if s.sizes[i] = float64(cells); ground != nil {
			s.sizes[i] = s.extents[i].area.Float()
		}
		if !s.options.allowsArea(cells) || !ground.allows(s.sizes[i]) {
			s.sizes[i] = dropped
		}
	}
}

// leastOfLargest returns the least size that Options.Largest keeps, and how many
// regions of just that size it keeps. If it drops no more, those are dropped and 0.
func (s *Set) leastOfLargest() (least float64, ties int) {
	if s.options.Largest == 0 {
		return dropped, 0
	}
	s.ranking = slices.DeleteFunc(append(s.ranking[:0], s.sizes...), func(size float64) bool { return size == dropped })
	if len(s.ranking) <= s.options.Largest {
		return dropped, 0
	}
	slices.Sort(s.ranking)
	largest := s.ranking[len(s.ranking)-s.options.Largest:]
	for ties < len(largest) && largest[ties] == largest[0] {
		ties++
	}
	return largest[0], ties
}
