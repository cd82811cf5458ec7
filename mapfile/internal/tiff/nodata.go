package tiff

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// readNoData returns the value that GDAL's tag names, if a sample can hold it.
func readNoData(f *file, d directory, l *pixel.Layout) (raster.Sample, bool) {
	data, _ := f.values(d, tagNoData)
	text, _, _ := strings.Cut(string(data), "\x00")
	if text = strings.TrimSpace(text); text == "" {
		return 0, false
	}
	value, ok := parseFloat(text)
	switch {
	case !ok:
		f.options.Warn("the no-data value %.40q is not a number, and is ignored", text)
		return 0, false
	case l.Type() == raster.Float64:
		return raster.SampleOf(value), true
	case l.Type() == raster.Float32:
		// The greatest float is often printed with its last digit rounded up.
		if size := math.Abs(value); size > math.MaxFloat32 && !math.IsInf(value, 0) {
			return raster.SampleOf(float32(math.Copysign(math.MaxFloat32, value))), size < math.MaxFloat32*1.001
		}
		return raster.SampleOf(float32(value)), true
	case value != math.Trunc(value) || math.Abs(value) > 1<<64:
		return 0, false
	}
	whole, exact := new(big.Int).SetString(text, 10)
	if !exact {
		whole, _ = big.NewFloat(value).Int(nil)
	}
	return integerSample(whole, l)
}

// parseFloat also takes the spellings of old C libraries and of other locales.
func parseFloat(text string) (float64, bool) {
	text = strings.NewReplacer("1.#inf", "inf", ",", ".").Replace(strings.ToLower(text))
	if strings.Contains(text, "nan") || strings.Contains(text, "#ind") {
		return math.NaN(), true
	}
	value, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrRange) {
		return math.Copysign(math.MaxFloat64, value), true
	}
	return value, err == nil && len(text) < 1000
}

func integerSample(whole *big.Int, l *pixel.Layout) (raster.Sample, bool) {
	bits, fits := whole.Uint64(), whole.Sign() >= 0 && whole.BitLen() <= l.Bits
	if l.Encoding == pixel.Signed {
		v := whole.Int64()
		bits, fits = uint64(v), whole.IsInt64() && v<<(64-l.Bits)>>(64-l.Bits) == v
	}
	switch l.Type().Size() {
	case 1:
		return raster.SampleOf(uint8(bits)), fits
	case 2:
		return raster.SampleOf(uint16(bits)), fits
	case 4:
		return raster.SampleOf(uint32(bits)), fits
	}
	return raster.SampleOf(bits), fits
}

// formatNoData prints a float with the digits that GDAL, which reads a float64,
// needs to get the very same value.
func formatNoData(s raster.Sample, t raster.Type) string {
	var bits uint64
	switch t.Size() {
	case 1:
		bits = uint64(raster.ValueOf[uint8](s))
	case 2:
		bits = uint64(raster.ValueOf[uint16](s))
	case 4:
		bits = uint64(raster.ValueOf[uint32](s))
	default:
		bits = uint64(s)
	}
	switch unused := 64 - 8*t.Size(); {
	case t.IsFloat():
		value := math.Float64frombits(bits)
		if t == raster.Float32 {
			value = float64(math.Float32frombits(uint32(bits)))
		}
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(value, 'g', -1, 64)), "+")
	case t.IsSigned():
		return strconv.FormatInt(int64(bits)<<unused>>unused, 10)
	}
	return strconv.FormatUint(bits, 10)
}
