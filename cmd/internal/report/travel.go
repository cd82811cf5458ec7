package report

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/travel"
)

// terrain starts a report for people.
func (p *Printer) terrain(t *job.Terrain) {
	p.heading(&t.Result)
	m := &t.Moving
	if m.Clearance > 0 {
		p.printf("clearance: %s\n", words.Exact(m.Clearance))
	}
	if t.Sizes != nil {
		p.printf("lengths: on the WGS 84 ellipsoid\n")
	}
	if m.Elevation != nil {
		p.printf("walking: by Tobler's function, in seconds, over the heights in %s\n", words.Printable(m.Elevation.Name))
	}
	if m.AvoidWalls > 0 {
		p.printf("walls: ground within %s of one costs up to %s times as much\n", words.Exact(m.AvoidWalls), words.Exact(1+m.Aversion))
	}
	if !m.PricesGround() {
		return
	}
	costs, rule := "the map's values", "a step pays the mean of both cells"
	if m.CostTable != "" {
		costs = m.CostTable + ", by the values of " + cmp.Or(t.CostsFrom, t.Map).Name
	} else if m.CostMap != nil {
		costs = t.CostsFrom.Name
	} else if !m.CostValues {
		costs = ""
		for _, price := range m.Prices {
			costs += fmt.Sprintf("%s for %s, ", words.Exact(price.Cost), price.Cells)
		}
		costs += "else 1"
	}
	if m.Rule == travel.Enter {
		rule = "a step pays the cell entered"
	} else if t.AnyAngle() {
		rule = "a leg pays for the ground under it"
	}
	p.printf("costs: %s; %s\n", words.Printable(costs), rule)
}

// fourNote ends a report for people, if it applies.
func (p *Printer) fourNote(t *job.Terrain) {
	if t.Conn == grid.Four && !t.IsVolume() {
		p.printf("4 neighbours overstate distances over open terrain; --conn 8 adds diagonals\n")
	}
}

// Distance sums up a field.
func (p *Printer) Distance(res *job.Distances) error {
	switch {
	case res.Matrix != nil && p.Format == JSON:
		return p.matrixJSON(res)
	case res.Matrix != nil && p.Format == CSV:
		return p.matrixCSV(res)
	case p.Format == JSON:
		return p.json(res)
	case p.Format == CSV:
		headings := append([]string{"open", "reached", "max"}, withAxes(&res.Result, "farthest_%c")...)
		headings = withWorld(res.World, headings, append([]string{"world_reached"}, withAxes(&res.Result, "world_farthest_%c")...)...)
		return p.csvRows(&res.Result, headings, 1, func(r *row, _ int) {
			r.wholes(res.OpenCells, res.Reached)
			r.numbers(res.Max)
			for _, n := range res.Farthest {
				r.wholes(int64(n))
			}
			if res.World != nil {
				r.numbers(res.InWorld.Reached)
				r.numbers(res.InWorld.Farthest...)
			}
		})
	}
	cell := "cell"
	if res.IsEuclidean {
		p.printf("%s: %s, in straight lines\n", words.Printable(res.Header.Name), job.SizeOf(res.Header))
	} else {
		p.terrain(res.Terrain)
		cell = "open cell"
	}
	p.printf("reached %d of %s", res.Reached, words.Counted(res.OpenCells, cell))
	if res.InWorld != nil {
		p.inUnits(&res.Result, res.InWorld.Reached)
	}
	p.printf(" from %s\n", words.Counted(res.SourceCells(), "source cell"))
	name, unit := res.Measure()
	p.printf("greatest %s %s%s, at %s", name, words.Rounded(res.Max), unit, res.Position(res.FarthestCell))
	p.endLine("-o FILE writes the field, and --show draws it")
	if res.Matrix != nil {
		p.matrix(res)
	}
	if !res.IsEuclidean {
		p.fourNote(res.Terrain)
	}
	return nil
}

