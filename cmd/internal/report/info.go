package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/mapfile"
)

// Info describes a map.
func (p *Printer) Info(res *job.Inspection) error {
	info := res.Info
	if info.TooMany && p.Format != Text {
		p.Say("warning: " + res.Header.Name + " holds too many values to list, so they are given as one range")
	}
	switch p.Format {
	case JSON:
		return p.json(info)
	case CSV:
		values := info.Values
		if info.Missing > 0 {
			values = append(values, job.InfoValue{Value: mapfile.Value{Text: "nodata"}, Cells: info.Missing})
		}
		return p.csvRows(&res.Result, []string{"value", "cells"}, len(values), func(r *row, i int) {
			r.value(values[i].Value)
			r.wholes(values[i].Cells)
		})
	}
	p.infoText(res)
	return nil
}

func (p *Printer) infoText(res *job.Inspection) {
	info := res.Info
	line := func(label, format string, args ...any) {
		p.printf("%-8s %s\n", label, words.Printable(fmt.Sprintf(format, args...)))
	}
	line("file", "%s", res.Header.Name)
	line("format", "%s", info.Format)
	line("size", "%s", job.SizeOf(res.Header))
	if job.HoldsSymbols(res.Header) {
		line("cells", "%s", info.Kind)
	} else {
		line("cells", "%s, %s", info.Kind, info.Type)
	}
	if info.NoData.Text != "" || info.Missing > 0 {
		line("no data", "%s, in %s", cmp.Or(info.NoData.Text, "NaN or transparent"), words.Counted(info.Missing, "cell"))
	}
	if w := info.World; w != nil {
		system := ""
		if w.EPSG != 0 {
			system = fmt.Sprint(", EPSG:", w.EPSG)
		}
		var sizes, spans []string
		for i, size := range w.CellSize {
			sizes = append(sizes, fmt.Sprintf("%.6g", size))
			spans = append(spans, fmt.Sprintf("%c from %.10g to %.10g", "xyz"[i], w.Box[i], w.Box[len(w.CellSize)+i]))
		}
		line("world", "cells of %s %s%s", strings.Join(sizes, " × "), words.Unit(w.Unit), system)
		line("", "%s", strings.Join(spans, ", "))
	}
	for i, layer := range info.Layers {
		line(fmt.Sprint("layer ", i+1), "%s", describeLayer(layer))
	}
	line("default", "selects %s", info.Selects)
	if info.Selected != nil {
		line("selected", "%s, in %s", res.Selection, words.Counted(*info.Selected, "cell"))
	}
	line("holds", "%s", info.Summary)
	if !info.TooMany && len(info.Values) > 0 {
		p.values(info.Values, info.Summary.WithData+info.Missing)
	}
}

func describeLayer(l job.InfoLayer) string {
	const mostListed = 8
	text := l.Name + ": " + l.Kind
	if l.Group != "" {
		text = l.Group + "/" + text
	}
	if len(l.Objects) > 0 {
		text += " called " + strings.Join(l.Objects[:min(len(l.Objects), mostListed)], ", ")
	}
	if rest := len(l.Objects) - mostListed; rest > 0 {
		text += fmt.Sprintf(" and %d more", rest)
	}
	return text
}

func (p *Printer) values(values []job.InfoValue, cells int64) {
	const mostListed, commonest = 32, 10
	rest := 0
	if len(values) > mostListed {
		values = slices.SortedStableFunc(slices.Values(values), func(a, b job.InfoValue) int { return cmp.Compare(b.Cells, a.Cells) })
		values, rest = values[:commonest], len(values)-commonest
	}
	p.printf("\n")
	p.table([]string{"value", "cells", "share"}, len(values), func(r *row, i int) {
		r.value(values[i].Value)
		r.wholes(values[i].Cells)
		r.add(fmt.Sprintf("%.1f%%", 100*float64(values[i].Cells)/float64(cells)))
	})
	if rest > 0 {
		p.printf("and %d rarer values; --csv lists all\n", rest)
	}
}
