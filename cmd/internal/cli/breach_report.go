package cli

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/breach"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report/geojson"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/atomicfile"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

type breachAnswer struct {
	*building
	*breach.Plan
	f *breachFlags
	// world is nil without --world.
	world    *mapfile.World
	from, to []image.Point
}

type breachReport struct {
	Found      bool         `json:"found"`
	Cost       *float64     `json:"cost,omitzero"`
	Optimal    *bool        `json:"optimal,omitzero"`
	LowerBound *float64     `json:"lower_bound,omitzero"`
	Groups     *int         `json:"groups,omitzero"`
	Doors      [][2]int     `json:"doors,omitzero"`
	CutOff     [][2]int     `json:"cut_off,omitzero"`
	World      *breachWorld `json:"world,omitzero"`
}

type breachWorld struct {
	Unit   string       `json:"unit"`
	Doors  [][2]float64 `json:"doors,omitzero"`
	CutOff [][2]float64 `json:"cut_off,omitzero"`
}

// breachCellsListed is the most cells that a report for people names.
const breachCellsListed = 20

func (s *session) reportBreach(p *breachAnswer) error {
	if p.f.output != "" && p.Found {
		if err := s.writeDoors(p); err != nil {
			return err
		}
	} else if p.f.output != "" {
		s.warnf("%s was not written, since there is no way", p.f.output)
	}
	if p.f.draws() {
		if err := s.draw(p.scene(), &p.f.drawFlags); err != nil {
			return err
		}
	}
	switch {
	case p.f.json:
		return s.printJSON(p.report())
	case p.f.csv:
		if !p.Found {
			s.say(p.headline() + ": " + p.list(p.CutOff))
		}
		return s.printCSV(p.rows()...)
	}
	s.printBreach(p)
	return nil
}

func (p *breachAnswer) report() breachReport {
	r := breachReport{CutOff: pairs(p.CutOff)}
	if p.Found {
		r = breachReport{Found: true, Cost: &p.Cost, Optimal: &p.Optimal, LowerBound: &p.LowerBound, Groups: &p.Groups, Doors: pairs(p.Doors)}
	}
	if p.world != nil && p.Found {
		r.World = &breachWorld{Unit: p.world.Unit(), Doors: worldPairs(p.world, p.Doors)}
	} else if p.world != nil {
		r.World = &breachWorld{Unit: p.world.Unit(), CutOff: worldPairs(p.world, p.CutOff)}
	}
	return r
}

func (p *breachAnswer) rows() [][]string {
	rows := [][]string{{"x", "y", "cost"}}
	if p.world != nil {
		rows[0] = append(rows[0], "world_x", "world_y")
	}
	for _, door := range p.Doors {
		row := []string{strconv.Itoa(door.X), strconv.Itoa(door.Y), exact(p.costOf(door))}
		if p.world != nil {
			x, y := p.world.Centre(door)
			row = append(row, exact(x), exact(y))
		}
		rows = append(rows, row)
	}
	return rows
}

func (p *breachAnswer) headline() string {
	if !p.Found {
		return "no way: " + counted(len(p.CutOff), "place") + " cut off"
	}
	return fmt.Sprintf("%s to open, cost %s", counted(len(p.Doors), "door"), rounded(p.Cost))
}

// list writes the first few cells as positions that --from would take.
func (p *breachAnswer) list(cells []image.Point) string {
	var words []string
	for _, cell := range cells[:min(len(cells), breachCellsListed)] {
		x, y := float64(cell.X), float64(cell.Y)
		if p.world != nil {
			x, y = p.world.Centre(cell)
		}
		words = append(words, fmt.Sprintf("%.10g,%.10g", x, y))
	}
	if more := len(cells) - len(words); more > 0 {
		words = append(words, fmt.Sprintf("and %d more; --json lists all", more))
	}
	return strings.Join(words, " ")
}

