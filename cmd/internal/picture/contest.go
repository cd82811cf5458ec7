package picture

import (
	"fmt"
	"image"
	"io"
	"math"
	"strconv"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/internal/judge"
)

// Case shows the answer to one case of a contest problem. That of fire plays as a film.
func Case(e *job.Explanation) *render.Scene {
	scene := caseScene(e, e.Summary())
	if e.Cases > 1 {
		scene.Title = fmt.Sprintf("Case %d: %s", e.Number, scene.Title)
	}
	[...]func(*render.Scene, *job.Explanation){
		judge.Sheep: drawSheep, judge.Surrounded: drawSurrounded, judge.Jailbreak: drawJailbreak, judge.Fire: drawFire,
	}[e.Kind](scene, e)
	return scene
}

// Explain writes a case's scene, the minutes of a fire, the reasons for the answer,
// and a blank line.
func Explain(w io.Writer, t render.Terminal, e *job.Explanation) error {
	if len(e.Map.Cells) == 0 {
		return nil
	}
	if err := Case(e).WriteText(w, t); err != nil {
		return err
	}
	if e.Kind == judge.Fire {
		if err := writeMinutes(w, t, e); err != nil {
			return err
		}
	}
	for _, line := range append(e.Reasons(), "") {
		if _, err := fmt.Fprintln(w, line); err != nil {
			return err
		}
	}
	return nil
}

func caseScene(e *job.Explanation, title string) *render.Scene {
	scene := &render.Scene{Width: e.Map.Width, Height: e.Map.Height, Title: title}
	scene.Base.Text = func(x, y int) string { return string(rune(e.Map.At(x, y))) }
	return scene
}

// addSymbol makes a layer of the cells that hold each of symbols, which stay as
// they are in the drawing.
func addSymbol(scene *render.Scene, e *job.Explanation, role render.Role, name, symbols string) {
	for i := range symbols {
		scene.AddCells(role, name, e.Holding(symbols[i:i+1])).Symbol = symbols[i : i+1]
	}
}

func drawSheep(scene *render.Scene, e *job.Explanation) {
	var won, lost []image.Point
	for _, pen := range e.Pens {
		if pen.Sheep > pen.Wolves {
			won = append(won, pen.Cells...)
		} else {
			lost = append(lost, pen.Cells...)
		}
	}
	addSymbol(scene, e, render.Wall, "fence", "#")
	scene.AddPoints(render.Won, "the sheep win", won...)
	scene.AddPoints(render.Lost, "the wolves win", lost...)
	addSymbol(scene, e, render.Person, "sheep", "ok")
	addSymbol(scene, e, render.Hazard, "wolf", "v")
}

func drawSurrounded(scene *render.Scene, e *job.Explanation) {
	addSymbol(scene, e, render.Wall, "wall", "X")
	scene.AddPoints(render.Hole, "captured", e.Captured...)
}

func drawJailbreak(scene *render.Scene, e *job.Explanation) {
	addSymbol(scene, e, render.Wall, "wall", "*")
	shut := e.Holding("#")
	for _, door := range e.Doors {
		shut.Set(door.X, door.Y, false)
	}
	scene.AddCells(render.Shut, "door left shut", shut).Symbol = "#"
	scene.AddPoints(render.Door, "door to open", e.Doors...)
	addSymbol(scene, e, render.Person, "prisoner", "$")
}

func drawFire(scene *render.Scene, e *job.Explanation) {
	person := render.Person
	if e.Impossible {
		person = render.Trapped
	}
	if e.Impossible && len(e.Exits) > 0 {
		scene.AddMargin("minutes ahead", func(x, y int) float64 {
			if e.Person.At(x, y) < 0 {
				return math.NaN()
			}
			return float64(e.Fire.At(x, y) - e.Person.At(x, y))
		})
	} else if e.Impossible {
		room := e.Holding("")
		for at := range e.Holding(".J@").Cells() {
			room.Set(at.X, at.Y, e.Person.At(at.X, at.Y) >= 0)
		}
		scene.AddCells(render.Lost, "shut in", room)
	}
	if e.Holding("@").Count() > 0 {
		scene.RouteSymbol = "o" // In this layout * is a fire, even on a map that has none.
	}
	scene.Corners = &render.Corners{Caption: "top left: the person's minute  ·  bottom right: the fire's", At: func(x, y int) (string, string) {
		return minuteText(e.Person.At(x, y), ""), minuteText(e.Fire.At(x, y), "")
	}}
	scene.AddHazard("the fire's minute", render.Of(e.Fire))
	addSymbol(scene, e, render.Wall, "wall", "#")
	addSymbol(scene, e, render.Hazard, "fire", "F*")
	scene.AddRoute("route", e.Route)
	addSymbol(scene, e, person, "person", "J@")
}

func minuteText(minute int32, never string) string {
	if minute < 0 {
		return never
	}
	return strconv.Itoa(int(minute))
}
