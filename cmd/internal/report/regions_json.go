package report

import (
	"strconv"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/region"
)

// regionsJSON gives a region, or a value, to a line.
func (p *Printer) regionsJSON(res *job.Regions) error {
	e := newRegionEncoder(res)
	b := appendWhole([]byte("{"+p.leadingMembers), `"width":`, int64(res.Header.Width))
	b = appendWhole(b, `,"height":`, int64(res.Header.Height))
	b = appendWhole(b, `,"count":`, res.Count)
	b = appendWhole(b, `,"area":`, res.Area)
	b = e.appendCounts(b, res.Counts)
	if res.World != nil {
		b = appendJSON(append(b, `,"world":{"unit":`...), res.World.Unit())
		b = append(appendNumber(b, `,"area":`, res.WorldArea(res.Area)), '}')
	}
	p.Out.Write(b)
	if res.Classes != nil {
		p.printf(`,"values":[`)
		for i, c := range res.Classes {
			b = e.appendClass(appendLineBreak(b[:0], i == 0), c)
			p.Out.Write(b)
		}
		p.printf("]")
	}
	if res.Request.Lists {
		p.printf(`,"regions":[`)
		err := res.Each(func(id int64, r *region.Region) error {
			b = append(e.openRegion(appendLineBreak(b[:0], id == 1), id, r), '}')
			_, err := p.Out.Write(b)
			return err
		})
		if err != nil {
			return err
		}
		p.printf("]")
	}
	p.printf("}\n")
	return nil
}

func appendLineBreak(b []byte, isFirst bool) []byte {
	if isFirst {
		return append(b, '\n')
	}
	return append(b, ",\n"...)
}

type regionEncoder struct {
	*job.Regions
	countKeys [][]byte
}

func newRegionEncoder(res *job.Regions) regionEncoder {
	e := regionEncoder{Regions: res}
	for _, count := range res.Request.Counts {
		e.countKeys = append(e.countKeys, appendJSON(nil, count.Name))
	}
	return e
}

func (e regionEncoder) appendClass(b []byte, c *job.Class) []byte {
	b = appendJSON(append(b, `{"value":`...), job.ValueOf(e.Header, c.Value))
	b = appendWhole(b, `,"patches":`, c.Patches)
	b = appendWhole(b, `,"area":`, c.Area)
	b = appendWhole(b, `,"edge":`, c.Edge)
	if e.World != nil {
		b = appendNumber(b, `,"world":{"area":`, e.WorldArea(c.Area))
		b = append(appendNumber(b, `,"edge":`, e.WorldEdge(c.Edge, c.Upright)), '}')
	}
	return append(b, '}')
}

// regionKeys are those that openRegion may write.
var regionKeys = []string{"id", "area", "box", "centroid", "perimeter", "enclosed", "value", "counts", "measure", "world"}

// openRegion appends a region, less its closing brace.
func (e regionEncoder) openRegion(b []byte, id int64, r *region.Region) []byte {
	b = appendWhole(b, `{"id":`, id)
	b = appendWhole(b, `,"area":`, r.Area)
	b = appendWhole(appendWhole(b, `,"box":[`, int64(r.Box.Min.X)), ",", int64(r.Box.Min.Y))
	b = appendWhole(appendWhole(b, ",", int64(r.Box.Max.X)), ",", int64(r.Box.Max.Y))
	b = appendNumber(appendNumber(b, `],"centroid":[`, r.Centroid.X), ",", r.Centroid.Y)
	b = appendWhole(b, `],"perimeter":`, r.Perimeter)
	b = strconv.AppendBool(append(b, `,"enclosed":`...), r.Enclosed)
	b = append(b, `,"value":`...)
	if r.Value == nil {
		b = append(b, "null"...)
	} else if value := job.ValueOf(e.Header, r.Value); value.IsNumber && !value.Missing {
		b = append(b, value.Text...)
	} else {
		b = appendJSON(b, value)
	}
	b = e.appendCounts(b, r.Counts)
	if e.Request.Measure != nil {
		b = appendMeasurement(append(b, `,"measure":`...), r.Measurement)
	}
	if e.World != nil {
		box := job.WorldBox(e.World, r.Box)
		x, y := worldCentroid(e.Regions, r)
		b = appendNumber(b, `,"world":{"area":`, e.WorldArea(r.Area))
		b = appendNumber(appendNumber(b, `,"box":[`, box[0]), ",", box[1])
		b = appendNumber(appendNumber(b, ",", box[2]), ",", box[3])
		b = appendNumber(appendNumber(b, `],"centroid":[`, x), ",", y)
		b = append(appendNumber(b, `],"perimeter":`, e.WorldEdge(r.Perimeter, r.Upright)), '}')
	}
	return b
}

func appendMeasurement(b []byte, m region.Measurement) []byte {
	if m.Cells == 0 {
		return append(b, `{"cells":0,"sum":0,"mean":null,"min":null,"max":null}`...)
	}
	b = appendNumber(appendWhole(b, `{"cells":`, m.Cells), `,"sum":`, m.Sum)
	b = appendNumber(b, `,"mean":`, m.Sum/float64(m.Cells))
	return append(appendNumber(appendNumber(b, `,"min":`, m.Min), `,"max":`, m.Max), '}')
}

func (e regionEncoder) appendCounts(b []byte, counts []int64) []byte {
	b = append(b, `,"counts":{`...)
	for i, n := range counts {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendWhole(append(b, e.countKeys[i]...), ":", n)
	}
	return append(b, '}')
}
