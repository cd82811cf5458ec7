package picture

import (
	"image"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/internal/moves"
)

// inPieces puts a cell that is off the map wherever a route crosses a wrapped edge or
// takes a link, so that no line is drawn there.
func inPieces(t *job.Terrain, cells []image.Point) []image.Point {
	return withGaps(t, cells, cells, func(image.Point) image.Point { return image.Pt(-1, -1) })
}

// timesInPieces returns the times that go with [inPieces].
func timesInPieces(t *job.Terrain, cells []image.Point, times []float64) []float64 {
	return withGaps(t, cells, times, func(next float64) float64 { return next })
}

// withGaps takes an item for each cell, and adds one before each cell beyond a seam or a link.
func withGaps[T any](t *job.Terrain, cells []image.Point, items []T, gap func(next T) T) (all []T) {
	if t.Moving.Wrap == 0 && !t.Moving.HasLinks() {
		return items
	}
	for len(cells) > 0 {
		n := moves.FirstPiece(cells, t.Moving.Wrap != 0, t.IsLink)
		if all = append(all, items[:n]...); n < len(cells) {
			all = append(all, gap(items[n]))
		}
		cells, items = cells[n:], items[n:]
	}
	return all
}
