package report

import (
	"cmp"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// Escape reports on each person. It holds one route at a time, since a crowd's
// could fill the memory.
func (p *Printer) Escape(res *job.Escapes) error {
	switch {
	case p.Format == JSON:
		return p.escapeJSON(res)
	case p.Format == CSV && len(res.People) == 0:
		return p.csvRows(&res.Result, []string{"safe", "too_late", "cut_off"}, 1, func(r *row, _ int) {
			r.wholes(res.Cells.Safe, res.Cells.TooLate, res.Cells.CutOff)
		})
	case p.Format == CSV:
		return p.csvRows(&res.Result, personHeadings(res), len(res.People), func(r *row, i int) { r.person(res, i) })
	}
	p.terrain(res.Terrain)
	if len(res.People) > 0 {
		p.printf("%s\n", res.Summary())
		p.firstRows([]string{"at", "time", "margin", "leaves at"}, len(res.People), func(r *row, i int) { r.personForPeople(res, i) })
	}
	p.printf("%s\n", res.Cells)
	p.fourNote(res.Terrain)
	return nil
}

func (dst *row) personForPeople(res *job.Escapes, person int) {
	r, at := res.Routes[person], res.Position(res.People[person])
	margin := words.Rounded(r.Margin)
	if math.IsInf(r.Margin, 1) {
		margin = "unbounded"
	} else if math.IsInf(r.Margin, -1) {
		margin = ""
	}
	if path := r.Path(); r.Found {
		dst.add(at, words.Rounded(r.Time), margin, res.Position(path[len(path)-1]))
	} else {
		dst.add(at, res.Outcome(person).Reason, margin)
	}
}

func personHeadings(res *job.Escapes) []string {
	return withWorld(res.World, []string{"x", "y", "found", "time", "margin", "reason", "late_by"}, "world_x", "world_y")
}

func (dst *row) person(res *job.Escapes, person int) {
	o := res.Outcome(person)
	dst.cell(res.People[person])
	dst.truth(o.Found)
	switch {
	case !o.Found:
		dst.missing()
		dst.missing()
	case o.Margin == nil:
		dst.numbers(o.Time)
		dst.add("inf")
	default:
		dst.numbers(o.Time, *o.Margin)
	}
	dst.add(o.Reason)
	dst.optional(o.LateBy)
	dst.centres(res.World, res.People[person])
}

func (p *Printer) escapeJSON(res *job.Escapes) error {
	p.printf(`{"cells":%s,"people":[`, appendJSON(nil, res.Cells))
	for i, r := range res.Routes {
		path := r.Path()
		if p.printf("%s%s", ","[:min(i, 1)], openObject(nil, res.Outcome(i))); r.Found {
			p.positions(`,"route":`, nil, path)
		}
		if res.World != nil {
			if p.printf(`,"world":{"at":%s`, appendJSON(nil, job.WorldPair(res.World, res.People[i]))); r.Found {
				p.positions(`,"route":`, res.World, path)
			}
			p.printf("}")
		}
		if err := cmp.Or(p.Out.WriteByte('}'), res.Err()); err != nil {
			return err
		}
	}
	p.printf("]}\n")
	return nil
}
