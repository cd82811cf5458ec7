package pixel

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// SetNoData makes the pixel missing whose channels hold the numbers in texts,
// unless a sample cannot hold one of them.
func (l *Layout) SetNoData(texts []string, o raster.Options) {
	var missing []raster.Sample
	for _, text := range texts {
		sample, ok := l.parseNoData(text, o)
		if !ok {
			return
		}
		missing = append(missing, sample)
	}
	l.Missing = missing
}

// NoDataBeside returns what the files beside a raster give as the no-data values
// of the channels that o chooses, or nil.
func (l *Layout) NoDataBeside(o raster.Options) (texts []string) {
	for i := range l.ModelChannels() {
		text := o.Beside.NoData[max(o.Band, 1)+i]
		if text == "" {
			return nil
		}
		texts = append(texts, text)
	}
	return texts
}

func (l *Layout) parseNoData(text string, o raster.Options) (raster.Sample, bool) {
	if text = strings.TrimSpace(text); text == "" {
		return 0, false
	}
	value, ok := parseFloat(text)
	switch {
	case !ok:
		o.Warn("the no-data value %.40q is not a number, and is ignored", text)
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

func integerSample(whole *big.Int, l *Layout) (raster.Sample, bool) {
	bits, fits := whole.Uint64(), whole.Sign() >= 0 && whole.BitLen() <= l.Bits
	if l.Encoding == Signed {
		v := whole.Int64()
		bits, fits = uint64(v), whole.IsInt64() && v<<(64-l.Bits)>>(64-l.Bits) == v
	}
	return l.Type().FromBits(bits), fits
}
