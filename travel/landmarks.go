package travel

import (
	"context"
	"errors"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/travel/internal/route"
)

// Expect says that so many more queries are to come, as hard as those answered so far.
// If that repays it, the Router measures every cell's distance from some landmarks,
// which guide a search far better than a straight line does. Costs stay optimal,
// though of equally cheap routes another may be given.
//
// Landmarks take 64 bytes a cell, and are left out if that is over half of what
// [Options.MaxMemory] has to spare. They are not for free ground, row sizes, wrapping or
// heights. They outlast changes, but for one that makes a cell cheaper, or opens one
// that was closed when they were made; Expect can then be called again.
func (r *Router) Expect(ctx context.Context, queries int) error {
	if err := r.check(); err != nil {
		return err
	}
	r.changing.Lock()
	defer r.changing.Unlock()
	t := &r.terrain
	if r.prepared == nil || r.prepared.HasLandmarks() || t.least == 0 || t.least > t.most || !r.landmarksRepay(queries) {
		return ctx.Err()
	}
	q := &fieldQuery{terrain: *t, distancesOnly: true, workers: r.workers}
	q.limit, q.memory = math.Inf(1), budget.Account{What: "the landmarks", From: r.memory}
	q.begin(ctx)
	defer func() { q.memory.Return(q.memory.Held()) }()
	if need := route.LandmarksBytes(t.open.Width, t.open.Height); need+CostsBytes(t.open.Width, t.open.Height, 1, Options{Workers: r.workers}) > r.memory.Left()/2 {
		return ctx.Err()
	}
	var search blockDijkstra
	err := r.prepared.FindLandmarks(&t.open, t.directed(), r.workers, func(from []image.Point) ([]float64, error) {
		if err := q.cover(q.bounds(), from, nil); err != nil {
			return nil, err
		}
		err := search.run(q)
		return search.field.distance.Cells, err
	})
	if errors.Is(err, grid.ErrTooLarge) {
		return nil // Queries do without.
	}
	return err
}

// landmarksRepay weighs their fields against the half or more of each search that they spare.
func (r *Router) landmarksRepay(queries int) bool {
	// Making landmarks takes as long as searches take for so many nodes for each cell.
	const nodesPerCell = 2
	cells := float64(r.terrain.open.Width) * float64(r.terrain.open.Height)
	nodes := cells / 100 // a guess, between open ground and a maze
	if answered := r.queries.Load(); answered > 0 {
		nodes = float64(r.nodes.Load()) / float64(answered)
	}
	return float64(queries)*nodes/2 > nodesPerCell*cells
}
