package report

import (
	"cmp"
	"slices"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/region"
)

// Regions lists the regions if the request kept them, and otherwise gives the totals.
func (p *Printer) Regions(res *job.Regions) error {
	switch {
	case p.Format == JSON:
		return p.regionsJSON(res)
	case p.Format == Text:
		return p.regionsText(res)
	case res.Request.Contacts:
		return p.csvRows(&res.Result, contactHeadings, len(res.Contacts), func(r *row, i int) { r.contact(res, i) })
	case res.Request.Lists:
		t := p.csv(&res.Result, regionHeadings(res)...)
		return res.Each(func(r *job.Region) error {
			t.region(res, r)
			return t.endRow()
		})
	case res.Classes != nil:
		return p.csvRows(&res.Result, classHeadings(res), len(res.Classes), func(r *row, i int) { r.class(res, res.Classes[i]) })
	}
	return p.csvRows(&res.Result, totalHeadings(res), 1, func(r *row, _ int) { r.totals(res) })
}

func totalHeadings(res *job.Regions) []string {
	names := []string{"width", "height", "count", "area"}
	if res.IsVolume() {
		names = slices.Insert(names, 2, "depth")
	}
	return withCounts(res, names, append(withWorld(res.World, nil, "world_area"), coreHeadings(res)...))
}

func (dst *row) totals(res *job.Regions) {
	dst.wholes(int64(res.Header.Width), int64(res.Header.SliceHeight()))
	dst.inDepth(res, res.Header.Depth)
	dst.wholes(res.Count, res.Area)
	if dst.wholes(res.Counts...); res.World != nil {
		dst.numbers(res.ExtentOfAll(&res.Sum).Area)
	}
	dst.core(res, res.Core)
}

// inDepth adds a number that only a volume has.
func (dst *row) inDepth(res *job.Regions, n int) {
	if res.IsVolume() {
		dst.wholes(int64(n))
	}
}

// withCounts puts the names of the counts between other headings. One that is
// taken gets a prefix, since a reader would keep only one of the two columns.
func withCounts(res *job.Regions, left, right []string, taken ...string) []string {
	var names []string
	for _, count := range res.Request.Counts {
		names = append(names, count.Name)
	}
	for i := range names {
		for slices.Contains(slices.Concat(left, names[:i], names[i+1:], right, taken), names[i]) {
			names[i] = "count_" + names[i]
		}
	}
	return slices.Concat(left, names, right)
}

// regionHeadings names the fields of row.region, and avoids the names that are taken.
func regionHeadings(res *job.Regions, taken ...string) []string {
	axes := func(pattern string) []string { return withAxes(&res.Result, pattern) }
	names := slices.Concat([]string{"id", "area"}, axes("%c0"), axes("%c1"), axes("centroid_%c"), []string{"perimeter", "enclosed"})
	if res.Request.ByValue {
		names = append(names, "value")
	}
	last := withWorld(res.World, plainMeasureHeadings(res), slices.Concat([]string{"world_area"}, axes("world_%c"), []string{"world_perimeter"})...)
	return withCounts(res, names, slices.Concat(last, furtherHeadings(res), shapeHeadings(res)), taken...)
}

func (dst *row) region(res *job.Regions, r *job.Region) {
	dst.add(res.ID(r.Number))
	dst.wholes(r.Area, int64(r.Box.Min.X), int64(r.Box.Min.Y))
	dst.inDepth(res, r.Z0)
	dst.wholes(int64(r.Box.Max.X), int64(r.Box.Max.Y))
	dst.inDepth(res, r.Z1)
	if dst.numbers(r.Centroid.X, r.Centroid.Y); res.IsVolume() {
		dst.numbers(r.CentroidZ)
	}
	dst.wholes(r.Perimeter)
	dst.truth(r.Enclosed)
	if res.Request.ByValue {
		dst.value(job.ValueOf(res.Header, r.Value))
	}
	dst.wholes(r.Counts...)
	dst.plainMeasure(res, r.Measurements)
	if res.World != nil {
		extent := res.ExtentOf(r)
		dst.numbers(extent.Area)
		dst.numbers(worldCentroid(res, r, new([3]float64))...)
		dst.numbers(extent.Perimeter)
	}
	dst.namedMeasures(res, r.Measurements)
	dst.core(res, r.Core)
	if res.Request.Isolation && r.Isolation.Nearest == 0 {
		dst.missing()
		dst.missing()
	} else if res.Request.Isolation {
		dst.add(res.ID(int64(r.Isolation.Nearest)))
		dst.numbers(r.Isolation.Distance)
	}
	if res.Request.Shape {
		values := shapeValues(res, r)
		dst.numbers(values[:len(shapeHeadings(res))]...)
	}
}

