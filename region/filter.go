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
	for i, region := range s.regionOf {
		s.regionOf[i] = s.renumber[region]
	}
	s.count = int(count)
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
		s.areas = s.appendCounts(s.areas[:0], s.cells)
		least, ties := s.leastOfLargest()
		s.Keep(func(region int) bool {
			area := s.areas[region-1]
			if area == least {
				ties--
				return ties >= 0
			}
			return area > least && s.options.allowsArea(area)
		})
	}
}

// leastOfLargest returns the least area that Options.Largest keeps, and how many
// regions of just that area it keeps. The area is 0 if it drops none.
func (s *Set) leastOfLargest() (area int64, ties int) {
	if s.options.Largest == 0 {
		return 0, 0
	}
	s.ranking = s.ranking[:0]
	for _, area := range s.areas {
		if s.options.allowsArea(area) {
			s.ranking = append(s.ranking, area)
		}
	}
	if len(s.ranking) <= s.options.Largest {
		return 0, 0
	}
	slices.Sort(s.ranking)
	largest := s.ranking[len(s.ranking)-s.options.Largest:]
	ties, _ = slices.BinarySearch(largest, largest[0]+1)
	return largest[0], ties
}
