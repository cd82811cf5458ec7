package render

import (
	"image"
	"strings"
)

// spareSymbols stand in for those that a map uses for something else.
const spareSymbols = "o@%&!^$?<>§¤±÷"

// respell gives another character to each layer whose own the map holds, so that
// no character means two things. Places keep theirs if the map marks them by it, as
// a start on an S, and other sets if they hold every such cell.
func (v *view) respell(layout cellLayout) {
	held := map[string]int{}
	for at := range v.bare {
		held[v.ownText(at, layout)]++
	}
	var clashes []string
	for _, symbol := range []string{routeSymbol, lateSymbol, unboundedSymbol} {
		if held[symbol] > 0 && (symbol == routeSymbol && v.routeCount > 0 || symbol != routeSymbol && v.shown != nil && v.shown.kind == margins) {
			clashes = append(clashes, symbol)
		}
	}
	for i, set := range v.sets {
		symbol, own := looks[set.role].symbol, map[image.Point]bool{}
		if set.Symbol != "" || !v.present[i] || v.keepsText(set) || held[symbol] == 0 {
			continue
		}
		v.eachBlock(set, func(cell image.Point) {
			if v.ownText(v.index(cell), layout) == symbol {
				own[cell] = true
			}
		})
		if len(own) == 0 || looks[set.role].shape == patch && len(own) < held[symbol] {
			clashes = append(clashes, symbol)
		}
	}
	v.spellings = map[string]string{}
	for _, spare := range strings.Split(spareSymbols, "") {
		if len(clashes) > 0 && held[spare] == 0 && spare != v.RouteSymbol {
			v.spellings[clashes[0]], clashes = spare, clashes[1:]
		}
	}
}

// spell returns the character that is drawn for one of ours.
func (v *view) spell(symbol string) string {
	if symbol == routeSymbol && v.RouteSymbol != "" {
		return v.RouteSymbol
	}
	if other, ok := v.spellings[symbol]; ok {
		return other
	}
	return symbol
}

func (v *view) symbolOf(set *Set) string {
	if set.Symbol != "" {
		return set.symbol()
	}
	return v.spell(set.symbol())
}