// Path reports a route.
func (p *Printer) Path(res *job.Path) error {
	cells := res.Shown().Cells
	switch p.Format {
	case JSON:
		if p.Out.Write(openObject(nil, job.AnswerOf(res.Route.Cost))); res.Found() {
			p.positions(`,"path":`, nil, cells)
			p.worldPositions(&res.Result, "path", cells)
		} else if len(cells) > 0 {
			p.Out.Write(appendNumber(nil, `,"closest":{"cost":`, res.Closest.Cost))
			p.positions(`,"path":`, nil, cells)
			p.worldPositions(&res.Result, "path", cells)
			p.printf("}")
		}
		if snapped := (snappedEnds{pairOrNil(res.SnappedFrom), pairOrNil(res.SnappedTo)}); snapped != (snappedEnds{}) {
			p.printf(`,"snapped":%s}`, openObject(nil, snapped))
		}
		p.printf("}\n")
		return nil
	case CSV:
		t := p.csv(&res.Result, withWorld(res.World, []string{"x", "y", "cost"}, "world_x", "world_y")...)
		for cell, cost := range res.Shown().RunningCost() {
			t.cell(cell)
			t.numbers(cost)
			t.centres(res.World, cell)
			if err := t.endRow(); err != nil {
				return err
			}
		}
		return nil
	}
	p.terrain(res.Terrain)
	if res.SnappedFrom != nil {
		p.printf("start snapped to %s\n", res.Position(*res.SnappedFrom))
	}
	if res.SnappedTo != nil {
		p.printf("goal snapped to %s\n", res.Position(*res.SnappedTo))
	}
	if p.printf("%s", res.Summary()); len(cells) == 0 {
		p.printf("\n")
		return nil
	}
	p.printf(", from %s to %s", res.Position(cells[0]), res.Position(cells[len(cells)-1]))
	if res.Moving.AvoidWalls > 0 || res.AnyAngle() && res.Moving.HasCosts() {
		unit := "cells"
		if res.World != nil {
			unit = res.Unit()
		}
		p.printf(", %s %s long", words.Rounded(res.Length(cells)), unit)
	}
	if res.AnyAngle() {
		p.endLine("--csv lists its turns, and --show draws it")
	} else {
		p.endLine("--csv lists its cells, and --show draws it")
	}
	p.fourNote(res.Terrain)
	return nil
}

type snappedEnds struct {
	From *[2]int `json:"from,omitempty"`
	To   *[2]int `json:"to,omitempty"`
}

func pairOrNil(cell *image.Point) *[2]int {
	if cell == nil {
		return nil
	}
	return new(job.Pair(*cell))
}

// Queries reports the answer to each query.
func (p *Printer) Queries(res *job.Queries) error {
	switch p.Format {
	case JSON:
		p.printf(`{"results":[`)
		for i := range res.All {
			p.printf("%s%s}", ","[:min(i, 1)], openQuery(res, i))
		}
		p.printf("]}\n")
		return nil
	case CSV:
		return p.csvRows(&res.Result, queryHeadings(res), len(res.All), func(r *row, i int) { r.query(res, i) })
	}
	p.terrain(res.Terrain)
	p.printf("%s\n", res.Summary())
	name, unit := res.Measure()
	p.firstRows([]string{"from", "to", name}, len(res.All), func(r *row, i int) {
		q, cost := &res.All[i], "no route"
		if q.Cost < math.Inf(1) {
			cost = words.Rounded(q.Cost) + unit
		}
		r.add(res.Position(q.From), res.Position(q.To), cost)
	})
	p.fourNote(res.Terrain)
	return nil
}

// openQuery returns the JSON of a query, less its closing brace.
func openQuery(res *job.Queries, i int) []byte {
	type ends[T any] struct {
		From [2]T `json:"from"`
		To   [2]T `json:"to"`
	}
	q := &res.All[i]
	object := struct {
		ends[int]
		job.Answer
		World *ends[float64] `json:"world,omitempty"`
	}{ends: ends[int]{job.Pair(q.From), job.Pair(q.To)}, Answer: job.AnswerOf(q.Cost)}
	if res.World != nil {
		object.World = &ends[float64]{job.WorldPair(res.World, q.From), job.WorldPair(res.World, q.To)}
	}
	return openObject(nil, object)
}

func queryHeadings(res *job.Queries) []string {
	return withWorld(res.World, []string{"from_x", "from_y", "to_x", "to_y", "found", "cost"}, "world_from_x", "world_from_y", "world_to_x", "world_to_y")
}

func (dst *row) query(res *job.Queries, i int) {
	q := &res.All[i]
	answer := job.AnswerOf(q.Cost)
	dst.cell(q.From)
	dst.cell(q.To)
	dst.truth(answer.Found)
	dst.optional(answer.Cost)
	dst.centres(res.World, q.From, q.To)
}