func (s *session) printBreach(p *breachAnswer) {
	s.printHeading(&p.m.Header, p.selected.describe(), p.f.conn)
	s.printf("doors: %s\n", printable(p.describeDoors()))
	if !p.Found {
		s.printf("%s: %s\n", p.headline(), p.list(p.CutOff))
		return
	}
	goal := "to the border"
	if p.f.together {
		goal = "together"
	} else if p.to != nil {
		goal = "to " + listOf(p.f.to, "or")
	}
	if len(p.Doors) == 0 {
		s.printf("no door to open: the places are joined %s already\n", printable(goal))
		return
	}
	joined := "the places" // They may all lie on doors that are at the target.
	if p.Groups > 0 {
		joined = counted(p.Groups, "group") + " of places"
	}
	s.printf("%s, to join %s %s\n", p.headline(), joined, printable(goal))
	if p.Optimal {
		s.printf("this is the least possible\n")
	} else {
		s.printf("this may not be the least, but nothing costs under %s, so at most %.1f%% could be saved\n",
			rounded(p.LowerBound), math.Ceil(1000*(1-p.LowerBound/p.Cost))/10)
	}
	s.printf("open: %s\n", p.list(p.Doors))
}

func (p *breachAnswer) describeDoors() string {
	var kinds []string
	for i, door := range p.f.doorFlags.doors {
		cost := exact(door.cost)
		if p.costs != nil && !door.hasCost {
			cost = "the costs in " + p.costsName
		}
		kinds = append(kinds, fmt.Sprintf("%s at %s (%s)", door.selector, cost, counted(p.kinds[i].Cells.Count(), "cell")))
	}
	if len(kinds) == 0 && p.costs != nil {
		return fmt.Sprintf("%s, at the costs in %s", counted(p.doors.Count(), "cell"), p.costsName)
	}
	return cmp.Or(strings.Join(kinds, ", "), "none")
}

func (p *breachAnswer) scene() *render.Scene {
	scene := newScene(p.m, p.headline())
	scene.Workers = p.f.read.Workers
	scene.AddCells(render.Wall, "wall", p.walls)
	isText := p.m.Kind == mapfile.Characters || p.m.Kind == mapfile.Words
	if p.costs != nil && !isText {
		scene.AddField("cost to open", func(x, y int) float64 {
			if !p.doors.At(x, y) {
				return math.NaN()
			}
			return p.costs.At(x, y)
		})
	} else if isText || 2*p.doors.Count() < int64(p.m.Width)*int64(p.m.Height) {
		// Where most cells are doors, marking them would hide the map.
		scene.AddCells(render.Shut, "left shut", p.doors)
	}
	scene.AddPoints(render.Door, "door to open", p.Doors...)
	scene.AddPoints(render.Goal, "target", p.to...)
	scene.AddPoints(render.Source, "place", p.from...)
	scene.AddPoints(render.Trapped, "cut off", p.CutOff...)
	return scene
}

func (s *session) writeDoors(p *breachAnswer) error {
	cells := grid.New[uint8](p.m.Width, p.m.Height)
	for _, door := range p.Doors {
		cells.Set(door.X, door.Y, 1)
	}
	if isGeoJSON(p.f.output) {
		return p.writeOutlines(grid.NonZero(cells))
	}
	m, err := mapfile.FromGrid(cells, p.m.World)
	if err != nil {
		return err
	}
	return s.writeMap(target{path: p.f.output}, m, &p.f.readFlags)
}

// writeOutlines writes a feature for each connected stretch of doors.
func (p *breachAnswer) writeOutlines(doors *grid.Mask) error {
	set, err := region.Find(doors, region.Options{Conn: p.f.conn, Workers: p.f.read.Workers})
	if err != nil {
		return err
	}
	labels := grid.New[uint32](p.m.Width, p.m.Height)
	if err := set.Paint(labels); err != nil {
		return err
	}
	stretches := make([]struct {
		Doors int     `json:"doors"`
		Cost  float64 `json:"cost"`
	}, set.Len()+1)
	for _, door := range p.Doors {
		stretch := &stretches[labels.At(door.X, door.Y)]
		stretch.Doors, stretch.Cost = stretch.Doors+1, stretch.Cost+p.costOf(door)
	}
	return atomicfile.Write(p.f.output, func(w io.Writer) error {
		return geojson.WriteRegions(w, geoPlace(p.m.World), labels, func(label uint32) any { return stretches[label] })
	})
}