// worldCentroid returns a part of room, so that a long list allocates nothing.
func worldCentroid(res *job.Regions, r *job.Region, room *[3]float64) []float64 {
	if res.IsVolume() {
		*room = res.World.VolumePoint(r.Centroid.X, r.Centroid.Y, r.CentroidZ)
		return room[:]
	}
	room[0], room[1] = res.World.Point(r.Centroid.X+0.5, r.Centroid.Y+0.5)
	return room[:2]
}

// furtherHeadings are those between the world's and the shape's.
func furtherHeadings(res *job.Regions) []string {
	names := append(namedMeasureHeadings(res), coreHeadings(res)...)
	if res.Request.Isolation {
		names = append(names, "isolation_id", "isolation_distance")
	}
	return names
}

var shapeKeys = [...]string{
	"axis_major_length", "axis_minor_length", "orientation", "eccentricity", "area_convex", "solidity", "euler_number", "perimeter_crofton", "circularity",
}

func shapeValues(res *job.Regions, r *job.Region) [len(shapeKeys)]float64 {
	if res.IsVolume() {
		return [len(shapeKeys)]float64{r.MajorAxis, r.MinorAxis}
	}
	s := &r.Shape
	return [...]float64{s.MajorAxis, s.MinorAxis, s.Orientation, s.Eccentricity, s.ConvexArea, s.Solidity, float64(s.Euler), s.Crofton, s.Circularity}
}

func shapeHeadings(res *job.Regions) []string {
	if !res.Request.Shape {
		return nil
	}
	if res.IsVolume() {
		return shapeKeys[:2]
	}
	return shapeKeys[:]
}

func coreHeadings(res *job.Regions) []string {
	if res.Request.Core == nil {
		return nil
	}
	return withWorld(res.World, []string{"core"}, "world_core")
}

func (dst *row) core(res *job.Regions, core region.Core) {
	if res.Request.Core == nil {
		return
	}
	if dst.wholes(core.Cells); res.World != nil {
		dst.numbers(res.CoreArea(core))
	}
}

// The last measure has plain columns, unless the user named it. Every measure has
// columns with its name, unless those are all that there would be to say.

var measureKeys = []string{"sum", "mean", "min", "max"}

func hasPlainMeasure(res *job.Regions) bool {
	all := res.Request.Measures
	return len(all) > 0 && !all[len(all)-1].IsNamed
}

func namedMeasures(res *job.Regions) []job.Measure {
	if len(res.Request.Measures) == 1 && hasPlainMeasure(res) {
		return nil
	}
	return res.Request.Measures
}

func plainMeasureHeadings(res *job.Regions) []string {
	if !hasPlainMeasure(res) {
		return nil
	}
	return slices.Clone(measureKeys)
}

func namedMeasureHeadings(res *job.Regions) (names []string) {
	for _, m := range namedMeasures(res) {
		for _, key := range measureKeys {
			names = append(names, m.Name+"_"+key)
		}
	}
	return names
}

func (dst *row) plainMeasure(res *job.Regions, all []region.Measurement) {
	if hasPlainMeasure(res) {
		dst.measurement(all[len(all)-1])
	}
}

func (dst *row) namedMeasures(res *job.Regions, all []region.Measurement) {
	for i := range namedMeasures(res) {
		dst.measurement(all[i])
	}
}

