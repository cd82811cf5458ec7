package render

import (
	"fmt"
	"image"
	"iter"
)

// A canvas is what PNG and SVG have in common. Its unit is the pixel.
type canvas interface {
	// blocks fills area with rows of equal rectangles.
	blocks(area image.Rectangle, columns int, colours []rgb)
	rectangle(area image.Rectangle, c rgb, opacity uint8)
	// lines are straight and have round ends; one of no length is a disc.
	lines(lines iter.Seq2[point, point], width float64, c rgb)
	// polygon fills a convex shape whose corners run clockwise.
	polygon(corners []point, c rgb)
	// text starts at, or is centred on, a point at half the height of a capital.
	text(at point, text string, style textStyle, c rgb)
}

type point struct{ x, y float64 }

func segment(from, to point) iter.Seq2[point, point] {
	return func(yield func(from, to point) bool) { yield(from, to) }
}

// Sizes in pixels.
const (
	margin       = 24
	maxBlockSize = 56
	minMapSide   = 12  // a map of one row is stretched to this
	minTextWidth = 420 // kept for the title and the legend beside a narrow map
	legendLine   = 28
	sampleSize   = 16
	// roomyBlock is the size from which a block has grid lines, its character, and a marker of its own.
	roomyBlock = 14
)

// A budget bounds the longer side of the map in a picture.
type budget struct{ enlargeTo, reduceTo int }

var stillBudget = budget{1280, 1600}

// Memory returns about the most bytes that a still of a map takes. Enlarging a
// small map takes a few megabytes, which are left out.
func Memory(width, height int) int64 { return stillBudget.memory(width, height, 22) }

// FilmMemory is [Memory] for a GIF.
func FilmMemory(width, height int) int64 {
	return max(Memory(width, height), filmBudget.memory(width, height, 56))
}

func (b budget) memory(width, height int, bytesPerBlock int64) int64 {
	step := ceilDiv(max(width, height, 1), b.reduceTo)
	return bytesPerBlock * int64(ceilDiv(width, step)*ceilDiv(height, step))
}

// scale returns the cells and the pixels along the side of a block.
func (b budget) scale(longer int) (step, size int) {
	step = ceilDiv(longer, b.reduceTo)
	return step, min(max(b.enlargeTo/ceilDiv(longer, step), 1), maxBlockSize)
}

// A page is a view with a place for everything.
type page struct {
	*view
	fonts   *fonts
	size    image.Point
	area    image.Rectangle // of the map
	block   image.Point     // the size of a block
	caption string
	entries []placedEntry
	sheet   *sheet // nil unless the scene is made of slices
}

type placedEntry struct {
	entry
	at image.Point
}

func newPage(s *Scene, b budget, shown *fieldLayer) (*page, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	fonts, err := loadFonts()
	if err != nil {
		return nil, err
	}
	step, size := b.scale(max(s.Width, s.Height, 1))
	maxMarks := 60
	if size >= roomyBlock {
		maxMarks = s.Width * s.Height
	}
	p := &page{view: newView(s, step, shown, maxMarks), fonts: fonts, caption: clean(s.Caption)}
	p.block = image.Pt(max(size, minMapSide/max(p.columns, 1)), max(size, minMapSide/max(p.rows, 1)))
	if step > 1 {
		if p.caption != "" {
			p.caption += "  ·  "
		}
		p.caption += fmt.Sprintf("a pixel is %d×%d cells", step, step)
	}
	if p.hasCorners() {
		p.caption = clean(s.Corners.Caption)
	}
	p.arrange(p.legend())
	return p, nil
}

