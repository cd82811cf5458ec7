package cli

import (
	"fmt"
	"path/filepath"

	"github.com/gridflood/gridflood/cmd/internal/picture/basemap"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// mapScene is the picture of a map alone.
func mapScene(m *mapfile.Map) *render.Scene {
	return &render.Scene{
		Width: m.Width, Height: m.Height, Base: basemap.Alone(m),
		Title: filepath.Base(m.Name), Caption: fmt.Sprintf("%d×%d cells", m.Width, m.Height),
	}
}

// selectionScene marks the cells that --of or --wall picks, if either was given.
func selectionScene(m *mapfile.Map, chosen *selection) (*render.Scene, error) {
	if chosen.isDefault {
		return mapScene(m), nil
	}
	cells, err := chosen.mask(nil, m)
	if err != nil {
		return nil, err
	}
	scene := newScene(m, counted(cells.Count(), "cell")+" selected")
	scene.AddCells(render.Hole, chosen.String(), cells)
	return scene, nil
}

func regionsScene(m *mapfile.Map, labels *grid.Grid[uint32], p *regionsReport) *render.Scene {
	scene := newScene(m, counted(p.count, "region"))
	scene.Workers = p.f.read.Workers
	// What --of leaves out need not be wall.
	if scene.Base.Schematic && !p.f.of.cmd.Flags().Changed("of") {
		walls, _ := p.selection.Complement().Mask(nil, m) // it has read these cells before
		scene.AddCells(render.Wall, "wall", walls)
	}
	scene.AddRegions("region", labels)
	return scene
}

// fillScene draws the holes on m, in which they may be filled already.
func fillScene(m *mapfile.Map, holes *grid.Mask, report fillReport) *render.Scene {
	scene := newScene(m, counted(report.Holes, "hole"))
	scene.AddCells(render.Hole, "filled", holes)
	return scene
}
