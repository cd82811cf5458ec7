package escape

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gridflood/gridflood/grid"
)

// routeByPareto finds what routes it can in one or two Pareto searches, and returns
// the people who are left.
//
// Where a slow hazard is in the way, a cell has a way out for each moment at which
// one could pass it, and so more the larger the map. Few of those are anybody's.
// The first search then only bounds the people's times, and the second keeps to the
// ways that somebody can reach in time, and that are within that person's bound.
func (c *crowd) routeByPareto(people []person) (left []person, err error) {
	first := c.newParetoSearch(people)
	if left, err = c.serve(people, first); err != nil || first == nil || first.refused() {
		return left, err
	}
	bounds := first.bounds
	group := slices.DeleteFunc(slices.Clone(left), func(p person) bool {
		_, bounded := bounds[p.cell]
		return !bounded || p.wait == never
	})
	if len(group) <= fewPeople {
		return left, nil
	}
	second := c.newParetoSearch(group)
	if second == nil {
		return left, nil
	}
	if err = c.prune(second, group, bounds); errors.Is(err, grid.ErrTooLarge) {
		release(second.memory)
		release(second.treeMemory)
		release(c.queue.memory)
		c.queue, c.times = dijkstraQueue{memory: c.scratch(c.queue.memory.What)}, nil
		return left, nil
	} else if err != nil {
		return nil, err
	}
	return c.serve(left, second)
}

// prune tells a search which ways are of use to none of a group.
func (c *crowd) prune(t *paretoSearch, group []person, bounds map[int32]float64) error {
	earliest, err := c.earliest(group)
	if err != nil {
		return err
	}
	var longest float64
	for _, p := range group {
		longest = max(longest, bounds[p.cell])
	}
	doubt := t.doubt() // The tests err toward keeping a way.
	for cell, time := range earliest {
		t.cellBounds[cell].toBeat = max(0, time*(1-doubt)-doubt*longest)
	}
	t.bounds, t.longest = bounds, longest*(1+doubt)
	t.overrun, err = c.walkFrom(group, func(p person) float64 { return longest - bounds[p.cell] }, false)
	return err
}

// serve runs a search, which may be nil, and returns the people for whom it found
// no route. If it runs out of memory it serves nobody, and leaves all the memory to
// the exit fields.
func (c *crowd) serve(people []person, t *paretoSearch) ([]person, error) {
	if t == nil {
		return people, nil
	}
	err := t.run(c.ctx)
	t.cellBounds, t.wanted, t.classes, t.unused, t.next = nil, nil, nil, nil, level{}
	if release(t.memory); err != nil || t.refused() {
		release(t.treeMemory)
		t.tree = nil
		return people, err
	}
	t.keepRoutes()
	release(t.memory)
	// Routes of like times have their links side by side.
	byLink := slices.Clone(people)
	slices.SortFunc(byLink, func(a, b person) int { return cmp.Compare(t.routes[a.cell], t.routes[b.cell]) })
	_, err = c.each(byLink, t.route)
	left := slices.DeleteFunc(people, func(p person) bool { return c.routes[p.index].Found })
	return left, err
}
