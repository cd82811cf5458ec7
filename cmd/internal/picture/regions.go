package picture

import (
	"path/filepath"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture/basemap"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// Regions gives each region a colour, or an outline over the raster that was measured.
func Regions(res *job.Regions) *render.Scene {
	scene := newScene(&res.Result, words.Counted(res.Count, "region"))
	if res.Measured != nil {
		scene.Base = basemap.Alone(res.Measured)
		scene.Caption += " over " + filepath.Base(res.Measured.Name)
	} else if scene.Base.Schematic && res.Selection.Choice.Cells == nil {
		// What a choice of cells leaves out need not be wall.
		walls, _ := res.Selection.Complement().Mask(nil, res.Map) // It has read these cells before.
		scene.AddCells(render.Wall, "wall", walls)
	}
	layer := scene.AddRegions("region", res.Labels)
	if layer.Outlined = res.Measured != nil; res.Request.Labels {
		layer.ID = func(number uint32) string { return res.ID(int64(number)) }
	}
	return scene
}
