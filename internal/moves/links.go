package moves

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/internal/budget"
)

// Link is travel.Link.
type Link = struct {
	From, To image.Point
	Cost     float64
}

// Steps by links are numbered after the directions: the link k gives the steps
// FirstLink+2k and FirstLink+2k+1, so that d^1 is still the opposite of d. The numbers
// between are free for a search's own marks.
const FirstLink = 10

// Links holds the steps of a map's links, between numbered cells. It does not know
// which cells are open. The zero value has none.
type Links struct {
	ends   []int32   // where each step leads
	costs  []float64 // of each link
	steps  []int32   // in the order of their starts
	starts []int32   // of those
}

// LinkBytes is the memory of one of [Links].
const LinkBytes = 32

// ResetLinks checks a list, and puts it in l. A link from a cell to itself is left out.
func ResetLinks[L ~Link](l *Links, list []L, width, height int, memory *budget.Account) error {
	const mostLinks = 1 << 29
	if len(list) > mostLinks {
		return fmt.Errorf("there are %d links, but a search holds at most %d", len(list), mostLinks)
	}
	l.ends, l.costs = budget.Resize(memory, l.ends, 2*len(list))[:0], budget.Resize(memory, l.costs, len(list))[:0]
	l.steps, l.starts = budget.Resize(memory, l.steps, 2*len(list))[:0], budget.Resize(memory, l.starts, 2*len(list))[:0]
	if err := memory.Err(); err != nil {
		return err
	}
	for _, each := range list {
		link := Link(each)
		if err := CheckOnMap("link's end", []image.Point{link.From, link.To}, width, height); err != nil {
			return err
		}
		if !(link.Cost >= 0 && link.Cost <= MostLinkCost) {
			return fmt.Errorf("a link's cost, %v, is not a number from 0 to %v", link.Cost, MostLinkCost)
		}
		if link.From != link.To {
			step := int32(FirstLink + len(l.ends))
			l.ends = append(l.ends, int32(link.To.Y*width+link.To.X), int32(link.From.Y*width+link.From.X))
			l.steps, l.costs = append(l.steps, step, step+1), append(l.costs, math.Abs(link.Cost))
		}
	}
	slices.SortFunc(l.steps, func(a, b int32) int { return cmp.Or(cmp.Compare(l.End(int(a^1)), l.End(int(b^1))), cmp.Compare(a, b)) })
	for _, step := range l.steps {
		l.starts = append(l.starts, int32(l.End(int(step^1))))
	}
	return nil
}

// MostLinkCost keeps any sum of links from overflowing.
const MostLinkCost = mostLength

// Len returns the number of links.
func (l *Links) Len() int { return len(l.costs) }

// End returns the cell that a step leads to.
func (l *Links) End(step int) int { return int(l.ends[step-FirstLink]) }

// Cost returns the cost of a step.
func (l *Links) Cost(step int) float64 { return l.costs[(step-FirstLink)>>1] }

// CountAsOne makes every link cost 1.
func (l *Links) CountAsOne() {
	for i := range l.costs {
		l.costs[i] = 1
	}
}

// All returns every step, in the order of the cells that they start from.
func (l *Links) All() []int32 { return l.steps }

// From returns the steps that start from a cell.
func (l *Links) From(cell int) []int32 {
	if len(l.steps) == 0 {
		return nil
	}
	return l.Within(cell, cell)
}

// Within returns the steps that start from the cells first to last, in O(log links)
// beside their number.
func (l *Links) Within(first, last int) []int32 {
	i, _ := slices.BinarySearch(l.starts, int32(first))
	end := i
	for end < len(l.starts) && int(l.starts[end]) <= last {
		end++
	}
	return l.steps[i:end]
}

// Between returns the cheapest step from one cell to another, if there is any.
func (l *Links) Between(from, to int) (step int, found bool) {
	for _, s := range l.From(from) {
		if l.End(int(s)) == to && (!found || l.Cost(int(s)) < l.Cost(step)) {
			step, found = int(s), true
		}
	}
	return step, found
}
