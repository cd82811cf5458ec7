package mapfile

import (
	"fmt"
	"math"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// declareNoData gives h the no-data value of Options.NoData. It returns the cells
// that [hide] must then change, or nil: those that the file itself calls no-data,
// or those of a colour.
func declareNoData(h *raster.Header, value string, o raster.Options) (*Selector, error) {
	var named choice
	n, isNumber := parseNumber(value)
	state, isState := occupancyNames[value]
	switch {
	case h.Kind == raster.Characters || h.Kind == raster.Words:
		// Of a symbol that the map lacks there is no cell to hide.
		if named.samples = symbolKeys(h, value); named.samples == nil {
			return nil, nil
		}
	case isNoDataName(value): // NaN is no-data in any case.
		return nil, nil
	case isNumber && h.Coloured && h.White == math.MaxUint8:
		// As in GDAL, all three channels must hold the number.
		if _, equal, _ := compare(h.Type, n); equal != nil {
			named.colours = only(0x010101 * equal[0].lo)
		}
	case isNumber:
		_, named.samples, _ = compare(h.Type, n)
	case isState && h.Kind == raster.Occupancy:
		named.samples = equalTo(h.Type, state)
	case strings.HasPrefix(value, "#") && (h.Kind == raster.Picture || h.Kind == raster.Palette):
		s, err := ParseSelector(&Map{Header: newHeader("", "", *h, 0)}, value)
		if err != nil {
			return nil, err
		}
		named = s.choice
	default:
		return nil, fmt.Errorf("%s cannot be its no-data value, as the map holds numbers (%s)", Value{Text: value}, o.Setting("NoData", ""))
	}
	if named.samples == nil && named.colours == nil {
		o.Warn("no cell of type %s can hold %s, so that no-data value is ignored", h.Type, value)
		return nil, nil
	}
	if h.Coloured {
		return newSelector(h, "", named), nil
	}
	first, last := named.samples[0], named.samples[len(named.samples)-1]
	var others *Selector
	if h.HasNoData {
		named.named = only(keyOf(h.Type, h.NoData))
	}
	if h.HasNoData || first.lo != last.hi {
		others = newSelector(h, "", named)
	}
	h.NoData, h.HasNoData = sampleOfKey(h.Type, first.hi), true
	return others, nil
}

// hide makes the cells of b that s picks no-data.
func hide(h *raster.Header, b raster.Band, s *Selector) {
	if h.Coloured {
		s.each(b, func(i int) { b.Colours[i] &^= alphaBits })
	} else {
		s.each(b, func(i int) { b.Set(i, h.NoData) })
	}
}
