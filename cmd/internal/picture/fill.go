package picture

import (
	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// Fill shows the holes on the map, in which they may be filled already.
func Fill(res *job.Filled) *render.Scene {
	scene := newScene(&res.Result, words.Counted(res.Holes, "hole"))
	scene.AddCells(render.Hole, "filled", res.Mask)
	return scene
}
