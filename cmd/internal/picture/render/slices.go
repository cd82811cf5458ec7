package render

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"strconv"

	"github.com/gridflood/gridflood/grid"
)

// The most slices of a volume that a still, a reduced text and a film show.
const (
	stillSlices = 64
	textSlices  = 12
	filmSlices  = 256
)

// A sheet is enlarged further than a map, and a frame of a film less.
var sheetBudget, sliceBudget = budget{1600, 1600}, budget{640, 1100}

// A sheet lays some slices of a volume side by side, in rows.
type sheet struct {
	slices []int
	across int
	// tile is the size of a slice. gap is left above each, and between two.
	tile, gap image.Point
}

// evenly returns at most so many slices, at equal distances about the middle.
func evenly(depth, most int) (slices []int) {
	step := ceilDiv(depth, most)
	for z := (depth - 1) % step / 2; z < depth; z += step {
		slices = append(slices, z)
	}
	return slices
}

func (s *Scene) newSheet(most int) *sheet {
	return &sheet{slices: evenly(s.Depth, most), tile: image.Pt(s.Width, s.Height/s.Depth)}
}

// fillRows puts at most so many slices in a row, and leaves few places empty.
func (t *sheet) fillRows(most int) {
	t.across = ceilDiv(len(t.slices), ceilDiv(len(t.slices), most))
}

func (t *sheet) size() image.Point {
	return image.Pt(t.across*(t.tile.X+t.gap.X)-t.gap.X, ceilDiv(len(t.slices), t.across)*(t.tile.Y+t.gap.Y))
}

// corner returns the top left cell of the i-th tile.
func (t *sheet) corner(i int) image.Point {
	return image.Pt(i%t.across*(t.tile.X+t.gap.X), i/t.across*(t.tile.Y+t.gap.Y)+t.gap.Y)
}

// source returns the cell of the volume that a cell of the sheet shows. A gap gets
// the nearest, so that it adds nothing to the legend.
func (t *sheet) source(x, y int) (fromX, fromY int, isGap bool) {
	i := y/(t.tile.Y+t.gap.Y)*t.across + x/(t.tile.X+t.gap.X)
	x, y = x%(t.tile.X+t.gap.X), y%(t.tile.Y+t.gap.Y)-t.gap.Y
	z := t.slices[min(i, len(t.slices)-1)]
	return min(x, t.tile.X-1), z*t.tile.Y + max(y, 0), x >= t.tile.X || y < 0 || i >= len(t.slices)
}

// on returns the flat scene of a sheet. It has no routes and no hazard, as a volume has none.
func (s *Scene) on(t *sheet) *Scene {
	size := t.size()
	flat := &Scene{Width: size.X, Height: size.Y, Title: s.Title, Caption: s.Caption, Base: s.Base, Ruler: s.Ruler, Workers: s.Workers}
	if s.Base.Colour != nil {
		flat.Base.Colour = func(x, y int) color.NRGBA {
			x, y, _ = t.source(x, y)
			return s.Base.Colour(x, y)
		}
	}
	if s.Base.Text != nil {
		flat.Base.Text = func(x, y int) string {
			if x, y, isGap := t.source(x, y); !isGap {
				return s.Base.Text(x, y)
			}
			return ""
		}
	}
	if s.field != nil {
		flat.field = &fieldLayer{s.field.kind, s.field.name, func(x, y int) float64 {
			x, y, _ = t.source(x, y)
			return s.field.values(x, y)
		}}
	}
	if s.regions != nil {
		flat.regions = new(*s.regions)
		flat.regions.labels = grid.New[uint32](size.X, size.Y)
		for i, z := range t.slices {
			for y, at := 0, t.corner(i); y < t.tile.Y; y++ {
				copy(flat.regions.labels.Row(at.Y + y)[at.X:], s.regions.labels.Row(z*t.tile.Y+y))
			}
		}
	}
	for _, set := range s.sets {
		flat.AddCells(set.role, set.name, t.cellsOf(set)).Symbol = set.Symbol
	}
	return flat
}

func (t *sheet) cellsOf(set *Set) *grid.Mask {
	size := t.size()
	cells := grid.NewMask(size.X, size.Y)
	for y := 0; y < size.Y && set.mask != nil; y++ {
		for x := range size.X {
			if fromX, fromY, isGap := t.source(x, y); (!isGap || set.role == Wall) && set.mask.At(fromX, fromY) {
				cells.Set(x, y, true)
			}
		}
	}
	return cells
}

// describe says which slices are shown, after a caption.
func (t *sheet) describe(caption string, depth int) string {
	if caption != "" {
		caption += "  ·  "
	}
	if len(t.slices) == depth {
		return caption + fmt.Sprintf("z = 0 to %d", depth-1)
	}
	return caption + fmt.Sprintf("%d of %d slices, z = %d to %d", len(t.slices), depth, t.slices[0], t.slices[len(t.slices)-1])
}

// stillPage is the page of a PNG or an SVG. That of a volume is a sheet, a little
// wider than high, with room for a number above each slice.
func (s *Scene) stillPage() (*page, error) {
	if err := s.validate(); err != nil || s.Depth == 0 {
		return newPage(s, stillBudget, s.stillField())
	}
	const aspect, gapPixels = 1.3, 22
	t := s.newSheet(stillSlices)
	t.fillRows(max(1, int(math.Round(math.Sqrt(aspect*float64(len(t.slices))*float64(t.tile.Y)/float64(t.tile.X))))))
	for range 3 { // The gaps change the scale, which in turn says how many cells they need.
		step, block := sheetBudget.scale(max(t.size().X, t.size().Y))
		t.gap.Y = ceilDiv(gapPixels*step, block)
		t.gap.X = ceilDiv(t.gap.Y, 2)
	}
	flat := s.on(t)
	flat.Caption = t.describe(s.Caption, s.Depth)
	p, err := newPage(flat, sheetBudget, flat.stillField())
	if err == nil {
		p.sheet = t
	}
	return p, err
}

