package report

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"strings"

	"github.com/gridflood/gridflood/breach"
	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// Breach reports the doors to open, or the places that are cut off.
func (p *Printer) Breach(res *job.Breached) error {
	plan := res.Plan
	switch p.Format {
	case JSON:
		key, cells := "cut_off", plan.CutOff
		if p.printf(`{"found":%t`, plan.Found); plan.Found {
			key, cells = "doors", plan.Doors
			p.printf(`,"cost":%s,"optimal":%t,"lower_bound":%s,"groups":%d`, appendJSON(nil, plan.Cost), plan.Optimal, appendJSON(nil, plan.LowerBound), plan.Groups)
		}
		p.positions(`,"`+key+`":`, nil, cells)
		p.worldPositions(&res.Result, key, cells)
		if plan.Groups > 1 {
			p.printf(`,"stretches":[`)
			for i, s := range res.Stretches {
				p.printf("%s%s", ","[:min(i, 1)], appendJSON(nil, stretchOf(res, s)))
			}
			p.printf("]")
		}
		p.printf("}\n")
		return nil
	case CSV:
		if !plan.Found {
			p.Say(res.Summary() + ": " + firstPositions(res, plan.CutOff))
		}
		return p.csvRows(&res.Result, withWorld(res.World, []string{"x", "y", "cost"}, "world_x", "world_y"), len(plan.Doors), func(r *row, i int) {
			r.cell(plan.Doors[i])
			r.numbers(res.CostOf(plan.Doors[i]))
			r.centres(res.World, plan.Doors[i])
		})
	}
	p.breachText(res)
	return nil
}

type stretch struct {
	Doors int     `json:"doors"`
	Cost  float64 `json:"cost"`
	First [2]int  `json:"first"`
	Joins []int32 `json:"joins"`
}

func stretchOf(res *job.Breached, s breach.Stretch) stretch {
	return stretch{len(s.Doors), res.CostOfAll(s), job.Pair(s.Doors[0]), s.Joins}
}

// firstPositions writes the first few cells as a request would name them.
func firstPositions(res *job.Breached, cells []image.Point) string {
	const most = 20
	var list []string
	for _, cell := range cells[:min(len(cells), most)] {
		x, y := float64(cell.X), float64(cell.Y)
		if res.World != nil {
			x, y = res.World.Centre(cell)
		}
		list = append(list, fmt.Sprintf("%.10g,%.10g", x, y))
	}
	if more := len(cells) - len(list); more > 0 {
		list = append(list, fmt.Sprintf("and %d more; --json lists all", more))
	}
	return strings.Join(list, " ")
}

func (p *Printer) breachText(res *job.Breached) {
	plan := res.Plan
	p.heading(&res.Result)
	p.printf("doors: %s\n", words.Printable(describeDoors(res)))
	if !plan.Found {
		p.printf("%s: %s\n", res.Summary(), firstPositions(res, plan.CutOff))
		return
	}
	goal := "to the border"
	if res.Request.Together {
		goal = "together"
	} else if res.To != nil {
		goal = "to " + words.Printable(words.List(res.Request.To.Names(), "or"))
	}
	if len(plan.Doors) == 0 {
		p.printf("no door to open: the places are joined %s already\n", goal)
		return
	}
	joined := "the places" // They may all lie on doors that are at the target.
	if plan.Groups > 0 {
		joined = words.Counted(plan.Groups, "group") + " of places"
	}
	p.printf("%s, to join %s %s\n", res.Summary(), joined, goal)
	if plan.Optimal {
		p.printf("this is the least possible\n")
	} else {
		p.printf("this may not be the least, but nothing costs under %s, so at most %.1f%% could be saved\n",
			words.Rounded(plan.LowerBound), math.Ceil(1000*(1-plan.LowerBound/plan.Cost))/10)
	}
	p.printf("open: %s\n", firstPositions(res, plan.Doors))
	if plan.Groups < 2 { // Every stretch joins the one to the target.
		return
	}
	p.printf("\n")
	p.firstRows([]string{"stretch at", "doors", "cost", "joins"}, len(res.Stretches), func(r *row, i int) {
		s := res.Stretches[i]
		r.add(res.Position(s.Doors[0]))
		r.wholes(int64(len(s.Doors)))
		r.numbers(res.CostOfAll(s))
		r.add(describeGroups(s.Joins, goal))
	})
}

func describeGroups(groups []int32, goal string) string {
	const most = 8
	var names []string
	for _, group := range groups[:min(len(groups), most)] {
		names = append(names, fmt.Sprint(group))
	}
	if len(groups) > most {
		names = append(names, fmt.Sprint(len(groups)-most, " more"))
	}
	if len(groups) > 0 && groups[0] == 0 {
		names = append(names[1:], strings.TrimPrefix(goal, "to "))
	}
	return words.List(names, "and")
}

func describeDoors(res *job.Breached) string {
	var kinds []string
	for i, door := range res.Request.Doors {
		cost := words.Exact(res.Kinds[i].Cost)
		if res.Costs != nil && door.Cost == nil {
			cost = "the costs in " + res.CostsName
		}
		kinds = append(kinds, fmt.Sprintf("%s at %s (%s)", door.Cells, cost, words.Counted(res.Kinds[i].Cells.Count(), "cell")))
	}
	if len(kinds) == 0 && res.Costs != nil {
		return fmt.Sprintf("%s, at the costs in %s", words.Counted(res.Doors.Count(), "cell"), res.CostsName)
	}
	return cmp.Or(strings.Join(kinds, ", "), "none")
}