func (dst *row) measurement(m region.Measurement) {
	if m.Cells > 0 {
		dst.numbers(m.Sum, m.Sum/float64(m.Cells), m.Min, m.Max)
		return
	}
	dst.numbers(0)
	for range 3 {
		dst.missing()
	}
}

func classHeadings(res *job.Regions) []string {
	names := withWorld(res.World, []string{"value", "patches", "area", "edge"}, "world_area", "world_edge")
	return slices.Concat(names, plainMeasureHeadings(res), namedMeasureHeadings(res), coreHeadings(res))
}

func (dst *row) class(res *job.Regions, c *job.Class) {
	dst.value(job.ValueOf(res.Header, c.Value))
	if dst.wholes(c.Count, c.Area, c.Edge); res.World != nil {
		extent := res.ExtentOfAll(&c.Sum)
		dst.numbers(extent.Area, extent.Perimeter)
	}
	dst.plainMeasure(res, c.Measurements)
	dst.namedMeasures(res, c.Measurements)
	dst.core(res, c.Core)
}

var contactHeadings = []string{"a", "b", "sides"}

func (dst *row) contact(res *job.Regions, i int) {
	c := res.Contacts[i]
	dst.add(res.ID(int64(c.A)), res.ID(int64(c.B)))
	dst.wholes(c.Sides)
}

func (p *Printer) regionsText(res *job.Regions) error {
	if h := res.Header; res.Request.Labels {
		p.printf("%s: %s, selecting %s as labels\n", words.Printable(h.Name), job.SizeOf(h), words.Printable(res.Selection.String()))
	} else {
		p.heading(&res.Result)
	}
	p.printf("%s, %s", words.Counted(res.Count, "region"), words.Counted(res.Area, "cell"))
	p.inUnits(&res.Result, res.ExtentOfAll(&res.Sum).Area)
	for i, count := range res.Request.Counts {
		p.printf(", %s %d", words.Printable(count.Name), res.Counts[i])
	}
	if res.Request.Core != nil {
		p.printf(", core %d", res.Core.Cells)
		p.inUnits(&res.Result, res.CoreArea(res.Core))
	}
	p.printf("\n")

	if n := len(res.Classes); n > 2*job.FewRegions {
		p.printf("\n%d values; --summary --csv lists them\n", n)
	} else if n > 0 {
		p.printf("\n")
		p.table(classHeadings(res), n, func(r *row, i int) { r.class(res, res.Classes[i]) })
	}
	if res.Request.Ranks && res.Count > 0 {
		if err := p.largestRegions(res); err != nil {
			return err
		}
	}
	if res.Request.Contacts {
		p.printf("\n%s\n", words.Counted(int64(len(res.Contacts)), "contact"))
	}
	if len(res.Contacts) > 0 {
		p.firstRows(contactHeadings, len(res.Contacts), func(r *row, i int) { r.contact(res, i) })
	}
	return nil
}

// inUnits follows a number of cells with their area, if the map has units.
func (p *Printer) inUnits(r *job.Result, area float64) {
	if r.World != nil {
		p.printf(" (%s %s)", words.Rounded(area), r.AreaUnit())
	}
}

// largestRegions cuts the table into parts that a screen can hold, each with the ids.
func (p *Printer) largestRegions(res *job.Regions) error {
	listed, err := res.Largest()
	if err != nil {
		return err
	}
	p.printf("\n")
	if res.Count > job.FewRegions {
		listed = listed[:10]
		p.printf("The 10 largest; --csv or --json lists them all.\n")
	} else {
		slices.SortFunc(listed, func(a, b *job.Region) int { return cmp.Compare(a.Number, b.Number) })
	}
	headings := regionHeadings(res)
	shapes := len(headings) - len(shapeHeadings(res))
	from := 1
	for _, to := range slices.Compact([]int{shapes - len(furtherHeadings(res)), shapes, len(headings)}) {
		if from > 1 {
			p.printf("\n")
		}
		part := func(fields []string) []string { return slices.Concat(fields[:1], fields[from:to]) }
		p.table(part(headings), len(listed), func(r *row, i int) {
			r.region(res, listed[i])
			r.fields = part(r.fields)
		})
		from = to
	}
	return nil
}
