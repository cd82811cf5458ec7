package render

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"io"
	"iter"
	"slices"
	"strings"
)

// Past these counts, blocks and routes are embedded as an image, which bounds
// the size of an SVG by that of a PNG.
const (
	maxVectorRuns    = 20000
	maxVectorCorners = 20000
)

// WriteSVG draws the scene as an SVG image, laid out as the PNG is.
func (s *Scene) WriteSVG(w io.Writer) error {
	p, err := s.stillPage()
	if err != nil {
		return err
	}
	d := &drawing{Writer: bufio.NewWriter(w), size: p.size}
	fmt.Fprintf(d, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`+
		` font-family="Go,Helvetica,Arial,'Liberation Sans',sans-serif">`+"\n", p.size.X, p.size.Y)
	if s.Title != "" {
		fmt.Fprintf(d, "<title>%s</title>\n", escaped(s.Title))
	}
	p.draw(d)
	d.WriteString("</svg>\n")
	if d.err != nil {
		return d.err
	}
	return d.Flush()
}

func escaped(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(clean(text))
}

// A drawing is a canvas of SVG elements.
type drawing struct {
	*bufio.Writer
	size image.Point
	err  error
}

func (d *drawing) rectangle(area image.Rectangle, c rgb, opacity uint8) {
	fmt.Fprintf(d, `<rect x="%d" y="%d" width="%d" height="%d" fill="#%06x"`, area.Min.X, area.Min.Y, area.Dx(), area.Dy(), c)
	if opacity != 255 {
		fmt.Fprintf(d, ` opacity="%.2f"`, float64(opacity)/255)
	}
	d.WriteString("/>\n")
}

// blocks writes one path for each colour, made of its runs along the rows.
func (d *drawing) blocks(area image.Rectangle, columns int, colours []rgb) {
	if len(colours) == 0 {
		return
	}
	rows := len(colours) / columns
	paths := map[rgb][]byte{}
	var order []rgb
	for start, runs := 0, 0; start < len(colours); runs++ {
		if runs == maxVectorRuns {
			b := newBitmap(image.Pt(columns, rows), nil)
			b.blocks(b.Rect, columns, colours)
			d.embed(area, b)
			return
		}
		c, end := colours[start], start+1
		for end%columns != 0 && colours[end] == c {
			end++
		}
		if paths[c] == nil {
			order = append(order, c)
		}
		paths[c] = fmt.Appendf(paths[c], "M%d %dh%dv1h-%[3]dz", start%columns, start/columns, end-start)
		start = end
	}
	fmt.Fprintf(d, `<g transform="translate(%d %d) scale(%d %d)" shape-rendering="crispEdges">`+"\n",
		area.Min.X, area.Min.Y, area.Dx()/columns, area.Dy()/rows)
	for _, c := range order {
		fmt.Fprintf(d, `<path fill="#%06x" d="%s"/>`+"\n", c, paths[c])
	}
	d.WriteString("</g>\n")
}

func (d *drawing) embed(area image.Rectangle, b *bitmap) {
	var encoded bytes.Buffer
	if err := encodePNG(&encoded, b.RGBA); err != nil {
		d.err = err
	}
	fmt.Fprintf(d, `<image x="%d" y="%d" width="%d" height="%d" preserveAspectRatio="none" image-rendering="optimizeSpeed"`+
		` style="image-rendering:pixelated" xlink:href="data:image/png;base64,%s"/>`+"\n",
		area.Min.X, area.Min.Y, area.Dx(), area.Dy(), base64.StdEncoding.EncodeToString(encoded.Bytes()))
}

func (d *drawing) lines(lines iter.Seq2[point, point], width float64, c rgb) {
	var ends []point
	for from, to := range lines {
		if ends = append(ends, from, to); len(ends) > maxVectorCorners {
			d.embedLines(lines, width, c)
			return
		}
	}
	switch {
	case len(ends) == 0:
	case len(ends) == 2 && ends[0] == ends[1]:
		fmt.Fprintf(d, `<circle cx="%.1f" cy="%.1f" r="%.1f" fill="#%06x"/>`+"\n", ends[0].x, ends[0].y, width/2, c)
	default:
		fmt.Fprintf(d, `<path fill="none" stroke="#%06x" stroke-width="%.3g" stroke-linecap="round" d="`, c, width)
		for line := range slices.Chunk(ends, 2) {
			d.points(line)
		}
		d.WriteString("\"/>\n")
	}
}

// embedLines draws white on black, and takes the brightness for opacity.
func (d *drawing) embedLines(lines iter.Seq2[point, point], width float64, c rgb) {
	b := newBitmap(d.size, nil)
	b.lines(lines, width, white)
	for at := 0; at < len(b.Pix); at += 4 {
		opacity := b.Pix[at]
		scaled := rgb(0).mix(c, opacity).nrgba()
		copy(b.Pix[at:], []uint8{scaled.R, scaled.G, scaled.B, opacity})
	}
	d.embed(b.Rect, b)
}

func (d *drawing) points(points []point) {
	command := 'M'
	for _, p := range points {
		fmt.Fprintf(d, "%c%.5g %.5g", command, p.x, p.y)
		command = 'L'
	}
}

func (d *drawing) polygon(corners []point, c rgb) {
	fmt.Fprintf(d, `<path fill="#%06x" d="`, c)
	d.points(corners)
	d.WriteString("z\"/>\n")
}

func (d *drawing) text(at point, text string, style textStyle, c rgb) {
	fmt.Fprintf(d, `<text x="%.5g" y="%.5g" font-size="%d" fill="#%06x"`, at.x, at.y+style.drop(), style.size, c)
	if style.bold {
		d.WriteString(` font-weight="bold"`)
	}
	if style.centred {
		d.WriteString(` text-anchor="middle"`)
	}
	fmt.Fprintf(d, ">%s</text>\n", escaped(text))
}
