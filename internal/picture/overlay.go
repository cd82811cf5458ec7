package picture

import (
	"image"
	"strconv"
)

// This file draws what lies on top of a page's blocks.

func (p *page) blockSize() float64 { return float64(min(p.block.X, p.block.Y)) }

func (p *page) isRoomy() bool { return p.blockSize() >= roomyBlock }

func (p *page) centre(block image.Point) point {
	return point{
		float64(p.area.Min.X) + (float64(block.X)+0.5)*float64(p.block.X),
		float64(p.area.Min.Y) + (float64(block.Y)+0.5)*float64(p.block.Y),
	}
}

func (p *page) drawGrid(c canvas) {
	if !p.isRoomy() {
		return
	}
	const colour, opacity = 0x808694, 44
	for x := p.area.Min.X + p.block.X; x < p.area.Max.X; x += p.block.X {
		c.rectangle(image.Rect(x, p.area.Min.Y, x+1, p.area.Max.Y), colour, opacity)
	}
	for y := p.area.Min.Y + p.block.Y; y < p.area.Max.Y; y += p.block.Y {
		c.rectangle(image.Rect(p.area.Min.X, y, p.area.Max.X, y+1), colour, opacity)
	}
}

// drawRoutes gives the lines a white edge, which parts them from any colour below.
func (p *page) drawRoutes(c canvas, strokes [][]image.Point) {
	lines := make([][]point, len(strokes))
	for i, stroke := range strokes {
		lines[i] = make([]point, len(stroke))
		for j, block := range stroke {
			lines[i][j] = p.centre(block)
		}
	}
	width := min(max(p.blockSize()/4, 3), 9)
	if len(p.routes) > 30 && !p.isRoomy() {
		c.lines(lines, 1.25, routeColour)
		return
	}
	c.lines(lines, width+2.5, white)
	c.lines(lines, width, routeColour)
}

func (p *page) markerRadius() float64 { return max(p.blockSize()*0.3, 6) }

func (p *page) drawMarks(c canvas, wanted func(Role) bool) {
	for i, set := range p.sets {
		look := looks[set.role]
		if !wanted(set.role) {
			continue
		}
		for _, block := range p.marks[i] {
			if set.role != Door {
				drawMarker(c, look.shape, p.centre(block), p.markerRadius(), look.colour)
			} else if p.blockSize() < 6 { // too small to be noticed as it is
				drawShape(c, square, p.centre(block), 5, white)
			}
		}
		if set.role == Door && p.blockSize() < 6 {
			for _, block := range p.marks[i] {
				drawShape(c, square, p.centre(block), 3.5, look.colour)
			}
		}
	}
}

func drawMarker(c canvas, s shape, at point, radius float64, colour rgb) {
	drawShape(c, s, at, radius+max(2, radius/6), white)
	drawShape(c, s, at, radius, colour)
}

// drawShape sizes each shape to look as heavy as a disc of that radius.
func drawShape(c canvas, s shape, at point, radius float64, colour rgb) {
	var corners []point
	switch s {
	case diamond:
		corners = []point{{0, -1.25}, {1.25, 0}, {0, 1.25}, {-1.25, 0}}
	case triangle:
		corners = []point{{0, -1.3}, {1.2, 0.85}, {-1.2, 0.85}}
	case square:
		corners = []point{{-0.9, -0.9}, {0.9, -0.9}, {0.9, 0.9}, {-0.9, 0.9}}
	default:
		c.lines([][]point{{at}}, 2*radius, colour)
		return
	}
	for i, corner := range corners {
		corners[i] = point{at.x + corner.x*radius, at.y + corner.y*radius}
	}
	c.polygon(corners, colour)
}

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
	if p.label != nil && p.lastLabel <= maxNumbered {
		p.drawNumbers(c, busy)
	}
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

// drawNumbers puts each region's number on a badge, at the block that lies
// deepest inside it, if there is room.
func (p *page) drawNumbers(c canvas, busy []bool) {
	depth := p.depths()
	deepest := make([]int, p.lastLabel+1)
	best := make([]uint16, p.lastLabel+1)
	for at, label := range p.label {
		if label != 0 && !busy[at] && depth[at] > best[label] {
			deepest[label], best[label] = at, depth[at]
		}
	}
	for label, at := range deepest {
		text := strconv.Itoa(label)
		style := textStyle{size: int(min(max(p.blockSize()*0.3, 11), 15)), bold: true, centred: true}
		width, height := float64(p.fonts.width(text, style)), float64(style.size)+5
		if room := (2*float64(best[label]) - 1) * p.blockSize(); room < max(width+2, height-2) {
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
func (p *page) depths() []uint16 {
	depth := make([]uint16, len(p.label))
	beside := func(x, y int, label uint32) uint16 {
		if uint(x) >= uint(p.columns) || uint(y) >= uint(p.rows) || p.label[y*p.columns+x] != label {
			return 0
		}
		return depth[y*p.columns+x]
	}
	from := func(at, side int) uint16 {
		x, y, label := at%p.columns, at/p.columns, p.label[at]
		return 1 + min(beside(x+side, y, label), beside(x-1, y+side, label), beside(x, y+side, label), beside(x+1, y+side, label))
	}
	for at, label := range p.label {
		if label != 0 {
			depth[at] = from(at, -1)
		}
	}
	for at := len(depth) - 1; at >= 0; at-- {
		if p.label[at] != 0 {
			depth[at] = min(depth[at], from(at, 1))
		}
	}
	return depth
}
