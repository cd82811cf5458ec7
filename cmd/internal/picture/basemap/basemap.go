// Package basemap decides how the maps of package mapfile look in a picture.
package basemap

import (
	"image/color"
	"math"
	"slices"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// maxClasses is the most values that get a colour and a line of the legend each.
const maxClasses = 24

var (
	black = color.NRGBA{A: 255}
	white = color.NRGBA{255, 255, 255, 255}
)

func hasSymbols(m *mapfile.Map) bool { return m.Kind == mapfile.Characters || m.Kind == mapfile.Words }

// Alone returns the look of a map that is the subject of its picture: each of
// its classes has a colour.
func Alone(m *mapfile.Map) render.Base { return baseOf(m, true) }

// Under returns a quieter look, for a map that lies under an answer.
func Under(m *mapfile.Map) render.Base { return baseOf(m, false) }

func baseOf(m *mapfile.Map, alone bool) render.Base {
	var base render.Base
	switch {
	case hasSymbols(m):
		base = symbolBase(m, alone)
	case m.Kind == mapfile.Numbers || wouldLookBlack(m):
		base = numberBase(m, alone)
	default:
		base = ownBase(m, alone)
	}
	if g, ok := m.Classes().(*grid.Grid[uint8]); ok {
		base.Colour = tabulated(base.Colour, g)
	}
	if hasSymbols(m) || m.IsText() && m.Kind == mapfile.Numbers {
		base.Text = func(x, y int) string {
			if value := m.At(x, y); !value.Missing {
				return value.Text
			}
			return ""
		}
	}
	return base
}

// tabulated asks colour once for each sample that g holds. Most large maps are of
// bytes, and a table is several times quicker than asking for every cell.
func tabulated(colour func(x, y int) color.NRGBA, g *grid.Grid[uint8]) func(x, y int) color.NRGBA {
	var table [256]color.NRGBA
	var known [256]bool
	for y := range g.Height {
		for x, sample := range g.Row(y) {
			if !known[sample] {
				table[sample], known[sample] = colour(x, y), true
			}
		}
	}
	cells, stride := g.Cells, g.Stride
	return func(x, y int) color.NRGBA { return table[cells[y*stride+x]] }
}

// wouldLookBlack reports whether m is a grey picture that uses little of its range,
// as a mask of 0 and 1 does, and as those of more than 8 bits mostly do.
func wouldLookBlack(m *mapfile.Map) bool {
	if bytes, ok := m.Classes().(*grid.Grid[uint8]); ok {
		if m.Kind != mapfile.Picture || len(bytes.Cells) == 0 {
			return false
		}
		at := slices.Index(bytes.Cells, slices.Max(bytes.Cells))
		lightest, _ := m.Colour(at%m.Width, at/m.Width)
		return lightest.A != 0 && lightest.G < 64
	}
	_, hasColours := m.Classes().(*grid.Grid[uint32])
	return m.Kind == mapfile.Picture && m.Type() != "uint8" && (!hasColours || m.Type() == "uint32")
}

// ownBase is for a map that has colours of its own.
func ownBase(m *mapfile.Map, alone bool) render.Base {
	base := render.Base{Colour: func(x, y int) color.NRGBA {
		c, _ := m.Colour(x, y)
		return c
	}}
	if alone && m.Kind != mapfile.Picture {
		for _, class := range takeCensus(m).classes {
			base.Key = append(base.Key, render.Swatch{Name: class.name(m), Colour: base.Colour(class.first.X, class.first.Y)})
		}
	}
	return base
}

// symbolBase draws the map's usual walls dark and its floor light.
func symbolBase(m *mapfile.Map, alone bool) render.Base {
	c, open := takeCensus(m), cellsOf(m.DefaultSelector(), m)
	plain := func(x, y int) color.NRGBA {
		switch {
		case open.At(x, y):
			return white
		case c.hasData.At(x, y):
			return black
		}
		return color.NRGBA{}
	}
	if !alone || c.classes == nil {
		return render.Base{Colour: plain, Schematic: true}
	}
	floor := -1 // the commonest open symbol, unless one looks like floor
	for i, class := range c.classes {
		if text := m.At(class.first.X, class.first.Y).Text; text == "." || text == " " {
			floor = i
			break
		}
		if open.At(class.first.X, class.first.Y) && (floor < 0 || class.cells > c.classes[floor].cells) {
			floor = i
		}
	}
	coloured := 0
	return c.classBase(m, func(i int) color.NRGBA {
		if look := plain(c.classes[i].first.X, c.classes[i].first.Y); look == black || i == floor {
			return look
		}
		coloured++
		return render.Distinct(coloured - 1)
	})
}

// numberBase draws two values dark and light, a few whole numbers as classes,
// and anything else on a ramp.
func numberBase(m *mapfile.Map, alone bool) render.Base {
	c := takeCensus(m)
	isFraction := func(class class) bool { return class.value != math.Floor(class.value) }
	switch n := len(c.classes); {
	case n == 1 || n == 2:
		return c.classBase(m, func(i int) color.NRGBA {
			if c.classes[i].value == 0 || i < n-1 && c.classes[n-1].value != 0 {
				return black
			}
			return white
		})
	case n > 2 && alone && !slices.ContainsFunc(c.classes, isFraction):
		return c.classBase(m, func(i int) color.NRGBA {
			if c.classes[i].value == 0 {
				return black
			}
			return render.Distinct(i)
		})
	}
	var sample []float64
	for i := range min(render.SampleSize, m.Width*m.Height) {
		if x, y := render.Scatter(i, m.Width, m.Height); c.hasData.At(x, y) && !math.IsInf(c.values(x, y), 0) {
			sample = append(sample, c.values(x, y))
		}
	}
	low, high := render.WithoutOutliers(sample, c.low, c.high)
	var shades [256]color.NRGBA
	for i := range shades {
		shades[i] = render.Shade(float64(i) / 255)
	}
	base := render.Base{Colour: func(x, y int) color.NRGBA {
		if !c.hasData.At(x, y) {
			return color.NRGBA{}
		}
		// Halves, since the whole span may overflow.
		if t := (c.values(x, y)/2 - low/2) / (high/2 - low/2); t > 0 {
			return shades[int(min(t, 1)*255)]
		}
		return shades[0]
	}}
	if c.low <= c.high {
		base.Scale = &render.Scale{Name: "value", Low: low, High: high, Below: low > c.low, Above: high < c.high}
	}
	return base
}

// classBase asks once for the colour of each class, in order.
func (c *census) classBase(m *mapfile.Map, colourOf func(class int) color.NRGBA) render.Base {
	key := make([]render.Swatch, len(c.classes))
	for i, class := range c.classes {
		key[i] = render.Swatch{Name: class.name(m), Colour: colourOf(i)}
	}
	return render.Base{Key: key, Colour: func(x, y int) color.NRGBA {
		if c.hasData.At(x, y) {
			value := c.values(x, y)
			for i := range c.classes {
				if c.classes[i].value == value {
					return key[i].Colour
				}
			}
		}
		return color.NRGBA{}
	}}
}
