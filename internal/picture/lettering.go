package picture

import (
	"image"
	"strconv"
)

// drawLettering writes the characters of a small text map, and the numbers of
// the regions.
func (p *page) drawLettering(c canvas) {
	busy := make([]bool, len(p.bare))
	for _, blocks := range p.marks {
		for _, block := range blocks {
			busy[p.index(block)] = true
		}
	}
	if p.Base.Text != nil && p.isRoomy() {
		p.drawCharacters(c, busy)
	}
	p.drawNumbers(c, busy)
}

func (p *page) drawCharacters(c canvas, busy []bool) {
	for at := range p.bare {
		block := image.Pt(at%p.columns, at/p.columns)
		text := clean(p.Base.Text(block.X, block.Y))
		if busy[at] || isFiller(text) || p.flags[at]&(hasWall|onRoute) != 0 {
			continue
		}
		style := textStyle{size: int(p.blockSize() * 0.55), centred: true}
		if room := p.block.X - 4; p.fonts.width(text, style) > room {
			if style.size = style.size * room / p.fonts.width(text, style); style.size < 9 {
				text, style.size = firstCharacter(text), int(p.blockSize()*0.55)
			}
		}
		c.text(p.centre(block), text, style, p.colour(at).lettering())
		busy[at] = true
	}
}

// maxNumbered is the most regions whose numbers are of use in a picture.
const maxNumbered = 300

// A spot is a block, and how deep inside its region it lies.
type spot struct{ at, depth int }

// numberSpots returns, by label, the deepest block that is not busy. A depth
// of 0 says that there is none.
func (v *view) numberSpots(busy []bool) []spot {
	if v.label == nil || v.lastLabel > maxNumbered {
		return nil
	}
	spots := make([]spot, v.lastLabel+1)
	for at, depth := range v.depths() {
		if best := &spots[v.label[at]]; !busy[at] && int(depth) > best.depth {
			*best = spot{at, int(depth)}
		}
	}
	return spots
}

// drawNumbers puts each region's number on a badge, if there is room.
func (p *page) drawNumbers(c canvas, busy []bool) {
	for label, spot := range p.numberSpots(busy) {
		at := spot.at
		text := strconv.Itoa(label)
		style := textStyle{size: int(min(max(p.blockSize()*0.3, 11), 15)), bold: true, centred: true}
		width, height := float64(p.fonts.width(text, style)), float64(style.size)+5
		if room := (2*float64(spot.depth) - 1) * p.blockSize(); room < max(width+2, height-2) {
			continue
		}
		centre, reach := p.centre(image.Pt(at%p.columns, at/p.columns)), max(width+8-height, 0)/2
		badge := []point{{centre.x - reach, centre.y}, {centre.x + reach, centre.y}}
		c.lines([][]point{badge}, height, regionColour(uint32(label)).mix(white, 170))
		c.text(centre, text, style, ink)
	}
}

// depths returns each block's distance, in king's moves, from a block of
// another label or from beyond the edge.
func (v *view) depths() []uint16 {
	depth := make([]uint16, len(v.label))
	beside := func(x, y int, label uint32) uint16 {
		if uint(x) >= uint(v.columns) || uint(y) >= uint(v.rows) || v.label[y*v.columns+x] != label {
			return 0
		}
		return depth[y*v.columns+x]
	}
	from := func(at, side int) uint16 {
		x, y, label := at%v.columns, at/v.columns, v.label[at]
		return 1 + min(beside(x+side, y, label), beside(x-1, y+side, label), beside(x, y+side, label), beside(x+1, y+side, label))
	}
	for at, label := range v.label {
		if label != 0 {
			depth[at] = from(at, -1)
		}
	}
	for at := len(depth) - 1; at >= 0; at-- {
		if v.label[at] != 0 {
			depth[at] = min(depth[at], from(at, 1))
		}
	}
	return depth
}
