package report

import (
	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// Fill reports the holes.
func (p *Printer) Fill(res *job.Filled) error {
	switch p.Format {
	case JSON:
		return p.json(res)
	case CSV:
		return p.csvRows(&res.Result, withWorld(res.World, []string{"holes", "filled"}, "world_filled"), 1, func(r *row, _ int) {
			if r.wholes(res.Holes, res.Cells); res.World != nil {
				r.numbers(res.InWorld.Area)
			}
		})
	}
	p.heading(&res.Result)
	p.printf("%s, %s", words.Counted(res.Holes, "hole"), words.Counted(res.Cells, "cell"))
	p.area(&res.Result, res.Cells)
	p.endLine("-o FILE writes the filled map")
	return nil
}
