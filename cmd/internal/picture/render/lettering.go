package render

import (
	"image"
	"math"
)

// drawLettering writes the characters of a small text map, and the numbers of
// the regions.
func (p *page) drawLettering(c canvas) {
	busy := make([]bool, len(p.bare))
	for i, blocks := range p.marks {
		for _, block := range blocks {
			busy[p.index(block)] = busy[p.index(block)] || looks[p.sets[i].role].shape != patch
		}
	}
	if p.Base.Text != nil && p.isRoomy() {
		p.drawCharacters(c, busy)
	}
	p.drawNumbers(c, busy)
}

// fillers returns the texts of a small map that only say floor or wall: the usual
// ones, and those that an answer would drown in.
func (s *Scene) fillers() map[string]bool {
	filler := map[string]bool{"": true, " ": true, ".": true, "_": true, "#": true}
	counts := map[string]int{}
	for at := 0; at < s.Width*s.Height && s.Base.Text != nil && s.hasLayers(); at++ {
		text := s.Base.Text(at%s.Width, at/s.Width)
		if counts[text]++; counts[text] > max(s.Width*s.Height/4, 12) {
			filler[text] = true
		}
	}
	return filler
}

func (p *page) drawCharacters(c canvas, busy []bool) {
	filler := p.fillers()
	for at := range p.bare {
		block := image.Pt(at%p.columns, at/p.columns)
		text := p.Base.Text(block.X, block.Y)
		if busy[at] || filler[text] || p.flags[at]&(hasWall|onRoute) != 0 {
			continue
		}
		text = clean(text)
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

// A spot is the place for a region's number.
type spot struct {
	at, depth int // a block, and how far inside the region it lies; 0 if there is none
	offCentre float64
	sum       point // of the region's blocks
	blocks    float64
}

// numberSpots returns, by label, the deepest block that is not busy, and of
// those the nearest to the region's centre.
func (v *view) numberSpots(busy []bool) []spot {
	if v.label == nil || v.lastLabel > maxNumbered {
		return nil
	}
	spots := make([]spot, v.lastLabel+1)
	for at, label := range v.label {
		s := &spots[label]
		s.sum, s.blocks = point{s.sum.x + float64(at%v.columns), s.sum.y + float64(at/v.columns)}, s.blocks+1
	}
	for at, depth := range v.depths() {
		s := &spots[v.label[at]]
		if busy[at] || int(depth) < max(s.depth, 1) {
			continue
		}
		offCentre := math.Hypot(float64(at%v.columns)-s.sum.x/s.blocks, float64(at/v.columns)-s.sum.y/s.blocks)
		if int(depth) > s.depth || offCentre < s.offCentre {
			s.at, s.depth, s.offCentre = at, int(depth), offCentre
		}
	}
	return spots
}

// drawNumbers puts each region's number on a badge, if there is room.
func (p *page) drawNumbers(c canvas, busy []bool) {
	for label, spot := range p.numberSpots(busy) {
		if spot.depth == 0 {
			continue
		}
		at, text := spot.at, p.regions.id(uint32(label))
		style := textStyle{size: int(min(max(p.blockSize()*0.3, 11), 15)), bold: true, centred: true}
		width, height := float64(p.fonts.width(text, style)), float64(style.size)+5
		if room := (2*float64(spot.depth) - 1) * p.blockSize(); room < max(width+2, height-2) {
			continue
		}
		centre, reach := p.centre(image.Pt(at%p.columns, at/p.columns)), max(width+8-height, 0)/2
		if p.outlines { // A badge would hide the image.
			c.text(centre, text, style, p.colour(at).lettering())
			continue
		}
		c.lines(segment(point{centre.x - reach, centre.y}, point{centre.x + reach, centre.y}), height, regionColour(uint32(label)).mix(white, 170))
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

func (p *page) hasCorners() bool { return p.Corners != nil && p.blockSize() >= 40 }

func (p *page) drawCorners(c canvas) {
	if !p.hasCorners() {
		return
	}
	style, reach := textStyle{size: int(p.blockSize() / 4), bold: true}, p.blockSize()/2-3
	for at := range p.bare {
		block := image.Pt(at%p.columns, at/p.columns)
		first, second := p.Corners.At(block.X, block.Y)
		centre, rise, colour := p.centre(block), reach-style.drop()-1, p.colour(at).lettering()
		if first != "" {
			c.text(point{centre.x - reach, centre.y - rise}, first, style, colour)
		}
		if second != "" {
			c.text(point{centre.x + reach - float64(p.fonts.width(second, style)), centre.y + rise}, second, style, colour)
		}
	}
}
