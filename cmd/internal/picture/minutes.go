package picture

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/grid"
)

// writeMinutes shows when the fire and the person reach each cell: as tables if they
// fit, or else, where no route tells the answer, as fields.
func writeMinutes(w io.Writer, t render.Terminal, e *job.Explanation) error {
	const pipeColumns, mostRows = 256, 100
	latest := max(slices.Max(e.Fire.Cells), slices.Max(e.Person.Cells))
	width := len(strconv.Itoa(int(latest))) + 1
	fits := width*e.Map.Width <= cmp.Or(t.Columns, pipeColumns) && e.Map.Height <= mostRows
	for _, runner := range []struct {
		title   string
		minutes *grid.Grid[int32]
	}{{"the fire reaches each cell at minute", e.Fire}, {"the person could reach each cell at minute", e.Person}} {
		var err error
		switch {
		case slices.Max(runner.minutes.Cells) < 0:
			_, err = fmt.Fprintln(w, "the map has no fire")
			if !fits {
				return err
			}
		case fits:
			_, err = w.Write(minuteTable(e, runner.title, runner.minutes, width))
		case e.Impossible:
			scene := caseScene(e, runner.title+":")
			addSymbol(scene, e, render.Wall, "wall", "#")
			scene.AddField("minute", render.Of(runner.minutes))
			err = scene.WriteText(w, t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func minuteTable(e *job.Explanation, title string, minutes *grid.Grid[int32], width int) []byte {
	var table []byte
	for y := range minutes.Height {
		for x, minute := range minutes.Row(y) {
			text := minuteText(minute, "~")
			if e.Map.At(x, y) == '#' {
				text = "#"
			}
			table = fmt.Appendf(table, "%*s", width, text)
		}
		table = append(table, '\n')
	}
	if bytes.ContainsRune(table, '~') {
		title += " (~ is never)"
	}
	return append([]byte(title+":\n"), table...)
}
