package render

import (
	"fmt"
	"math"
	"strconv"

	"github.com/rivo/uniseg"
)

// The characters that tell the answer where there is no colour.
const (
	routeSymbol     = "*"
	lateSymbol      = "x"
	unboundedSymbol = "~"
	digits          = "0123456789"
	regionSymbols   = "123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	// shades run from dark to light.
	shades = "#%+=-:."
)

func regionSymbol(label uint32) string {
	i := (label - 1) % uint32(len(regionSymbols))
	return regionSymbols[i : i+1]
}

// showsIDs reports whether each region's id has a symbol of its own. If not, the
// symbols count the regions in order.
func (v *view) showsIDs() bool {
	first, _ := strconv.Atoi(v.regions.id(1))
	last, err := strconv.Atoi(v.regions.id(v.lastLabel))
	return v.regions.ID == nil || err == nil && first >= 1 && last <= len(regionSymbols)
}

func (v *view) symbolNumber(label uint32) uint32 {
	if v.regions.ID == nil || !v.showsIDs() {
		return label
	}
	id, _ := strconv.Atoi(v.regions.ID(label))
	return uint32(id)
}

// symbolRange lists the symbols of the regions 1 to last.
func symbolRange(last uint32) string {
	switch {
	case last <= 9:
		return "1-" + regionSymbol(last)
	case last <= 35:
		return "1-9 a-" + regionSymbol(last)
	case int(last) <= len(regionSymbols):
		return "1-9 a-z A-" + regionSymbol(last)
	}
	return "1-9 a-z A-Z (repeating)"
}

// digitWidth returns the span of values that one digit stands for: digit d
// means from d times that, up to the next. It is a round number.
func (v *view) digitWidth() float64 {
	if !v.fractional && v.high < 10 {
		return 1
	}
	power := math.Pow(10, math.Floor(math.Log10(v.high))-1)
	for _, factor := range []float64{2, 3, 4, 5, 6, 8} {
		if v.high < 10*factor*power {
			return factor * power
		}
	}
	return 10 * power
}

func (v *view) digit(value float64) string {
	d := int(min(max(fraction(value, v.digitWidth()), 0), 9))
	return digits[d : d+1]
}

func (v *view) digitRange() string {
	text := "0-" + v.digit(v.high)
	if width := v.digitWidth(); width != 1 {
		text += fmt.Sprintf(" (×%s)", number(width))
	}
	return text
}

func (set *Set) symbol() string {
	if set.Symbol != "" {
		return firstCharacter(printable(set.Symbol))
	}
	return looks[set.role].symbol
}

// keepsText reports whether the set leaves a text map's characters as they are.
func (v *view) keepsText(set *Set) bool {
	return v.Base.Text != nil && !v.halved && set.Symbol == "" && (set.role == Wall || set.role == Shut)
}

// printable returns text that is safe and takes at least one column.
func printable(text string) string {
	if text == "" {
		return " "
	}
	if text = clean(text); uniseg.StringWidth(firstCharacter(text)) == 0 {
		return "?"
	}
	return text
}

func firstCharacter(text string) string {
	first, _, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return first
}

// A rank says which of two symbols wins a character that they must share.
type rank int

const (
	noSymbol rank = iota
	groundRank
	setRank
	routeRank
	doorRank
	placeRank
)

// answerSymbol returns the character of the topmost layer on a block.
func (v *view) answerSymbol(at int) (string, rank) {
	set := v.setAt(at)
	switch {
	case set != nil && looks[set.role].shape != patch:
		return v.symbolOf(set), placeRank
	case set != nil && set.role == Door:
		return v.symbolOf(set), doorRank
	case v.flags[at]&onRoute != 0:
		return v.spell(routeSymbol), routeRank
	case set != nil && !v.keepsText(set):
		return v.symbolOf(set), setRank
	case v.cover[at] == 0:
		return "", noSymbol
	case v.label != nil:
		return regionSymbol(v.symbolNumber(v.label[at])), groundRank
	case math.IsInf(v.value[at], 1):
		return v.spell(unboundedSymbol), groundRank
	case v.shown.kind == margins && v.value[at] <= 0:
		return v.spell(lateSymbol), groundRank
	}
	return v.digit(v.value[at]), groundRank
}

func (s *Scene) hasLayers() bool {
	return s.regions != nil || s.field != nil || len(s.sets) > 0 || len(s.routes) > 0
}

// isSolid reports whether plain text draws a block as ink.
func (v *view) isSolid(at int) bool {
	if v.hasWalls() {
		return v.flags[at]&hasWall != 0
	}
	if v.regions != nil || v.Base.Scale != nil && v.hasLayers() {
		return false // these dark cells are no walls
	}
	return v.bare[at].luma() < 180
}

// lightness sorts a block's base colour into levels, from 0 for ink.
func (v *view) lightness(at, levels int) int {
	return min(max(v.bare[at].luma()-ink.luma(), 0)*levels/(ground.luma()-ink.luma()), levels-1)
}

// bareSymbol returns a character for a block that has no text and no layer.
func (v *view) bareSymbol(at int) string {
	switch {
	case v.flags[at]&hasNoData != 0:
		return " "
	case !v.hasLayers():
		i := v.lightness(at, len(shades))
		return shades[i : i+1]
	case v.isSolid(at):
		return "#"
	}
	return "."
}
