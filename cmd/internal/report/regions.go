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
	case res.Request.Lists:
		t := p.csv(&res.Result, regionHeadings(res)...)
		return res.Each(func(id int64, r *region.Region) error {
			t.region(res, id, r)
			return t.endRow()
		})
	case res.Classes != nil:
		return p.csvRows(&res.Result, classHeadings(res), len(res.Classes), func(r *row, i int) { r.class(res, res.Classes[i]) })
	}
	return p.csvRows(&res.Result, totalHeadings(res), 1, func(r *row, _ int) { r.totals(res) })
}

func totalHeadings(res *job.Regions) []string {
	return withCounts(res, []string{"width", "height", "count", "area"}, withWorld(res.World, nil, "world_area"))
}

func (dst *row) totals(res *job.Regions) {
	dst.wholes(int64(res.Header.Width), int64(res.Header.Height), res.Count, res.Area)
	if dst.wholes(res.Counts...); res.World != nil {
		dst.numbers(res.WorldArea(res.Area))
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
	names := []string{"id", "area", "x0", "y0", "x1", "y1", "centroid_x", "centroid_y", "perimeter", "enclosed"}
	if res.Request.ByValue {
		names = append(names, "value")
	}
	var last []string
	if res.Request.Measure != nil {
		last = []string{"sum", "mean", "min", "max"}
	}
	return withCounts(res, names, withWorld(res.World, last, "world_area", "world_x", "world_y", "world_perimeter"), taken...)
}

func (dst *row) region(res *job.Regions, id int64, r *region.Region) {
	dst.wholes(id, r.Area, int64(r.Box.Min.X), int64(r.Box.Min.Y), int64(r.Box.Max.X), int64(r.Box.Max.Y))
	dst.numbers(r.Centroid.X, r.Centroid.Y)
	dst.wholes(r.Perimeter)
	dst.truth(r.Enclosed)
	if res.Request.ByValue {
		dst.value(job.ValueOf(res.Header, r.Value))
	}
	dst.wholes(r.Counts...)
	if m := r.Measurement; res.Request.Measure != nil && m.Cells > 0 {
		dst.numbers(m.Sum, m.Sum/float64(m.Cells), m.Min, m.Max)
	} else if res.Request.Measure != nil {
		dst.numbers(0)
		for range 3 {
			dst.missing()
		}
	}
	if res.World != nil {
		x, y := worldCentroid(res, r)
		dst.numbers(res.WorldArea(r.Area), x, y, res.WorldEdge(r.Perimeter, r.Upright))
	}
}

func worldCentroid(res *job.Regions, r *region.Region) (x, y float64) {
	return res.World.Point(r.Centroid.X+0.5, r.Centroid.Y+0.5)
}

func classHeadings(res *job.Regions) []string {
	return withWorld(res.World, []string{"value", "patches", "area", "edge"}, "world_area", "world_edge")
}

func (dst *row) class(res *job.Regions, c *job.Class) {
	dst.value(job.ValueOf(res.Header, c.Value))
	if dst.wholes(c.Patches, c.Area, c.Edge); res.World != nil {
		dst.numbers(res.WorldArea(c.Area), res.WorldEdge(c.Edge, c.Upright))
	}
}

func (p *Printer) regionsText(res *job.Regions) error {
	p.heading(&res.Result)
	p.printf("%s, %s", words.Counted(res.Count, "region"), words.Counted(res.Area, "cell"))
	p.area(&res.Result, res.Area)
	for i, count := range res.Request.Counts {
		p.printf(", %s %d", words.Printable(count.Name), res.Counts[i])
	}
	p.printf("\n")

	if n := len(res.Classes); n > 2*job.FewRegions {
		p.printf("\n%d values; --summary --csv lists them\n", n)
	} else if n > 0 {
		p.printf("\n")
		p.table(classHeadings(res), n, func(r *row, i int) { r.class(res, res.Classes[i]) })
	}
	if !res.Request.Ranks || res.Count == 0 {
		return nil
	}

	listed, err := res.Largest()
	if err != nil {
		return err
	}
	p.printf("\n")
	if res.Count > job.FewRegions {
		listed = listed[:10]
		p.printf("The 10 largest; --csv or --json lists them all.\n")
	} else {
		slices.SortFunc(listed, func(a, b job.Numbered) int { return cmp.Compare(a.ID, b.ID) })
	}
	p.table(regionHeadings(res), len(listed), func(r *row, i int) { r.region(res, listed[i].ID, &listed[i].Region) })
	return nil
}
