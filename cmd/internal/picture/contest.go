package picture

import (
	"fmt"
	"image"
	"io"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/contest"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
)

// Explain draws the answer to each case on its map, with a blank line after it.
func Explain(w io.Writer, t render.Terminal, kind judge.Kind, cases []contest.Case) error {
	for i, c := range cases {
		if len(c.Map.Cells) == 0 {
			continue
		}
		scene := &render.Scene{Width: c.Map.Width, Height: c.Map.Height}
		scene.Base.Text = func(x, y int) string { return string(rune(c.Map.At(x, y))) }
		[...]func(*render.Scene, contest.Case){
			judge.Sheep: explainSheep, judge.Surrounded: explainSurrounded,
			judge.Jailbreak: explainJailbreak, judge.Fire: explainFire,
		}[kind](scene, c)
		if len(cases) > 1 {
			scene.Title = fmt.Sprintf("Case %d: %s", i+1, scene.Title)
		}
		if err := scene.WriteText(w, t); err != nil {
			return err
		}
		if err := listPens(w, c.Pens); err != nil {
			return err
		}
		if _, err := fmt.Fprintln(w); err != nil {
			return err
		}
	}
	return nil
}

// addSymbol makes a layer of the cells that hold each of symbols, which stay as
// they are in the drawing.
func addSymbol(scene *render.Scene, c contest.Case, role render.Role, name, symbols string) {
	for _, symbol := range []byte(symbols) {
		scene.AddCells(role, name, cellsHolding(c, symbol)).Symbol = string(rune(symbol))
	}
}

func cellsHolding(c contest.Case, symbol byte) *grid.Mask {
	return grid.Where(c.Map, func(cell byte) bool { return cell == symbol })
}

func explainSheep(scene *render.Scene, c contest.Case) {
	var won, lost []image.Point
	wins := 0
	for _, pen := range c.Pens {
		if pen.Sheep > pen.Wolves {
			won, wins = append(won, pen.Cells...), wins+1
		} else {
			lost = append(lost, pen.Cells...)
		}
	}
	scene.Title = fmt.Sprintf("the sheep win %s, and the wolves %d", words.Counted(wins, "pen"), len(c.Pens)-wins)
	addSymbol(scene, c, render.Wall, "fence", "#")
	scene.AddPoints(render.Won, "the sheep win", won...)
	scene.AddPoints(render.Lost, "the wolves win", lost...)
	addSymbol(scene, c, render.Person, "sheep", "ok")
	addSymbol(scene, c, render.Hazard, "wolf", "v")
}

func listPens(w io.Writer, pens []contest.Pen) error {
	const most = 10
	for _, pen := range pens[:min(most, len(pens))] {
		winners := "wolves"
		if pen.Sheep > pen.Wolves {
			winners = "sheep"
		}
		first := pen.Cells[0]
		if _, err := fmt.Fprintf(w, "pen at %d,%d: sheep %d, wolves %d; the %s win\n", first.X, first.Y, pen.Sheep, pen.Wolves, winners); err != nil {
			return err
		}
	}
	if len(pens) > most {
		_, err := fmt.Fprintf(w, "and %d more\n", len(pens)-most)
		return err
	}
	return nil
}

func explainSurrounded(scene *render.Scene, c contest.Case) {
	scene.Title = words.Counted(len(c.Captured), "cell") + " captured"
	addSymbol(scene, c, render.Wall, "wall", "X")
	scene.AddPoints(render.Hole, "captured", c.Captured...)
}

func explainJailbreak(scene *render.Scene, c contest.Case) {
	scene.Title = words.Counted(len(c.Doors), "door") + " to open"
	if c.Impossible {
		scene.Title = "walls leave no way out"
	}
	addSymbol(scene, c, render.Wall, "wall", "*")
	shut := cellsHolding(c, '#')
	for _, door := range c.Doors {
		shut.Set(door.X, door.Y, false)
	}
	scene.AddCells(render.Shut, "door left shut", shut).Symbol = "#"
	scene.AddPoints(render.Door, "door to open", c.Doors...)
	addSymbol(scene, c, render.Person, "prisoner", "$")
}

func explainFire(scene *render.Scene, c contest.Case) {
	person := render.Person
	scene.Title = "out after " + words.Counted(len(c.Route), "minute")
	if c.Impossible {
		scene.Title, person = "no way out ahead of the fire", render.Trapped
	}
	addSymbol(scene, c, render.Wall, "wall", "#")
	addSymbol(scene, c, render.Hazard, "fire", "F")
	scene.AddCells(render.Hazard, "fire", cellsHolding(c, '*')) // drawn as F, since * is the route
	scene.AddRoute("route", c.Route)
	addSymbol(scene, c, person, "person", "J@")
}
