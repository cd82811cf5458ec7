package cli

import (
	"cmp"
	"encoding/csv"
	"math"
	"slices"
	"strconv"

	"github.com/gridflood/gridflood/cmd/internal/job/twopass"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// regionsReport prints what the regions command found.
type regionsReport struct {
	regionTotals
	s         *session
	f         *regionsFlags
	h         *mapfile.Header
	world     *mapfile.World // nil without --world
	found     *twopass.Labeller
	selection *selection
	countKeys [][]byte // the names of --count, as JSON
}

func newRegionsReport(s *session, f *regionsFlags, h *mapfile.Header) (*regionsReport, error) {
	world, err := f.worldOf(h)
	if err != nil {
		return nil, err
	}
	s.warnOfDegrees(world, "areas are in square degrees")
	p := &regionsReport{s: s, f: f, h: h, world: world}
	p.counts = make([]int64, len(f.countNames))
	for _, name := range f.countNames {
		p.countKeys = append(p.countKeys, appendJSON(nil, name))
	}
	if f.byValue {
		const bytesPerClass = 128
		p.classes, p.maxClasses = map[any]*class{}, int(min(f.maxMemory()/4/bytesPerClass, math.MaxInt32))
	}
	return p, nil
}

func (p *regionsReport) print() error {
	if p.f.byValue && p.classes == nil {
		p.s.warnf("the table of values is left out: more than %d of them do not fit in --max-memory", p.maxClasses)
	}
	switch {
	case p.f.json:
		return p.printJSON()
	case p.f.csv:
		return p.printCSV()
	}
	return p.printForPeople()
}

// each visits the regions in order, to list them. A progress line would tear a
// list that goes to the terminal.
func (p *regionsReport) each(visit func(id int64, r *region.Region) error) error {
	if terminalWidth(p.s.stdout) > 0 {
		return p.found.Each(p.s.ctx, visit)
	}
	report := p.s.startProgress("listing", "regions")
	defer p.s.endProgress()
	return p.found.Each(p.s.ctx, func(id int64, r *region.Region) error {
		if id%4096 == 0 {
			report(id, p.count)
		}
		return visit(id, r)
	})
}

// worldArea returns the area of so many cells in the world's units.
func (p *regionsReport) worldArea(cells int64) float64 { return float64(cells) * p.world.CellArea() }

// worldEdge returns the length of so many cell sides, of which some are upright.
func (p *regionsReport) worldEdge(sides, upright int64) float64 {
	width, height := p.world.CellSize()
	return float64(float64(sides-upright)*width) + float64(float64(upright)*height)
}

func (p *regionsReport) worldCentroid(r *region.Region) (x, y float64) {
	return p.world.Point(r.Centroid.X+0.5, r.Centroid.Y+0.5)
}

// measured returns the sum, mean, least and greatest value, the last three NaN
// where the region covers no data.
func measured(m region.Measurement) [4]float64 {
	if m.Cells == 0 {
		return [4]float64{0, math.NaN(), math.NaN(), math.NaN()}
	}
	return [4]float64{m.Sum, m.Sum / float64(m.Cells), m.Min, m.Max}
}

var measuredNames = [4]string{"sum", "mean", "min", "max"}

// A row is the fields of a table, for people or as CSV.
type row struct {
	fields []string
	number func(float64) string
	text   func(mapfile.Value) string
}

func (p *regionsReport) newRow() *row {
	if p.f.csv {
		return &row{number: exact, text: func(v mapfile.Value) string { return csvText(v.Text) }}
	}
	return &row{number: rounded, text: mapfile.Value.String}
}

func (r *row) add(fields ...string) { r.fields = append(r.fields, fields...) }

func (r *row) wholes(numbers ...int64) {
	for _, n := range numbers {
		r.add(strconv.FormatInt(n, 10))
	}
}

// numbers leaves the field of a NaN empty.
func (r *row) numbers(numbers ...float64) {
	for _, x := range numbers {
		if math.IsNaN(x) {
			r.add("")
		} else {
			r.add(r.number(x))
		}
	}
}

// withCounts puts the names of --count between other headings. One that is taken
// gets a prefix, since a reader of CSV would keep only one of the two columns.
func (p *regionsReport) withCounts(left, right []string) []string {
	names := slices.Clone(p.f.countNames)
	for i := range names {
		for slices.Contains(slices.Concat(left, names[:i], names[i+1:], right), names[i]) {
			names[i] = "count_" + names[i]
		}
		if p.f.csv {
			names[i] = csvText(names[i])
		}
	}
	return slices.Concat(left, names, right)
}

func (p *regionsReport) regionHeadings() []string {
	names := []string{"id", "area", "x0", "y0", "x1", "y1", "centroid_x", "centroid_y", "perimeter", "enclosed"}
	if p.f.byValue {
		names = append(names, "value")
	}
	var last []string
	if p.f.measure != "" {
		last = append(last, measuredNames[:]...)
	}
	if p.world != nil {
		last = append(last, "world_area", "world_x", "world_y", "world_perimeter")
	}
	return p.withCounts(names, last)
}

// regionFields fills dst in the order of regionHeadings.
func (p *regionsReport) regionFields(dst *row, id int64, r *region.Region) []string {
	dst.fields = dst.fields[:0]
	dst.wholes(id, r.Area, int64(r.Box.Min.X), int64(r.Box.Min.Y), int64(r.Box.Max.X), int64(r.Box.Max.Y))
	dst.numbers(r.Centroid.X, r.Centroid.Y)
	dst.wholes(r.Perimeter)
	dst.add(strconv.FormatBool(r.Enclosed))
	if p.f.byValue {
		dst.add(dst.text(valueOf(p.h, r.Value)))
	}
	dst.wholes(r.Counts...)
	if p.f.measure != "" {
		values := measured(r.Measurement)
		dst.numbers(values[:]...)
	}
	if p.world != nil {
		x, y := p.worldCentroid(r)
		dst.numbers(p.worldArea(r.Area), x, y, p.worldEdge(r.Perimeter, r.Upright))
	}
	return dst.fields
}

func (p *regionsReport) classTable(classes []*class) [][]string {
	table := [][]string{{"value", "patches", "area", "edge"}}
	if p.world != nil {
		table[0] = append(table[0], "world_area", "world_edge")
	}
	for _, c := range classes {
		r := p.newRow()
		r.add(r.text(valueOf(p.h, c.value)))
		r.wholes(c.patches, c.area, c.edge)
		if p.world != nil {
			r.numbers(p.worldArea(c.area), p.worldEdge(c.edge, c.upright))
		}
		table = append(table, r.fields)
	}
	return table
}

// printCSV writes one table: the regions, or with --summary the values or the totals.
func (p *regionsReport) printCSV() error {
	r := p.newRow()
	switch {
	case p.f.summary && p.classes != nil:
		return p.s.printCSV(p.classTable(p.sortedClasses(p.h))...)
	case p.f.summary:
		var last []string
		r.wholes(int64(p.h.Width), int64(p.h.Height), p.count, p.area)
		r.wholes(p.counts...)
		if p.world != nil {
			last = append(last, "world_area")
			r.numbers(p.worldArea(p.area))
		}
		return p.s.printCSV(p.withCounts([]string{"width", "height", "count", "area"}, last), r.fields)
	}
	w := csv.NewWriter(p.s.out)
	defer w.Flush()
	if err := w.Write(p.regionHeadings()); err != nil {
		return err
	}
	return p.each(func(id int64, region *region.Region) error { return w.Write(p.regionFields(r, id, region)) })
}

func (p *regionsReport) printForPeople() error {
	s := p.s
	s.printHeading(p.h, p.selection.describe(), p.f.conn)
	s.printf("%s, %s", counted(p.count, "region"), counted(p.area, "cell"))
	if p.world != nil {
		s.printf(" (%s %s²)", rounded(p.worldArea(p.area)), unitOf(p.world))
	}
	for i, name := range p.f.countNames {
		s.printf(", %s %d", printable(name), p.counts[i])
	}
	s.printf("\n")

	if classes := p.sortedClasses(p.h); len(classes) > 2*fewRegions {
		s.printf("\n%d values; --summary --csv lists them\n", len(classes))
	} else if len(classes) > 0 {
		s.printf("\n")
		s.printTable(p.classTable(classes))
	}
	if p.f.summary || p.count == 0 {
		return nil
	}

	s.printf("\n")
	listed := p.keepLargest(fewRegions)
	if p.count > fewRegions {
		listed = listed[:10]
		s.printf("The 10 largest; --csv or --json lists them all.\n")
	} else {
		slices.SortFunc(listed, func(a, b region.Region) int { return cmp.Compare(a.Piece, b.Piece) })
	}
	table := [][]string{p.regionHeadings()}
	for _, r := range listed {
		id, err := p.found.NumberOf(r.Piece)
		if err != nil {
			return err
		}
		table = append(table, p.regionFields(p.newRow(), id, &r))
	}
	s.printTable(table)
	return nil
}
