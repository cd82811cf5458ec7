package mapfile

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// planNoData returns the cells that must be given the no-data value of h as they
// are read, or nil. value is Options.NoData.
func planNoData(h *raster.Header, format, value string, o raster.Options) (*Selector, error) {
	var own keySet
	if h.HasNoData {
		own = only(keyOf(h.Type, h.NoData))
	}
	if v := h.Type.Float(h.NoData); h.HasNoData && h.Type.IsFloat() && format == "tiff" && raster.NoDataTolerance(v) > 0 {
		below, _, _ := compare(h.Type, big.NewFloat(max(v-raster.NoDataTolerance(v), -math.MaxFloat64)))
		_, _, above := compare(h.Type, big.NewFloat(min(v+raster.NoDataTolerance(v), math.MaxFloat64)))
		own = numberKeys(h.Type).without(below.union(above))
	}
	named, err := namedCells(h, value, o)
	if h.Coloured && (named.samples != nil || named.colours != nil) {
		return newSelector(h, "", named), err
	}
	if named.samples != nil {
		h.NoData, h.HasNoData, h.Masked = sampleOfKey(h.Type, named.samples[0].hi), true, false
	}
	if others := own.union(named.samples).without(only(keyOf(h.Type, h.NoData))); others != nil {
		return newSelector(h, "", choice{named: others}), err
	}
	return nil, err
}

// namedCells returns the cells that hold value, which may be "" for none.
func namedCells(h *raster.Header, value string, o raster.Options) (named choice, _ error) {
	n, isNumber := parseNumber(value)
	state, isState := occupancyNames[value]
	switch {
	case value == "":
		return named, nil
	case h.Kind == raster.Characters || h.Kind == raster.Words:
		return choice{samples: symbolKeys(h, value)}, nil
	case isNoDataName(value): // NaN is no-data in any case.
		return named, nil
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
			return named, err
		}
		return s.choice, nil
	default:
		return named, fmt.Errorf("%s cannot be its no-data value, as the map holds numbers (%s)", Value{Text: value}, o.Setting("NoData", ""))
	}
	if named.samples == nil && named.colours == nil {
		o.Warn("no cell of type %s can hold %s, so that no-data value is ignored", h.Type, value)
	}
	return named, nil
}

// hide makes a cell of dst missing wherever s picks that of src: transparent if
// dst has colours, and otherwise mark.
func hide(dst raster.Band, mark raster.Sample, s *Selector, src raster.Band) {
	switch size := dst.Type.Size(); {
	case dst.Colours != nil:
		s.each(src, func(i int) { dst.Colours[i] &^= alphaBits })
	case size == 1:
		setEach[uint8](dst, mark, s, src)
	case size == 2:
		setEach[uint16](dst, mark, s, src)
	case size == 4:
		setEach[uint32](dst, mark, s, src)
	default:
		setEach[uint64](dst, mark, s, src)
	}
}

func setEach[T grid.Number](dst raster.Band, mark raster.Sample, s *Selector, src raster.Band) {
	samples, value := raster.View[T](dst), raster.ValueOf[T](mark)
	s.each(src, func(i int) { samples[i] = value })
}
