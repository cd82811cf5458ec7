package render

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// An entry is one item of a legend: a sample and its name.
type entry struct {
	name    string
	shape   shape
	colours []rgb  // several for a ramp, or for regions
	symbol  string // the sample in plain text; "" if it cannot be seen there
	// low and high stand at the two ends of a ramp.
	low, high string
	pixels    int // the length of a bar
}

func (e entry) isRamp() bool { return e.low != "" }

func swatch(name string, c rgb, symbol string) entry {
	return entry{name: clean(name), colours: []rgb{c}, symbol: symbol}
}

func (v *view) legend() []entry {
	var entries []entry
	switch {
	case v.outlines:
		entries = append(v.baseLegend(), v.regionLegend()...)
	case v.label != nil:
		entries = v.regionLegend()
	case v.shown != nil:
		entries = v.fieldLegend()
	case v.treatment() == asItIs:
		entries = v.baseLegend()
	}
	if v.routeCount > 0 {
		entries = append(entries, entry{name: clean(v.routeName), shape: line, colours: []rgb{v.routeColour()}, symbol: v.spell(routeSymbol)})
	}
	for i, set := range v.sets {
		if v.present[i] && set.name != "" {
			e := swatch(set.name, looks[set.role].colour, v.symbolOf(set))
			if v.marks[i] != nil {
				e.shape = looks[set.role].shape
			}
			if v.keepsText(set) {
				e.symbol = ""
			} else if v.halved && set.role == Wall {
				e.symbol = "█"
			}
			entries = append(entries, e)
		}
	}
	if v.anyNoData {
		entries = append(entries, swatch("no data", noData, ""))
	}
	return entries
}

func (v *view) baseLegend() []entry {
	var entries []entry
	if scale := v.Base.Scale; scale != nil {
		entries = append(entries, rampEntry(*scale, func(t float64) rgb { return shadeRamp.at(t).toned() }))
	}
	if v.hasWalls() {
		return entries // which change the colours of the key
	}
	for _, s := range v.Base.Key {
		entries = append(entries, swatch(s.Name, fromNRGBA(s.Colour).toned(), ""))
	}
	return entries
}

// rampEntry gives its ends digits enough to tell them apart. Of one value it makes a swatch.
func rampEntry(s Scale, colourAt func(t float64) rgb) entry {
	if s.Low == s.High {
		return swatch(s.Name+" "+number(s.Low), colourAt(0), "")
	}
	e := entry{name: clean(s.Name), low: number(s.Low), high: number(s.High)}
	for digits := 5; e.low == e.high; digits++ {
		e.low, e.high = strconv.FormatFloat(s.Low, 'g', digits, 64), strconv.FormatFloat(s.High, 'g', digits, 64)
	}
	if s.Below {
		e.low = "≤ " + e.low
	}
	if s.Above {
		e.high = "≥ " + e.high
	}
	for i := range bands {
		e.colours = append(e.colours, colourAt((float64(i)+0.5)/bands))
	}
	return e
}

func (v *view) regionLegend() []entry {
	if v.lastLabel == 0 {
		return nil
	}
	e := entry{name: clean(v.regions.name) + " " + v.regions.id(1), symbol: regionSymbol(v.symbolNumber(1))}
	if v.lastLabel > 1 {
		e.name += " to " + v.regions.id(v.lastLabel)
		e.symbol = symbolRange(v.symbolNumber(v.lastLabel))
	}
	if !v.showsIDs() {
		e.symbol += " (in order)"
	}
	if v.outlines {
		e.shape, e.colours = line, []rgb{outlineColour}
		return []entry{e}
	}
	for label := range min(v.lastLabel, 6) {
		e.colours = append(e.colours, regionColour(label+1))
	}
	return []entry{e}
}

func (v *view) fieldLegend() []entry {
	var entries []entry
	span := func(name string, low, high float64, symbol string) {
		e := rampEntry(Scale{name, low, high, low == v.rampLow && low > v.low, high == v.rampHigh && high < v.high}, func(t float64) rgb { return v.valueColour(low + t*(high-low)) })
		e.symbol = symbol
		entries = append(entries, e)
	}
	name, missing := v.shown.name, "not reached"
	if v.shown.kind == margins {
		missing = "cut off"
		if v.low <= 0 {
			span("too late", v.rampLow, 0, v.spell(lateSymbol))
		}
		if v.high > 0 {
			span(name, 0, v.rampHigh, v.digitRange())
		}
	} else if v.low <= v.high {
		span(name, v.rampLow, v.rampHigh, v.digitRange())
	}
	if v.anyUnbounded {
		entries = append(entries, swatch("never in danger", unbounded, v.spell(unboundedSymbol)))
	}
	// Beside doors, a field is their cost, and the cells without one are open.
	if v.anyUnreached && v.hasWalls() && !slices.ContainsFunc(v.sets, func(set *Set) bool { return set.role == Door }) {
		entries = append(entries, swatch(missing, ground, ""))
	}
	return entries
}

func (s *Scene) hasWalls() bool {
	return slices.ContainsFunc(s.sets, func(set *Set) bool { return set.role == Wall })
}

// number writes a value in few digits.
func number(value float64) string {
	if size := math.Abs(value); size >= 1000 && size < 1e12 || value == 0 {
		return strconv.FormatInt(int64(math.Round(value)), 10)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

// clean replaces whatever could steer a terminal, reorder a line, or break XML.
func clean(text string) string {
	const joiner = '\u200d' // part of many emoji
	return strings.Map(func(r rune) rune {
		if r == joiner || unicode.IsGraphic(r) {
			return r
		}
		return '?'
	}, text)
}
