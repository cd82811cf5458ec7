package render

import "github.com/rivo/uniseg"

// halfBlocks draws two rows of blocks on each line.
func (p *printer) halfBlocks(v *view) {
	solid := v.solidBlocks()
	for y := 0; y < v.rows; y += 2 {
		for x := range v.columns {
			upper := y*v.columns + x
			lower := upper + v.columns
			switch {
			case p.colours == NoColour:
				p.WriteString(v.plainPair(upper, lower, solid))
			case y+1 == v.rows:
				p.setColours(v.topColour(upper), unset)
				p.WriteString("▀")
			default:
				p.setColours(v.topColour(upper), v.topColour(lower))
				p.WriteString("▀")
			}
		}
		p.endLine()
	}
}

// solidBlocks returns the blocks that plain text draws as ink. That is every
// block with a wall in it, unless they would bury the rest, as in a maze; then
// it is those that are mostly wall.
func (v *view) solidBlocks() []bool {
	solid, count := make([]bool, len(v.bare)), 0
	for at := range solid {
		if solid[at] = v.isSolid(at); solid[at] {
			count++
		}
	}
	if v.hasWalls() && 3*count > 2*len(solid) {
		for at := range solid {
			solid[at] = v.flags[at]&mostlyWall != 0
		}
	}
	return solid
}

// plainPair returns one character for two blocks; lower may be off the map.
func (v *view) plainPair(upper, lower int, solid []bool) string {
	symbol, rank := v.answerSymbol(upper)
	hasLower := lower < len(v.bare)
	if hasLower {
		if other, otherRank := v.answerSymbol(lower); otherRank > rank {
			symbol, rank = other, otherRank
		}
	}
	top, bottom := solid[upper], hasLower && solid[lower]
	if rank == groundRank && v.hasWalls() && (top || bottom) {
		rank = noSymbol
	}
	switch {
	case rank != noSymbol && uniseg.StringWidth(symbol) > 1:
		return "?"
	case rank != noSymbol:
		return symbol
	case hasLower && !v.hasLayers() && v.isGrey(upper) && v.isGrey(lower):
		return greys[(v.lightness(upper, len(greys))+v.lightness(lower, len(greys)))/2]
	case top && bottom:
		return "█"
	case top:
		return "▀"
	case bottom:
		return "▄"
	}
	return " "
}

// greys run from dark to light.
var greys = [...]string{"█", "▓", "▒", "░", " "}

// isGrey reports whether a block is neither ink nor ground.
func (v *view) isGrey(at int) bool {
	return v.flags[at]&hasNoData == 0 && v.bare[at] != ink && v.bare[at] != ground
}
