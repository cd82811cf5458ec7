// Package png reads and writes PNG row by row, which image/png cannot.
package png

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image/color"
	"io"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/zlib"
)

const (
	name      = "PNG"
	signature = "\x89PNG\r\n\x1a\n"
)

// Format reads every depth and colour type, and writes grey, palette and RGBA.
var Format = &raster.Format{
	Name: "png", Extensions: []string{".png"}, Sniff: sniff, Open: open,
	Types: []raster.Type{raster.Uint8, raster.Uint16}, Create: create,
}

// sniff takes a file whose line ends were converted too, to say what is wrong.
func sniff(head []byte) bool { return bytes.HasPrefix(head, []byte(signature[:4])) }

// The colour types.
const (
	grey      = 0
	rgb       = 2
	indexed   = 3
	greyAlpha = 4
	rgbAlpha  = 6
)

var colourTypes = map[byte]struct {
	model    pixel.Model
	channels int
	depths   []int
}{
	grey:      {pixel.Grey, 1, []int{1, 2, 4, 8, 16}},
	rgb:       {pixel.RGB, 3, []int{8, 16}},
	indexed:   {pixel.Indexed, 1, []int{1, 2, 4, 8}},
	greyAlpha: {pixel.Grey, 2, []int{8, 16}},
	rgbAlpha:  {pixel.RGB, 4, []int{8, 16}},
}

// picture is what the chunks before the first IDAT say.
type picture struct {
	layout        pixel.Layout
	width, height int
	interlaced    bool
}

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	if err := pixel.CheckChoice("page", o.Page, 1); err != nil {
		return nil, err
	}
	var head [len(signature)]byte
	if _, err := io.ReadFull(src.Stream, head[:]); err != nil {
		return nil, pixel.Cut(err, name, "the signature")
	}
	if string(head[:]) != signature {
		return nil, raster.Broken(name, "the signature is %q, not %q", head, signature)
	}
	r := &reader{chunks: chunks{in: src.Stream}, workers: o.Workers}
	if err := r.picture.read(&r.chunks, o); err != nil {
		return nil, err
	}
	stored := float64(r.layout.RowBytes(r.width)) * float64(r.height)
	if src.Size >= 0 && stored > zlib.MaxRatio*float64(src.Size) {
		return nil, raster.Broken(name, "cut short: %d bytes cannot hold %d×%d cells", src.Size, r.width, r.height)
	}
	var err error
	if r.decoder, r.header, err = pixel.NewDecoder(r.layout, r.width, r.height, o); err != nil {
		return nil, err
	}
	need, what := float64(r.layout.RowBytes(r.width))*(batches+1), "decoding rows"
	if r.interlaced {
		need, what = need+float64(r.width)*float64(r.height)*float64(r.header.CellBytes()), "an interlaced PNG"
	}
	return r, o.Reserve(need, fmt.Sprintf("%s of %d×%d cells", what, r.width, r.height))
}

func (p *picture) read(c *chunks, o raster.Options) error {
	for {
		err := c.next()
		switch {
		case err != nil:
		case c.kind == "CgBI":
			err = raster.Unsupported(name, "Apple's CgBI variant")
		case (c.kind == "IHDR") != (p.width == 0):
			err = raster.Broken(name, "IHDR must be the first chunk, and come once")
		case c.kind == "IHDR":
			err = p.readSize(c)
		case c.kind == "PLTE" && p.layout.Model == pixel.Indexed:
			err = p.readPalette(c)
		case c.kind == "tRNS" && !p.layout.Alpha:
			err = p.readTransparency(c)
		case c.kind == "acTL":
			o.Warn("the PNG is animated; reading its still picture")
		case c.kind == "IDAT":
			if p.layout.Model == pixel.Indexed && p.layout.Palette == nil {
				return raster.Broken(name, "the palette is missing")
			}
			return nil
		case c.kind == "IEND":
			err = raster.Broken(name, "there is no IDAT chunk")
		case c.kind != "PLTE" && c.kind[0] < 'a':
			if err = c.close(); err == nil {
				err = raster.Unsupported(name, "the critical chunk %s", c.kind)
			}
		}
		if err != nil {
			return err
		}
	}
}

func (p *picture) readSize(c *chunks) error {
	body, err := c.body(13, 13)
	if err != nil {
		return err
	}
	width, height := int64(binary.BigEndian.Uint32(body)), int64(binary.BigEndian.Uint32(body[4:]))
	if err := pixel.CheckSize(name, width, height); err != nil {
		return err
	}
	depth, t := int(body[8]), colourTypes[body[9]]
	if !slices.Contains(t.depths, depth) {
		return raster.Broken(name, "there is no colour type %d of %d bits", body[9], depth)
	}
	if body[10] != 0 || body[11] != 0 || body[12] > 1 {
		return raster.Broken(name, "the methods of compression, filtering and interlacing cannot be %d", body[10:])
	}
	p.width, p.height, p.interlaced = int(width), int(height), body[12] == 1
	p.layout = pixel.Layout{Model: t.model, Bits: depth, BigEndian: true, Channels: t.channels, Alpha: t.channels%2 == 0}
	return nil
}

func (p *picture) readPalette(c *chunks) error {
	body, err := c.body(3, 3*256)
	if err != nil {
		return err
	}
	if len(body)%3 != 0 || p.layout.Palette != nil {
		return raster.Broken(name, "there must be one palette, of whole colours")
	}
	for entry := range slices.Chunk(body, 3) {
		p.layout.Palette = append(p.layout.Palette, color.NRGBA{entry[0], entry[1], entry[2], 255})
	}
	return nil
}

func (p *picture) readTransparency(c *chunks) error {
	l := &p.layout
	if l.Model == pixel.Indexed {
		if l.Palette == nil {
			return raster.Broken(name, "tRNS comes before the palette")
		}
		body, err := c.body(0, 256)
		for i := range min(len(body), len(l.Palette)) {
			l.Palette[i].A = body[i]
		}
		return err
	}
	body, err := c.body(2*l.Channels, 2*l.Channels)
	l.Missing = nil
	for sample := range slices.Chunk(body, 2) {
		if l.Bits == 16 {
			l.Missing = append(l.Missing, raster.SampleOf(binary.BigEndian.Uint16(sample)))
		} else {
			l.Missing = append(l.Missing, raster.SampleOf(sample[1]&(1<<l.Bits-1)))
		}
	}
	return err
}

// HasAlphaChannel reports whether src is a PNG with an alpha channel. It only peeks.
func HasAlphaChannel(src *raster.Source) bool {
	const colourTypeAt = 25
	head, err := src.Stream.Peek(colourTypeAt + 1)
	return err == nil && string(head[:len(signature)]) == signature && (head[colourTypeAt] == greyAlpha || head[colourTypeAt] == rgbAlpha)
}
