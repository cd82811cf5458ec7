package cli

import (
	"image"
	"strconv"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/travel"
)

type distanceReport struct {
	Width    int            `json:"width"`
	Height   int            `json:"height"`
	Open     int64          `json:"open"`
	Reached  int64          `json:"reached"`
	Max      float64        `json:"max"`
	Farthest [2]int         `json:"farthest"`
	World    *distanceWorld `json:"world,omitempty"`
}

type distanceWorld struct {
	Unit     string     `json:"unit"`
	Reached  float64    `json:"reached"`
	Farthest [2]float64 `json:"farthest"`
}

// answerDistance writes, draws and reports a field.
func answerDistance[T grid.Number](s *session, j *distanceJob, field *travel.Field[T], unreached T) error {
	f, distances := j.f, field.Grid()
	report := distanceReport{Width: j.m.Width, Height: j.m.Height, Open: j.open.Count()}
	farthest, greatest := 0, T(0)
	for i, d := range distances.Cells {
		if d == unreached {
			continue
		}
		if report.Reached++; d > greatest || report.Reached == 1 {
			farthest, greatest = i, d
		}
	}
	at := image.Pt(farthest%j.m.Width, farthest/j.m.Width)
	report.Max, report.Farthest = float64(greatest), pair(at)
	if j.world != nil {
		report.World = &distanceWorld{j.world.Unit(), float64(report.Reached) * j.world.CellArea(), worldPair(j.world, at)}
	}

	if f.output != "" {
		m, err := mapfile.FromGrid(distances, j.m.World)
		if err != nil {
			return err
		}
		if report.Reached < int64(len(distances.Cells)) {
			if err := m.SetNoData(float64(unreached)); err != nil {
				return err
			}
		}
		if err := s.writeMap(target{path: f.output}, m, &f.readFlags); err != nil {
			return err
		}
	}
	if f.nearest != "" {
		m, err := mapfile.FromGrid(field.Nearest(), j.m.World)
		if err != nil {
			return err
		}
		if err := s.writeMap(target{path: f.nearest}, m, &f.readFlags); err != nil {
			return err
		}
	}
	if f.draws() {
		name, unit := j.measure()
		scene := j.newScene(counted(report.Reached, "cell") + " within " + rounded(report.Max) + unit)
		scene.AddField(name, render.Of(distances))
		scene.AddPoints(render.Source, "source", j.from...)
		if err := s.draw(scene, &f.drawFlags); err != nil {
			return err
		}
	}
	return s.printDistance(j, report)
}

func (s *session) printDistance(j *distanceJob, r distanceReport) error {
	f := j.f
	if f.json {
		return s.printJSON(r)
	}
	if f.csv {
		headings := []string{"open", "reached", "max", "farthest_x", "farthest_y"}
		fields := []string{strconv.FormatInt(r.Open, 10), strconv.FormatInt(r.Reached, 10), exact(r.Max), strconv.Itoa(r.Farthest[0]), strconv.Itoa(r.Farthest[1])}
		if w := r.World; w != nil {
			headings = append(headings, "world_reached", "world_farthest_x", "world_farthest_y")
			fields = append(fields, exact(w.Reached), exact(w.Farthest[0]), exact(w.Farthest[1]))
		}
		return s.printCSV(headings, fields)
	}
	s.printTerrain(j.terrain)
	s.printf("reached %d of %s", r.Reached, counted(r.Open, "open cell"))
	if r.World != nil {
		s.printf(" (%s %s²)", rounded(r.World.Reached), unitOf(j.world))
	}
	name, unit := j.measure()
	s.printf(" from %s\n", counted(len(j.from), "source cell"))
	s.printf("greatest %s %s%s, at %s", name, rounded(r.Max), unit, j.position(image.Pt(r.Farthest[0], r.Farthest[1])))
	if f.output == "" && f.nearest == "" && !f.draws() {
		s.printf("; -o FILE writes the field, and --show draws it")
	}
	s.printf("\n")
	s.printFourNote(j.terrain)
	return nil
}
