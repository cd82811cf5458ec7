package mapfile

import (
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// histogram counts the cells of bin i, whose value is first + i*step.
type histogram struct {
	cells       []int64
	first, step float64
}

// otsuThreshold returns the value t for which the cells up to t and those above
// it differ most, by Otsu's measure. As in scikit-image, integers get a bin
// each, and floats get 256 bins across their range.
func otsuThreshold(src Source) (float64, error) {
	histogramOf := wideHistogram
	if src.header().stored.Type.Size() <= 2 {
		histogramOf = narrowHistogram
	}
	h, err := histogramOf(src)
	if err != nil {
		return 0, err
	}
	var cells, sum float64
	for i, n := range h.cells {
		cells += float64(n)
		sum += float64(float64(n) * float64(i))
	}
	best, bestScore := 0, -1.0
	var cellsBelow, sumBelow float64
	for i, n := range h.cells {
		if n == 0 {
			continue
		}
		cellsBelow += float64(n)
		sumBelow += float64(float64(n) * float64(i))
		score := 0.0
		if cellsAbove := cells - cellsBelow; cellsAbove > 0 {
			gap := sumBelow/cellsBelow - (sum-sumBelow)/cellsAbove
			score = cellsBelow * cellsAbove * gap * gap
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return h.first + float64(float64(best)*h.step), nil
}

func narrowHistogram(src Source) (histogram, error) {
	t, err := tallyOf(src)
	if err != nil {
		return histogram{}, err
	}
	stored := t.stored
	h := histogram{cells: make([]int64, len(t.histogram)), first: t.number(0), step: 1}
	for bits, cells := range t.histogram {
		bin := keyOfBits(stored.Type, uint64(bits))
		if stored.Kind == raster.Palette && bits < len(stored.Palette) {
			bin = uint64(brightness(stored.Palette[bits]))
		}
		h.cells[bin] += cells
	}
	return h, nil
}

func wideHistogram(src Source) (histogram, error) {
	least, greatest := math.Inf(1), math.Inf(-1)
	err := eachFinite(src, func(v float64) { least, greatest = min(least, v), max(greatest, v) })
	if err != nil || least > greatest {
		return histogram{}, err
	}
	const floatBins, mostIntegerBins = 256, 1 << 20
	h := histogram{first: least, step: 1}
	if span := greatest - least; span == 0 || !src.header().stored.Type.IsFloat() && span < mostIntegerBins {
		h.cells = make([]int64, int(span)+1)
	} else {
		h.cells, h.step = make([]int64, floatBins), max(greatest/floatBins-least/floatBins, math.SmallestNonzeroFloat64)
		h.first += h.step / 2
	}
	last := float64(len(h.cells) - 1)
	return h, eachFinite(src, func(v float64) { h.cells[int(max(0, min(last, (v-least)/h.step)))]++ })
}

func eachFinite(src Source, visit func(float64)) error {
	var numbers *grid.Grid[float64]
	return src.eachBand(true, func(m *Map) error {
		numbers = m.Float64(numbers)
		for _, v := range numbers.Cells {
			if v-v == 0 {
				visit(v)
			}
		}
		return nil
	})
}
