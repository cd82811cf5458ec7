package report

import (
	"math"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/job"
)

// costs adds a row of a matrix.
func (r *row) costs(costs []float64) {
	for _, cost := range costs {
		switch {
		case !math.IsInf(cost, 1):
			r.numbers(cost)
		case r.format == Text:
			r.add("none")
		default:
			r.missing()
		}
	}
}

// withNumbers returns headings, and then the numbers from 1 to count.
func withNumbers(count int, headings ...string) []string {
	for i := range count {
		headings = append(headings, strconv.Itoa(i+1))
	}
	return headings
}

func (p *Printer) matrixJSON(res *job.Distances) error {
	p.printf(`%s,"matrix":[`, openObject(nil, res))
	r := row{format: JSON}
	for i := 0; i < res.Matrix.Costs.Height && res.Err() == nil; i++ {
		r.reset().costs(res.Matrix.Costs.Row(i))
		p.printf("%s[%s]", ","[:min(i, 1)], strings.Join(r.fields, ","))
	}
	p.printf("]}\n")
	return res.Err()
}

func (p *Printer) matrixCSV(res *job.Distances) error {
	costs := res.Matrix.Costs
	return p.csvRows(&res.Result, withNumbers(costs.Width, "from"), costs.Height, func(r *row, i int) {
		r.wholes(int64(i + 1))
		r.costs(costs.Row(i))
	})
}

// matrix shows people the corner of a matrix that fits a terminal.
func (p *Printer) matrix(res *job.Distances) {
	const most = 8
	m := res.Matrix
	shown := min(m.Costs.Height, most)
	name, unit := res.Measure()
	if unit != "" {
		name += " in" + unit
	}
	p.printf("%s from each source to each other:\n", name)
	p.table(withNumbers(shown, "from", "at"), shown, func(r *row, i int) {
		at := "nowhere"
		if m.Places[i].X >= 0 {
			at = res.Position(m.Places[i])
		}
		r.add(strconv.Itoa(i+1), at)
		r.costs(m.Costs.Row(i)[:shown])
	})
	if shown < m.Costs.Height {
		p.printf("and %d more sources; --csv and --json list all\n", m.Costs.Height-shown)
	}
}
