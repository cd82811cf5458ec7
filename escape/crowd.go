package escape

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"sync/atomic"

	"github.com/gridflood/gridflood/internal/parallel"
)

// Quickest returns each person's quickest safe route, and of equally quick ones
// that of the greatest margin.
func (r *Race) Quickest(ctx context.Context, people []image.Point) ([]Route, error) {
	c, left, err := r.newCrowd(ctx, people)
	if err != nil {
		return nil, err
	}
	// A few people near an exit are done before a pass over the map would be.
	if len(left) <= fewPeople {
		if left, err = c.search(left, nil, r.cells()/16/fewPeople); err != nil {
			return nil, err
		}
	}
	if left, err = c.dropTrapped(left); err != nil {
		return nil, err
	}
	return c.finish(left)
}

// Safest returns each person's safe route of the greatest margin, and of equally
// safe ones the quickest.
func (r *Race) Safest(ctx context.Context, people []image.Point) ([]Route, error) {
	c, left, err := r.newCrowd(ctx, people)
	if err != nil {
		return nil, err
	}
	if left, err = c.dropTrapped(left); err != nil {
		return nil, err
	}
	// The safest routes are those still open to one who waits to the last moment.
	for i, p := range left {
		left[i].wait = r.margins[p.cell]
	}
	return c.finish(left)
}

const fewPeople = 8

// A person needs a route whose margin is above 0 and at least wait.
type person struct {
	index int
	cell  int32
	wait  float64
}

// inTime reports whether one who waits and then walks for some time meets a
// deadline. Rounding errors come from a route that is so long.
func (g *terrain) inTime(deadline, wait, time, long float64) bool {
	if wait == 0 {
		return deadline-time > g.tolerance*long
	}
	return deadline >= wait+time-float64(g.tolerance*min(wait+long, math.MaxFloat64))
}

// A crowd is the work of finding many people's routes.
type crowd struct {
	*Race
	ctx      context.Context
	routes   []Route
	done     atomic.Int64
	searched atomic.Int64 // cells, since it was last set to 0

	// The scratch memory of the searches. The queue's account pays for ways and times.
	searches []aStar // one for each worker
	queue    dijkstraQueue
	ways     []way
	times    []float64
}

func (r *Race) newCrowd(ctx context.Context, cells []image.Point) (*crowd, []person, error) {
	if r.walkable == nil {
		return nil, nil, errors.New("the Race is not from NewRace")
	}
	if err := cmp.Or(r.checkPeople(cells...), r.beginIfFits(len(cells))); err != nil {
		return nil, nil, err
	}
	if err := cmp.Or(r.spread(ctx), r.listSteps(r.memory), r.memory.Take("the people", bytesPerPerson*int64(len(cells)))); err != nil {
		return nil, nil, err
	}
	people := make([]person, len(cells))
	for i, p := range cells {
		people[i] = person{index: i, cell: r.cell(p)}
	}
	c := &crowd{Race: r, ctx: ctx, routes: make([]Route, len(people))}
	c.queue.memory = r.scratch("the search for routes")
	c.resetSearches(min(parallel.Workers(r.options.Moves.Workers), len(people)))
	return c, people, nil
}

// resetSearches drops the workers' memory, and sets their number.
func (c *crowd) resetSearches(workers int) {
	for i := range c.searches {
		release(c.searches[i].memory)
	}
	c.searches = make([]aStar, workers)
	for i := range c.searches {
		c.searches[i].memory = c.scratch("the search for a route")
	}
}

// dropTrapped settles those who have no safe route, and returns the others.
func (c *crowd) dropTrapped(people []person) ([]person, error) {
	if len(people) == 0 {
		return nil, nil
	}
	if err := c.findMargins(c.ctx); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(people, func(p person) bool {
		margin := c.margins[p.cell]
		if margin <= 0 {
			c.routes[p.index] = Route{Time: never, Margin: margin}
			c.done.Add(1)
		}
		return margin <= 0
	}), nil
}

