package cli

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/picture"
	"github.com/gridflood/gridflood/mapfile"
)

func regionsScene(m *mapfile.Map, labels *grid.Grid[uint32], p *regionsReport) *picture.Scene {
	scene := newScene(m, counted(p.count, "region"))
	scene.AddRegions("region", labels)
	return scene
}

// fillScene draws the holes on m, in which they may be filled already.
func fillScene(m *mapfile.Map, holes *grid.Mask, report fillReport) *picture.Scene {
	scene := newScene(m, counted(report.Holes, "hole"))
	scene.AddCells(picture.Hole, "filled", holes)
	return scene
}
