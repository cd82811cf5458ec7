package region

import (
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/exact"
)

// Measurement sums up the values that a region covers, NaNs left out. Where
// Cells is 0, so are the other fields.
type Measurement struct {
	// Cells is the number of values, so their mean is Sum/Cells.
	Cells         int64
	Sum, Min, Max float64
}

// Measure returns a measurement of values, which must be of the map's size, for
// each region, region 1 first.
func (s *Set) Measure(values *grid.Grid[float64]) ([]Measurement, error) {
	if err := s.checkMeasured(values); err != nil {
		return nil, err
	}
	measurements := make([]Measurement, s.count)
	for i, m := range s.appendMeasures(nil, values) {
		measurements[i] = m.finish()
	}
	return measurements, nil
}

func (s *Set) checkMeasured(values *grid.Grid[float64]) error {
	if err := values.Validate(); err != nil {
		return err
	}
	return s.checkSize("the grid to measure", values.Width, values.Height)
}

// measure is a Measurement in which the order of the runs, which depends on the
// bands, does not show.
type measure struct {
	cells    int64
	sum      exact.Sum
	min, max float64
}

func (m *measure) add(other *measure) {
	if other.cells == 0 {
		return
	}
	if m.cells == 0 {
		*m = *other
		return
	}
	m.sum.Add(other.sum)
	m.cells, m.min, m.max = m.cells+other.cells, min(m.min, other.min), max(m.max, other.max)
}

func (m *measure) finish() Measurement { return Measurement{m.cells, m.sum.Float(), m.min, m.max} }

func measureOf(values []float64) measure {
	m := Measurement{Min: math.Inf(1), Max: math.Inf(-1)}
	for _, v := range values {
		if !math.IsNaN(v) {
			m = Measurement{m.Cells + 1, m.Sum + v, min(m.Min, v), max(m.Max, v)}
		}
	}
	return measure{m.Cells, exact.Of(m.Sum), m.Min, m.Max}
}

func (s *Set) appendMeasures(dst []measure, values *grid.Grid[float64]) []measure {
	s.busy.Lock()
	defer s.busy.Unlock()
	dst, added := extended(dst, s.count)
	clear(added)
	s.eachBand((*Set).measureBand, arguments{measured: values, measures: added})
	for i := range s.bands {
		b := &s.bands[i]
		for j, p := range b.edgePieces {
			if region := s.regionsOf(b)[p]; region != 0 {
				added[region-1].add(&b.edgeMeasures[j])
			}
		}
	}
	return dst
}

func (s *Set) measureBand(w *worker, b *band) {
	w.measures = withRoom(w.measures, b.pieces+1)
	measures := w.measures[:b.pieces+1]
	clear(measures)
	table := b.table
	for w.begin(&s.bitPlanes, b.y0); w.y+1 < b.y1; {
		w.next()
		table = w.label(table)
		row := s.measured.Row(w.y)
		var before int32
		for i, span := range w.spans(w.cells) {
			run := measureOf(row[span.X+1-(span.A-before) : span.X+1])
			measures[w.labels[i+1]].add(&run)
			before = span.A
		}
	}
	b.edgeMeasures = b.edgeMeasures[:0]
	for _, p := range b.edgePieces {
		b.edgeMeasures = append(b.edgeMeasures, measures[p])
		measures[p].cells = 0
	}
	for p, region := range s.regionsOf(b) {
		if measures[p].cells != 0 && region != 0 {
			s.measures[region-1] = measures[p]
		}
	}
}