// finish finds the routes of people who are known to have one: in one search for
// all if it can, and by exit fields for whoever is left.
func (c *crowd) finish(people []person) ([]Route, error) {
	if len(people) > fewPeople && c.costs == nil && c.plain {
		var err error
		if people, err = c.routeByPareto(people); err != nil {
			return nil, err
		}
	}
	var bounded, unbounded []person
	for _, p := range people {
		if p.wait < never {
			bounded = append(bounded, p)
		} else {
			unbounded = append(unbounded, p)
		}
	}
	for _, people := range [][]person{bounded, unbounded} {
		if len(people) == 0 {
			continue
		}
		if err := c.routeGroup(people, nil); err != nil {
			return nil, err
		}
	}
	c.report("routes", len(c.routes), len(c.routes))
	return c.routes, nil
}

// routeGroup finds the routes of a group. Most people can follow its exit field as
// it is, and the others search for themselves. If a sample shows that to be much
// work, they are parted by how late they are for the field's way. Each half then gets
// a field that knows only what its people can reach in time, and so fits them better.
func (c *crowd) routeGroup(people []person, earliest []float64) error {
	memory := c.scratch("the routes")
	field, err := c.newExitField(earliest, people, memory)
	if err != nil {
		return err
	}
	rest, err := c.routeByField(slices.Clone(people), field)
	if err != nil {
		return err
	}
	c.unshare(people, field.wayTree, memory)
	for half := range slices.Chunk(people[:copy(people, rest)], max(1, (len(rest)+1)/2)) {
		if earliest, err = c.earliest(half); err != nil {
			return err
		}
		if err := c.routeGroup(half, earliest); err != nil {
			return err
		}
	}
	return nil
}

// routeByField returns, by their lateness, the people who are better parted.
func (c *crowd) routeByField(people []person, field *exitField) (rest []person, err error) {
	if people, err = c.search(people, field, 0); err != nil {
		return nil, err
	}
	lateness := func(p person) float64 { return p.wait - field.ways[p.cell].margin }
	slices.SortStableFunc(people, func(a, b person) int { return cmp.Compare(lateness(a), lateness(b)) })
	var sample []person
	rest = people[:0]
	for i, p := range people {
		if every := len(people)/sampleSize + 1; i%every == every/2 {
			sample = append(sample, p)
		} else {
			rest = append(rest, p)
		}
	}
	c.searched.Store(0)
	if _, err := c.search(sample, field, unlimited); err != nil || len(rest) == 0 {
		return nil, err
	}
	if work := float64(c.searched.Load()) / float64(len(sample)) * float64(len(rest)); work > worthParting*float64(c.cells()) {
		return rest, nil
	}
	_, err = c.search(rest, field, unlimited)
	return nil, err
}

const (
	sampleSize = 4
	// worthParting is the work, in searches of the whole map, that two more
	// exit fields are likely to repay.
	worthParting = 3
	unlimited    = math.MaxInt
)

// search lets each person look at so many cells, and returns those for whom
// that was too few.
func (c *crowd) search(people []person, field *exitField, most int) ([]person, error) {
	return c.each(people, func(s *aStar, p person) Route {
		route := s.search(c, p, field, most)
		if !route.Found && most == unlimited && s.err == nil {
			// An exit field's sums can round otherwise than the person's own.
			if route = s.search(c, p, nil, most); !route.Found {
				route = Route{Time: never}
			}
		}
		return route
	})
}

// each gives people the routes that find returns, and returns those left without
// one. If the workers run out of memory, one of them tries again with all of it.
func (c *crowd) each(people []person, find func(*aStar, person) Route) ([]person, error) {
	var refusal atomic.Pointer[error]
	parallel.For(len(c.searches), len(people), func(worker, i int) {
		if c.ctx.Err() != nil || refusal.Load() != nil {
			return
		}
		s := &c.searches[worker]
		route := find(s, people[i])
		if s.err != nil {
			refusal.Store(&s.err)
			return
		}
		if c.routes[people[i].index] = route; route.Found {
			c.done.Add(1)
		}
		if worker == 0 {
			c.report("routes", int(c.done.Load()), len(c.routes))
		}
	})
	people = slices.DeleteFunc(people, func(p person) bool { return c.routes[p.index].Found })
	switch {
	case refusal.Load() == nil || c.ctx.Err() != nil:
		return people, c.ctx.Err()
	case len(c.searches) == 1:
		return nil, *refusal.Load()
	}
	c.resetSearches(1)
	return c.each(people, find)
}
