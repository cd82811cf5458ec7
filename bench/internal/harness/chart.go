package harness

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// chart draws each headline speed-up, on a logarithmic axis from 1×.
func chart(sections []section) string {
	const (
		width, left, right, top = 760, 16, 130, 52
		titleHeight, barHeight  = 20, 14
		gap                     = 10
	)
	var rows []outcome
	low, high, height := 1.0, 10.0, top
	for _, s := range sections {
		for _, o := range s.Outcomes {
			if o.Headline == "" {
				continue
			}
			rows = append(rows, o)
			height += titleHeight + len(o.Bars)*barHeight + gap
			for _, b := range o.Bars {
				low, high = min(low, b.Speedup), max(high, b.Speedup, o.Goal)
			}
		}
	}
	xOf := func(ratio float64) float64 {
		return left + (width-left-right)*math.Log(ratio/low)/math.Log(high/low)
	}

	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="11" fill="#222">`+"\n", width, height)
	fmt.Fprintf(&svg, `<rect width="%d" height="%d" fill="#fff"/>`+"\n", width, height)
	fmt.Fprintf(&svg, `<text x="%d" y="20" font-size="14" font-weight="bold">Times faster than the peer (logarithmic; a red line marks the target)</text>`+"\n", left)
	for _, tick := range []float64{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000} {
		if tick <= high {
			fmt.Fprintf(&svg, `<path d="M%.1f %dV%d" stroke="#e4e4e4"/><text x="%.1[1]f" y="%[4]d" text-anchor="middle" fill="#666">%v×</text>`+"\n", xOf(tick), top-4, height, top-8, tick)
		}
	}
	y := top
	for _, o := range rows {
		fmt.Fprintf(&svg, `<text x="%d" y="%d" font-size="13">%s</text>`+"\n", left, y+titleHeight-5, html.EscapeString(o.Headline+", against "+o.Peer))
		y += titleHeight
		barsTop := y
		for _, b := range o.Bars {
			colour := "#1f5fa8"
			if b.Threads > 1 {
				colour = "#7fb2e5"
			}
			from, to := xOf(min(b.Speedup, 1)), xOf(max(b.Speedup, 1))
			fmt.Fprintf(&svg, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`, from, y, to-from, barHeight-2, colour)
			fmt.Fprintf(&svg, `<text x="%.1f" y="%d">%s, %s</text>`+"\n", max(to, xOf(o.Goal))+5, y+barHeight-4, Times(b.Speedup), threadsName(b.Threads))
			y += barHeight
		}
		fmt.Fprintf(&svg, `<path d="M%.1f %dV%d" stroke="#d1352b" stroke-width="2"/>`+"\n", xOf(o.Goal), barsTop-2, y)
		y += gap
	}
	return svg.String() + "</svg>\n"
}