// drawTiles paints the gaps of a sheet, and frames and numbers its slices.
func (p *page) drawTiles(c canvas) {
	t := p.sheet
	if t == nil {
		return
	}
	pixel := func(cell image.Point) image.Point {
		return p.area.Min.Add(image.Pt(ceilDiv(cell.X, p.step)*p.block.X, ceilDiv(cell.Y, p.step)*p.block.Y))
	}
	tile := func(i int) image.Rectangle {
		return image.Rectangle{pixel(t.corner(i)), pixel(t.corner(i).Add(t.tile))}
	}
	for i := range ceilDiv(len(t.slices), t.across) * t.across {
		own := tile(i)
		top, right := pixel(t.corner(i).Sub(t.gap)).Y, min(pixel(t.corner(i).Add(t.tile).Add(t.gap)).X, p.area.Max.X)
		c.rectangle(image.Rect(own.Min.X, top, right, own.Min.Y), paper, 255)
		if i >= len(t.slices) {
			own.Max.X = own.Min.X
		}
		c.rectangle(image.Rect(own.Max.X, own.Min.Y, right, own.Max.Y), paper, 255)
	}
	for i, z := range t.slices {
		own := tile(i)
		for _, edge := range [...]image.Rectangle{
			image.Rect(own.Min.X-1, own.Min.Y-1, own.Max.X+1, own.Min.Y), image.Rect(own.Min.X-1, own.Max.Y, own.Max.X+1, own.Max.Y+1),
			image.Rect(own.Min.X-1, own.Min.Y, own.Min.X, own.Max.Y), image.Rect(own.Max.X, own.Min.Y, own.Max.X+1, own.Max.Y),
		} {
			c.rectangle(edge, rule, 255)
		}
		if style, text := (textStyle{size: 12}), "z "+strconv.Itoa(z); p.fonts.width(text, style) <= own.Dx() {
			c.text(point{float64(own.Min.X), float64(own.Min.Y) - 8}, text, style, quietInk)
		}
	}
}

// textSheet shows all slices if they fit in so many cells to a line, on about two screens.
func (s *Scene) textSheet(cells int) (*Scene, *sheet) {
	const mostLines = 120
	t := s.newSheet(s.Depth)
	t.gap, t.across = image.Pt(1, 1), min(max(1, (cells+1)/(s.Width+1)), s.Depth)
	if size := t.size(); size.X > cells || size.Y > mostLines {
		t.slices = evenly(s.Depth, textSlices)
		t.fillRows(max(t.across, 4))
		gap := ceilDiv(2*t.size().X, cells)
		t.gap = image.Pt(gap, gap)
	}
	flat := s.on(t)
	flat.Caption = t.describe(s.Caption, s.Depth) + fmt.Sprintf(", %d to a row", t.across)
	return flat, t
}

// clearGaps makes blank the blocks between the slices of a sheet, which may be nil.
func (v *view) clearGaps(t *sheet) {
	for at := 0; t != nil && at < len(v.bare); at++ {
		if _, _, isGap := t.source(at%v.columns*v.step, at/v.columns*v.step); isGap {
			v.bare[at], v.flags[at], v.cover[at], v.set[at] = paper, hasNoData, 0, 0
		}
	}
}

// writeSlices is the film of a volume. Its legend and its ramp are those of the still.
func (s *Scene) writeSlices(w io.Writer) error {
	still, err := s.stillPage()
	if err != nil {
		return err
	}
	slices, legend := evenly(s.Depth, filmSlices), still.legend()
	draw := func(b *bitmap, frame int) (*bitmap, error) {
		one := s.on(&sheet{slices: slices[frame:][:1], across: 1, tile: still.sheet.tile})
		p, err := newPage(one, sliceBudget, one.stillField())
		if err != nil {
			return nil, err
		}
		p.rampLow, p.rampHigh = still.rampLow, still.rampHigh
		p.arrange(legend[:len(legend):len(legend)])
		if p.size.Y += clockHeight; b == nil {
			b = newBitmap(p.size, p.fonts)
		}
		p.draw(b)
		p.drawClock(b, "z "+strconv.Itoa(slices[frame]), fraction(float64(slices[frame]), float64(s.Depth-1)))
		return b, nil
	}
	var now, before *bitmap
	counts := map[rgb]int{}
	for _, frame := range evenly(len(slices), 8) {
		if now, err = draw(now, frame); err != nil {
			return err
		}
		countColours(now, counts)
	}
	for _, c := range still.colours() {
		counts[c] += 16 // Any slice may have a colour of its own.
	}
	q, delay := newQuantiser(counts), min(max(filmLength/len(slices), 5), 50)
	for frame := range slices {
		if now, err = draw(now, frame); err != nil {
			return err
		}
		if err := writeFrame(w, q.changes(now, before), now.Rect.Max, delay, frame == 0); err != nil {
			return err
		}
		now, before = before, now
	}
	_, err = io.WriteString(w, gifTrailer)
	return err
}
