package report

import (
	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// Fill reports the holes or the depressions.
func (p *Printer) Fill(res *job.Filled) error {
	switch p.Format {
	case JSON:
		return p.json(res)
	case CSV:
		headings := withWorld(res.World, []string{"holes", "filled"}, "world_filled")
		if res.Volume != nil {
			headings = withWorld(res.World, append(headings, "volume"), "world_volume")
		}
		return p.csvRows(&res.Result, headings, 1, func(r *row, _ int) {
			if r.wholes(res.Holes, res.Cells); res.World != nil {
				r.numbers(res.InWorld.Area)
			}
			if res.Volume != nil {
				if r.numbers(float64(*res.Volume)); res.World != nil {
					r.numbers(float64(*res.InWorld.Volume))
				}
			}
		})
	}
	p.heading(&res.Result)
	p.printf("%s, %s", res.Summary(), words.Counted(res.Cells, "cell"))
	if res.World != nil {
		p.inUnits(&res.Result, res.InWorld.Area)
	}
	if res.Volume != nil {
		if p.printf(", volume %s", words.Rounded(float64(*res.Volume))); res.World != nil {
			p.printf(" (%s %s² × the unit of height)", words.Rounded(float64(*res.InWorld.Volume)), res.Unit())
		}
	}
	p.endLine("-o FILE writes the filled map")
	return nil
}

// Sieve reports what was merged.
func (p *Printer) Sieve(res *job.Sieved) error {
	switch p.Format {
	case JSON:
		return p.json(res)
	case CSV:
		return p.csvRows(&res.Result, withWorld(res.World, []string{"merged", "changed"}, "world_changed"), 1, func(r *row, _ int) {
			if r.wholes(res.Merged, res.Changed); res.World != nil {
				r.numbers(res.InWorld.Changed)
			}
		})
	}
	p.heading(&res.Result)
	p.printf("%s merged, %s changed", words.Counted(res.Merged, "region"), words.Counted(res.Changed, "cell"))
	if res.World != nil {
		p.printf(" (%s %s²)", words.Rounded(res.InWorld.Changed), res.Unit())
	}
	p.endLine("-o FILE writes the sieved map")
	return nil
}
