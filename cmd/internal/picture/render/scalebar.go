package render

import (
	"math"
	"strings"
)

// Ruler gives a picture a scale bar.
type Ruler struct {
	// Cell is the width of a cell in metres, or in feet.
	Cell float64
	Feet bool
	// Note, if any, follows the length.
	Note string
}

// scaleBar returns the longest bar of 1, 2 or 5 times a power of ten that is short enough.
func (p *page) scaleBar() []entry {
	const mostPixels = 160
	if p.Ruler == nil {
		return nil
	}
	perPixel := p.Ruler.Cell * float64(p.step) / float64(p.block.X)
	most := perPixel * float64(min(mostPixels, p.columns*p.block.X))
	if !(most > 1e-15 && most < 1e15) {
		return nil
	}
	power := math.Pow(10, math.Floor(math.Log10(most)))
	length := power
	for _, factor := range []float64{2, 5} {
		if factor*power <= most {
			length = factor * power
		}
	}
	amount, unit := length, "ft"
	if !p.Ruler.Feet {
		units := []string{"km", "m", "mm", "µm", "nm"}
		for amount = length / 1000; amount < 0.999 && len(units) > 1; units = units[1:] {
			amount *= 1000
		}
		unit = units[0]
	}
	name := strings.TrimSpace(number(amount) + " " + unit + " " + p.Ruler.Note)
	return []entry{{name: name, shape: bar, colours: []rgb{ink}, pixels: int(math.Round(length / perPixel))}}
}