// arrange stacks the title, the caption, the map and the legend.
func (p *page) arrange(legend []entry) {
	legend = append(legend, p.scaleBar()...)
	mapSize := image.Pt(p.columns*p.block.X, p.rows*p.block.Y)
	wanted := max(p.fonts.width(clean(p.Title), titleStyle), p.fonts.width(p.caption, plainStyle))
	width := max(mapSize.X, minTextWidth, min(wanted, 2*minTextWidth))
	y := margin
	if p.Title != "" {
		y += 30
	}
	if p.caption != "" {
		y += 22
	}
	if y > margin {
		y += 8
	}
	p.area = image.Rectangle{Max: mapSize}.Add(image.Pt(margin+(width-mapSize.X)/2, y))
	y = p.area.Max.Y
	p.entries = nil
	x := width
	for _, e := range legend {
		e.name = p.fonts.shorten(e.name, plainStyle, minTextWidth/2)
		needed := p.entryWidth(e)
		if x+needed > width {
			x, y = 0, y+legendLine
		}
		p.entries = append(p.entries, placedEntry{e, image.Pt(margin+x, y-4)})
		x += needed + 22
	}
	p.size = image.Pt(width+2*margin, y+margin)
}

func (p *page) draw(c canvas) {
	p.drawFrame(c)
	c.blocks(p.area, p.columns, p.thickened(p.colours()))
	p.drawGrid(c)
	p.drawTiles(c)
	p.drawOutlines(c)
	p.drawLinks(c)
	if p.Legs {
		p.drawRoutes(c, p.legs)
	} else {
		p.drawRoutes(c, p.strokes)
	}
	p.drawRings(c)
	p.drawLettering(c)
	p.drawMarks(c, func(Role) bool { return true })
	p.drawCorners(c)
}

// drawFrame draws all that lies around the map.
func (p *page) drawFrame(c canvas) {
	c.rectangle(image.Rectangle{Max: p.size}, paper, 255)
	y, width := float64(margin+10), p.size.X-2*margin
	if p.Title != "" {
		c.text(point{margin, y}, p.fonts.shorten(clean(p.Title), titleStyle, width), titleStyle, ink)
		y += 28
	}
	if p.caption != "" {
		c.text(point{margin, y}, p.fonts.shorten(p.caption, plainStyle, width), plainStyle, quietInk)
	}
	if p.sheet == nil {
		c.rectangle(p.area.Inset(-1), rule, 255)
	}
	for _, e := range p.entries {
		p.drawEntry(c, e)
	}
}

const gap = 7 // between the parts of a legend's entry

// stripeWidth returns the width of each of the colours of an entry's sample.
func (e entry) stripeWidth() int {
	switch {
	case e.shape == bar:
		return e.pixels
	case e.isRamp():
		return 6
	case len(e.colours) > 1:
		return 9
	case e.shape == line:
		return 26
	}
	return sampleSize
}

func (p *page) entryWidth(e entry) int {
	width := e.stripeWidth()*len(e.colours) + gap + p.fonts.width(e.name, plainStyle)
	if e.isRamp() {
		width += p.fonts.width(e.low, plainStyle) + p.fonts.width(e.high, plainStyle) + 2*gap
	}
	return width
}

func (p *page) drawEntry(c canvas, e placedEntry) {
	x, y := e.at.X, float64(e.at.Y)
	write := func(text string, colour rgb) {
		c.text(point{float64(x), y}, text, plainStyle, colour)
		x += p.fonts.width(text, plainStyle) + gap
	}
	if e.isRamp() {
		write(e.name, ink)
		write(e.low, quietInk)
	}
	sample := image.Rect(x, e.at.Y-sampleSize/2, x+e.stripeWidth()*len(e.colours), e.at.Y+sampleSize/2)
	switch e.shape {
	case patch:
		c.rectangle(sample.Inset(-1), rule, 255)
		c.blocks(sample, len(e.colours), e.colours)
	case bar:
		c.rectangle(image.Rect(x, e.at.Y+2, sample.Max.X, e.at.Y+5), ink, 255)
		for _, end := range []int{x, sample.Max.X - 2} {
			c.rectangle(image.Rect(end, e.at.Y-4, end+2, e.at.Y+2), ink, 255)
		}
	case line:
		c.lines(segment(point{float64(x + 2), y}, point{float64(sample.Max.X - 2), y}), 4, e.colours[0])
	default:
		drawShape(c, e.shape, point{float64(x + sampleSize/2), y}, 7, e.colours[0])
	}
	x = sample.Max.X + gap
	if e.isRamp() {
		write(e.high, quietInk)
	} else {
		write(e.name, ink)
	}
}
