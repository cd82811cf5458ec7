package picture

import (
	"math"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// Fill shows the holes on the map, in which they may be filled already, or the
// depths of its depressions.
func Fill(res *job.Filled) *render.Scene {
	scene := newScene(&res.Result, res.Summary())
	if res.Depressions == nil {
		scene.AddCells(render.Hole, "filled", res.Mask)
		return scene
	}
	scene.AddField("depth", func(x, y int) float64 {
		if !res.Mask.At(x, y) {
			return math.NaN()
		}
		return res.Depressions.Depth(x, y)
	})
	return scene
}

// Sieve shows the cells that changed, on the sieved map.
func Sieve(res *job.Sieved) *render.Scene {
	scene := newScene(&res.Result, words.Counted(res.Merged, "region")+" merged")
	scene.AddCells(render.Hole, "changed", res.Mask)
	return scene
}
