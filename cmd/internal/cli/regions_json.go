package cli

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/gridflood/gridflood/region"
)

// The JSON of regions is put together by hand, a region to a line: there may be
// millions, and encoding/json would take longer than finding them.

func (p *regionsReport) printJSON() error {
	b := appendWhole(nil, `{"width":`, int64(p.h.Width))
	b = appendWhole(b, `,"height":`, int64(p.h.Height))
	b = appendWhole(b, `,"count":`, p.count)
	b = appendWhole(b, `,"area":`, p.area)
	b = p.appendCounts(b, p.counts)
	if p.world != nil {
		b = appendJSON(append(b, `,"world":{"unit":`...), p.world.Unit())
		b = append(appendNumber(b, `,"area":`, p.worldArea(p.area)), '}')
	}
	if p.classes != nil {
		b = append(b, `,"values":[`...)
		for i, c := range p.sortedClasses(p.h) {
			b = p.appendClass(appendLineBreak(b, i == 0), c)
		}
		b = append(b, ']')
	}
	if !p.f.summary {
		b = append(b, `,"regions":[`...)
		err := p.each(func(id int64, r *region.Region) error {
			b = p.appendRegion(appendLineBreak(b, id == 1), id, r)
			_, err := p.s.out.Write(b)
			b = b[:0]
			return err
		})
		if err != nil {
			return err
		}
		b = append(b, ']')
	}
	_, err := p.s.out.Write(append(b, "}\n"...))
	return err
}

func (p *regionsReport) appendClass(b []byte, c *class) []byte {
	b = appendJSON(append(b, `{"value":`...), valueOf(p.h, c.value))
	b = appendWhole(b, `,"patches":`, c.patches)
	b = appendWhole(b, `,"area":`, c.area)
	b = appendWhole(b, `,"edge":`, c.edge)
	if p.world != nil {
		b = appendNumber(b, `,"world":{"area":`, p.worldArea(c.area))
		b = append(appendNumber(b, `,"edge":`, p.worldEdge(c.edge, c.upright)), '}')
	}
	return append(b, '}')
}

func (p *regionsReport) appendRegion(b []byte, id int64, r *region.Region) []byte {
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
	} else if value := valueOf(p.h, r.Value); value.IsNumber && !value.Missing {
		b = append(b, value.Text...)
	} else {
		b = appendJSON(b, value)
	}
	b = p.appendCounts(b, r.Counts)
	if p.f.measure != "" {
		b = appendWhole(b, `,"measure":{"cells":`, r.Measurement.Cells)
		for i, value := range measured(r.Measurement) {
			b = appendNumber(b, `,"`+measuredNames[i]+`":`, value)
		}
		b = append(b, '}')
	}
	if p.world != nil {
		box := worldBox(p.world, r.Box)
		x, y := p.worldCentroid(r)
		b = appendNumber(b, `,"world":{"area":`, p.worldArea(r.Area))
		b = appendNumber(appendNumber(b, `,"box":[`, box[0]), ",", box[1])
		b = appendNumber(appendNumber(b, ",", box[2]), ",", box[3])
		b = appendNumber(appendNumber(b, `],"centroid":[`, x), ",", y)
		b = append(appendNumber(b, `],"perimeter":`, p.worldEdge(r.Perimeter, r.Upright)), '}')
	}
	return append(b, '}')
}

func (p *regionsReport) appendCounts(b []byte, counts []int64) []byte {
	b = append(b, `,"counts":{`...)
	for i, n := range counts {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendWhole(append(b, p.countKeys[i]...), ":", n)
	}
	return append(b, '}')
}

func appendLineBreak(b []byte, isFirst bool) []byte {
	if isFirst {
		return append(b, '\n')
	}
	return append(b, ",\n"...)
}

func appendWhole(b []byte, prefix string, n int64) []byte {
	return strconv.AppendInt(append(b, prefix...), n, 10)
}

// appendNumber writes null for what JSON cannot hold.
func appendNumber(b []byte, prefix string, x float64) []byte {
	b = append(b, prefix...)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(b, "null"...)
	}
	return appendExact(b, x)
}

// appendJSON takes a string or a mapfile.Value, which always marshal.
func appendJSON(b []byte, value any) []byte {
	text, _ := json.Marshal(value)
	return append(b, text...)
}
