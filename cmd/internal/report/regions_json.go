package report

import (
	"strconv"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/region"
)

// regionsJSON gives a region, a value or a contact to a line.
func (p *Printer) regionsJSON(res *job.Regions) error {
	e := newRegionEncoder(res)
	b := appendWhole([]byte("{"+p.leadingMembers), `"width":`, int64(res.Header.Width))
	b = appendWhole(b, `,"height":`, int64(res.Header.SliceHeight()))
	b = e.appendInDepth(b, `,"depth":`, res.Header.Depth)
	b = appendWhole(b, `,"count":`, res.Count)
	b = appendWhole(b, `,"area":`, res.Area)
	b = e.appendCounts(b, res.Counts)
	b = e.appendCore(b, res.Core)
	if res.World != nil {
		b = appendJSON(append(b, `,"world":{"unit":`...), res.UnitName())
		b = e.closeWorld(appendNumber(b, `,"area":`, res.ExtentOfAll(&res.Sum).Area), res.Core)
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
		err := res.Each(func(r *job.Region) error {
			b = append(e.openRegion(appendLineBreak(b[:0], r.Number == 1), r), '}')
			_, err := p.Out.Write(b)
			return err
		})
		if err != nil {
			return err
		}
		p.printf("]")
	}
	if res.Request.Contacts {
		p.printf(`,"contacts":[`)
		for i, c := range res.Contacts {
			b = e.appendID(e.appendID(appendLineBreak(b[:0], i == 0), `{"a":`, int64(c.A)), `,"b":`, int64(c.B))
			p.Out.Write(append(appendWhole(b, `,"sides":`, c.Sides), '}'))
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
	countKeys, measureKeys [][]byte
}

func newRegionEncoder(res *job.Regions) regionEncoder {
	e := regionEncoder{Regions: res}
	for _, count := range res.Request.Counts {
		e.countKeys = append(e.countKeys, appendJSON(nil, count.Name))
	}
	for _, m := range res.Request.Measures {
		e.measureKeys = append(e.measureKeys, appendJSON(nil, m.Name))
	}
	return e
}

func (e *regionEncoder) appendID(b []byte, prefix string, number int64) []byte {
	if e.Request.Labels {
		return append(append(b, prefix...), e.ID(number)...)
	}
	return appendWhole(b, prefix, number)
}

// appendInDepth appends a number that only a volume has.
func (e *regionEncoder) appendInDepth(b []byte, prefix string, n int) []byte {
	if !e.IsVolume() {
		return b
	}
	return appendWhole(b, prefix, int64(n))
}

// appendList appends a list of some numbers, whose opening bracket ends the prefix.
func appendList(b []byte, prefix string, numbers []float64) []byte {
	for _, x := range numbers {
		b, prefix = appendNumber(b, prefix, x), ","
	}
	return append(b, ']')
}

func (e *regionEncoder) appendCore(b []byte, core region.Core) []byte {
	if e.Request.Core == nil {
		return b
	}
	return appendWhole(b, `,"core":`, core.Cells)
}

// closeWorld ends the member "world" with the area of a core.
func (e *regionEncoder) closeWorld(b []byte, core region.Core) []byte {
	if e.Request.Core != nil {
		b = appendNumber(b, `,"core":`, e.CoreArea(core))
	}
	return append(b, '}')
}

func (e *regionEncoder) appendClass(b []byte, c *job.Class) []byte {
	b = appendJSON(append(b, `{"value":`...), job.ValueOf(e.Header, c.Value))
	b = appendWhole(b, `,"patches":`, c.Count)
	b = appendWhole(b, `,"area":`, c.Area)
	b = appendWhole(b, `,"edge":`, c.Edge)
	b = e.appendCore(e.appendMeasures(b, c.Measurements), c.Core)
	if e.World != nil {
		extent := e.ExtentOfAll(&c.Sum)
		b = appendNumber(b, `,"world":{"area":`, extent.Area)
		b = e.closeWorld(appendNumber(b, `,"edge":`, extent.Perimeter), c.Core)
	}
	return append(b, '}')
}

// regionKeys returns those that openRegion may write.
func regionKeys(req *job.RegionsRequest) []string {
	keys := []string{"id", "area", "box", "centroid", "perimeter", "enclosed", "value", "counts", "measure", "world"}
	for key, asked := range map[string]bool{"measures": req.Measures != nil, "core": req.Core != nil, "isolation": req.Isolation, "shape": req.Shape} {
		if asked {
			keys = append(keys, key)
		}
	}
	return keys
}

// openRegion appends a region, less its closing brace.
func (e *regionEncoder) openRegion(b []byte, r *job.Region) []byte {
	b = e.appendID(b, `{"id":`, r.Number)
	b = appendWhole(b, `,"area":`, r.Area)
	b = appendWhole(appendWhole(b, `,"box":[`, int64(r.Box.Min.X)), ",", int64(r.Box.Min.Y))
	b = appendWhole(appendWhole(e.appendInDepth(b, ",", r.Z0), ",", int64(r.Box.Max.X)), ",", int64(r.Box.Max.Y))
	b = appendNumber(appendNumber(e.appendInDepth(b, ",", r.Z1), `],"centroid":[`, r.Centroid.X), ",", r.Centroid.Y)
	if e.IsVolume() {
		b = appendNumber(b, ",", r.CentroidZ)
	}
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
	b = e.appendCore(e.appendMeasures(b, r.Measurements), r.Core)
	if e.Request.Isolation && r.Isolation.Nearest == 0 {
		b = append(b, `,"isolation":{"id":null,"distance":null}`...)
	} else if e.Request.Isolation {
		b = e.appendID(b, `,"isolation":{"id":`, int64(r.Isolation.Nearest))
		b = append(appendNumber(b, `,"distance":`, r.Isolation.Distance), '}')
	}
	if e.Request.Shape {
		open, values := `,"shape":{"`, shapeValues(e.Regions, r)
		for i, key := range shapeHeadings(e.Regions) {
			b, open = appendNumber(append(append(b, open...), key...), `":`, values[i]), `,"`
		}
		b = append(b, '}')
	}
	if e.World != nil {
		extent := e.ExtentOf(r)
		if b = appendNumber(b, `,"world":{"area":`, extent.Area); e.IsVolume() {
			b = appendList(b, `,"box":[`, new(job.VolumeBox(e.World, r.Box, r.Z0, r.Z1))[:])
		} else {
			b = appendList(b, `,"box":[`, new(job.WorldBox(e.World, r.Box))[:])
		}
		b = appendList(b, `,"centroid":[`, worldCentroid(e.Regions, r, new([3]float64)))
		b = e.closeWorld(appendNumber(b, `,"perimeter":`, extent.Perimeter), r.Core)
	}
	return b
}

func (e *regionEncoder) appendMeasures(b []byte, all []region.Measurement) []byte {
	if len(all) == 0 {
		return b
	}
	b = appendMeasurement(append(b, `,"measure":`...), all[len(all)-1])
	open := `,"measures":{`
	for i, m := range all {
		b, open = appendMeasurement(append(append(append(b, open...), e.measureKeys[i]...), ':'), m), ","
	}
	return append(b, '}')
}

func appendMeasurement(b []byte, m region.Measurement) []byte {
	if m.Cells == 0 {
		return append(b, `{"cells":0,"sum":0,"mean":null,"min":null,"max":null}`...)
	}
	b = appendNumber(appendWhole(b, `{"cells":`, m.Cells), `,"sum":`, m.Sum)
	b = appendNumber(b, `,"mean":`, m.Sum/float64(m.Cells))
	return append(appendNumber(appendNumber(b, `,"min":`, m.Min), `,"max":`, m.Max), '}')
}

func (e *regionEncoder) appendCounts(b []byte, counts []int64) []byte {
	b = append(b, `,"counts":{`...)
	for i, n := range counts {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendWhole(append(b, e.countKeys[i]...), ":", n)
	}
	return append(b, '}')
}
