package render

import (
	"image"
	"image/png"
	"io"
	"iter"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

// WritePNG draws the scene as a PNG image.
func (s *Scene) WritePNG(w io.Writer) error {
	p, err := s.stillPage()
	if err != nil {
		return err
	}
	b := newBitmap(p.size, p.fonts)
	p.draw(b)
	return encodePNG(w, b.RGBA)
}

// encodePNG takes the time to compress well only where that time is short.
func encodePNG(w io.Writer, m *image.RGBA) error {
	encoder := png.Encoder{}
	if m.Rect.Dx()*m.Rect.Dy() > 1<<21 {
		encoder.CompressionLevel = png.BestSpeed
	}
	return encoder.Encode(w, m)
}

// A bitmap is a canvas of pixels. A shape's edge is smoothed by covering each
// pixel according to its distance from that edge.
type bitmap struct {
	*image.RGBA
	fonts    *fonts
	coverage []uint8 // of the lines being drawn; all 0 between calls
}

func newBitmap(size image.Point, f *fonts) *bitmap {
	return &bitmap{RGBA: image.NewRGBA(image.Rectangle{Max: size}), fonts: f}
}

func (b *bitmap) pixel(at int) rgb {
	p := b.Pix[4*at : 4*at+3]
	return pack(uint32(p[0]), uint32(p[1]), uint32(p[2]))
}

func (b *bitmap) blend(x, y int, c rgb, opacity uint8) {
	at := y*b.Rect.Max.X + x
	if opacity != 255 {
		c = b.pixel(at).mix(c, opacity)
	}
	p := b.Pix[4*at : 4*at+4]
	p[0], p[1], p[2], p[3] = uint8(c>>16), uint8(c>>8), uint8(c), 255
}

func (b *bitmap) rectangle(area image.Rectangle, c rgb, opacity uint8) {
	area = area.Intersect(b.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			b.blend(x, y, c, opacity)
		}
	}
}

func (b *bitmap) blocks(area image.Rectangle, columns int, colours []rgb) {
	if len(colours) == 0 {
		return
	}
	width, height := area.Dx()/columns, area.Dy()/(len(colours)/columns)
	for y := area.Min.Y; y < area.Max.Y; y, colours = y+height, colours[columns:] {
		for column, c := range colours[:columns] {
			for i := range width {
				b.blend(area.Min.X+column*width+i, y, c, 255)
			}
		}
		row := b.Pix[b.PixOffset(area.Min.X, y):][:4*area.Dx()]
		for i := 1; i < height; i++ {
			copy(b.Pix[b.PixOffset(area.Min.X, y+i):], row)
		}
	}
}

// around returns the pixels within reach of the points' bounding box.
func (b *bitmap) around(reach float64, points ...point) (box image.Rectangle) {
	for _, p := range points {
		box = box.Union(image.Rect(int(p.x-reach-1), int(p.y-reach-1), int(p.x+reach+2), int(p.y+reach+2)))
	}
	return box.Intersect(b.Rect)
}

// covered returns the opacity of a pixel whose centre is that far inside a shape.
func covered(depth float64) uint8 { return uint8(255 * min(max(depth+0.5, 0), 1)) }

func (b *bitmap) lines(lines iter.Seq2[point, point], width float64, c rgb) {
	if b.coverage == nil {
		b.coverage = make([]uint8, len(b.Pix)/4)
	}
	var touched image.Rectangle
	for from, to := range lines {
		// Short pieces keep the boxes of a long diagonal small.
		pieces := math.Floor(math.Hypot(to.x-from.x, to.y-from.y)/16) + 1
		for i := 0.0; i < pieces; i++ {
			touched = touched.Union(b.coverSegment(from.toward(to, i/pieces), from.toward(to, (i+1)/pieces), width/2))
		}
	}
	for y := touched.Min.Y; y < touched.Max.Y; y++ {
		for x := touched.Min.X; x < touched.Max.X; x++ {
			if opacity := &b.coverage[y*b.Rect.Max.X+x]; *opacity != 0 {
				b.blend(x, y, c, *opacity)
				*opacity = 0
			}
		}
	}
}

func (p point) toward(q point, t float64) point { return point{p.x + (q.x-p.x)*t, p.y + (q.y-p.y)*t} }

func (b *bitmap) coverSegment(from, to point, radius float64) image.Rectangle {
	box := b.around(radius, from, to)
	dx, dy := to.x-from.x, to.y-from.y
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			px, py := float64(x)+0.5-from.x, float64(y)+0.5-from.y
			t := min(max(fraction(px*dx+py*dy, dx*dx+dy*dy), 0), 1)
			px, py = px-t*dx, py-t*dy
			opacity := &b.coverage[y*b.Rect.Max.X+x]
			*opacity = max(*opacity, covered(radius-math.Sqrt(px*px+py*py)))
		}
	}
	return box
}

func (b *bitmap) polygon(corners []point, c rgb) {
	box := b.around(0, corners...)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			depth, from := math.Inf(1), corners[len(corners)-1]
			for _, to := range corners {
				dx, dy := to.x-from.x, to.y-from.y
				depth = min(depth, (dx*(float64(y)+0.5-from.y)-dy*(float64(x)+0.5-from.x))/math.Sqrt(dx*dx+dy*dy))
				from = to
			}
			b.blend(x, y, c, covered(depth))
		}
	}
}

func (b *bitmap) text(at point, text string, style textStyle, c rgb) {
	pen := font.Drawer{Dst: b.RGBA, Src: image.NewUniform(c.nrgba()), Face: b.fonts.face(style)}
	pen.Dot = fixed.Point26_6{X: fixed.Int26_6(at.x * 64), Y: fixed.I(int(at.y + style.drop() + 0.5))}
	if style.centred {
		pen.Dot.X -= pen.MeasureString(text) / 2
	}
	pen.DrawString(text)
}
