package cli

import (
	"fmt"
	"image"
	"io"

	"github.com/gridflood/gridflood/contest"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/internal/picture"
	"github.com/gridflood/gridflood/internal/simd"
)

// explain draws the answer to each case on its map, with a blank line after it.
func explain(w io.Writer, t picture.Terminal, kind judge.Kind, cases []contest.Case) error {
	for i, c := range cases {
		if len(c.Map.Cells) == 0 {
			continue
		}
		scene := &picture.Scene{Width: c.Map.Width, Height: c.Map.Height}
		scene.Base.Text = func(x, y int) string { return string(rune(c.Map.At(x, y))) }
		[...]func(*picture.Scene, contest.Case){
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
func addSymbol(scene *picture.Scene, c contest.Case, role picture.Role, name, symbols string) {
	for _, symbol := range []byte(symbols) {
		scene.AddCells(role, name, cellsHolding(c, symbol)).Symbol = string(rune(symbol))
	}
}

func cellsHolding(c contest.Case, symbol byte) *grid.Mask {
	cells := grid.NewMask(c.Map.Width, c.Map.Height)
	for y := range c.Map.Height {
		simd.PackRange(cells.Row(y), c.Map.Row(y), symbol, symbol)
	}
	return cells
}

func explainSheep(scene *picture.Scene, c contest.Case) {
	var won, lost []image.Point
	wins := 0
	for _, pen := range c.Pens {
		if pen.Sheep > pen.Wolves {
			won, wins = append(won, pen.Cells...), wins+1
		} else {
			lost = append(lost, pen.Cells...)
		}
	}
	scene.Title = fmt.Sprintf("the sheep win %s, and the wolves %d", counted(wins, "pen"), len(c.Pens)-wins)
	addSymbol(scene, c, picture.Wall, "fence", "#")
	scene.AddPoints(picture.Won, "the sheep win", won...)
	scene.AddPoints(picture.Lost, "the wolves win", lost...)
	addSymbol(scene, c, picture.Person, "sheep", "ok")
	addSymbol(scene, c, picture.Hazard, "wolf", "v")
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

func explainSurrounded(scene *picture.Scene, c contest.Case) {
	scene.Title = counted(len(c.Captured), "cell") + " captured"
	addSymbol(scene, c, picture.Wall, "wall", "X")
	scene.AddPoints(picture.Hole, "captured", c.Captured...)
}

func explainJailbreak(scene *picture.Scene, c contest.Case) {
	scene.Title = counted(len(c.Doors), "door") + " to open"
	if c.Impossible {
		scene.Title = "walls leave no way out"
	}
	addSymbol(scene, c, picture.Wall, "wall", "*")
	shut := cellsHolding(c, '#')
	for _, door := range c.Doors {
		shut.Set(door.X, door.Y, false)
	}
	scene.AddCells(picture.Shut, "door left shut", shut).Symbol = "#"
	scene.AddPoints(picture.Door, "door to open", c.Doors...)
	addSymbol(scene, c, picture.Person, "prisoner", "$")
}

func explainFire(scene *picture.Scene, c contest.Case) {
	person := picture.Person
	scene.Title = "out after " + counted(len(c.Route), "minute")
	if c.Impossible {
		scene.Title, person = "no way out ahead of the fire", picture.Trapped
	}
	addSymbol(scene, c, picture.Wall, "wall", "#")
	addSymbol(scene, c, picture.Hazard, "fire", "F")
	scene.AddCells(picture.Hazard, "fire", cellsHolding(c, '*')) // drawn as F, since * is the route
	scene.AddRoute("route", c.Route)
	addSymbol(scene, c, person, "person", "J@")
}
