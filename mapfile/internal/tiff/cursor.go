package tiff

import (
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/zlib"
)

// chunkBytes is about how much of a block is decompressed at a time.
const chunkBytes = 64 << 10

// corrupt is the error of a decompressor. The cursor adds the place.
type corrupt = zlib.Corrupt

// cursor decodes the rows of one block after another.
type cursor struct {
	*reader
	decoder pixel.Decoder
	streams []stream // by plane
	block   int      // its number within a plane
	row     int      // the next in the block
	sparse  bool     // no plane of the block is in the file

	stored, joined, spare []uint64
}

func newCursor(r *reader) *cursor {
	return &cursor{reader: r, decoder: r.decoder, streams: make([]stream, len(r.planes)), block: -1}
}

func (c *cursor) unfinished() bool { return c.row < c.rowsIn(c.block/c.across) }

// scratch returns size bytes of buffer, aligned for any sample.
func scratch(buffer *[]uint64, size int) []byte {
	*buffer = mem.Resize(*buffer, (size+7)/8)
	return raster.BytesOf(*buffer)[:size]
}

// decode writes a block's part of area to dst, which covers area.
func (c *cursor) decode(dst *raster.Band, area image.Rectangle, column, blockRow int) error {
	err := c.decodePart(dst, area, column, blockRow)
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[corrupt](err); ok {
		return raster.Broken(name, "%s: %v", c.describe(c.block), cause)
	}
	if errors.Is(err, raster.ErrBroken) || errors.Is(err, raster.ErrUnsupported) {
		return fmt.Errorf("%w, in %s", err, c.describe(c.block))
	}
	return pixel.Cut(err, name, "%s", c.describe(c.block))
}

func (c *cursor) decodePart(dst *raster.Band, area image.Rectangle, column, blockRow int) error {
	if block := blockRow*c.across + column; block != c.block {
		if err := c.start(block); err != nil {
			return err
		}
	}
	// From here on, positions are within the block.
	area = area.Sub(image.Pt(column*c.blockWidth, blockRow*c.blockHeight))
	part := area.Intersect(image.Rect(0, 0, c.blockWidth, c.blockHeight))
	if err := c.skipTo(part.Min.Y); err != nil {
		return err
	}
	inPlace := c.decoder.InPlace() && part.Dx() == c.blockWidth && part.Dx() == dst.Width
	step := max(1, chunkBytes/c.rowBytes)
	if inPlace && c.compression == uncompressed {
		step = part.Dy()
	}
	for c.row < part.Max.Y {
		cell, rows := (c.row-area.Min.Y)*dst.Width+part.Min.X-area.Min.X, min(step, part.Max.Y-c.row)
		var stored []byte
		if inPlace {
			stored = dst.Bytes[cell*dst.Type.Size():][:rows*c.rowBytes]
		} else {
			stored = scratch(&c.stored, rows*c.rowBytes)
		}
		stored, err := c.readPlanes(stored)
		if err != nil {
			return err
		}
		for y := range rows {
			at := cell + y*dst.Width
			if err := c.decoder.DecodeFrom(dst, at, part.Dx(), stored[y*c.rowBytes*len(c.planes):], part.Min.X); err != nil {
				return corrupt(err.Error())
			}
			if c.sparse {
				c.markMissing(dst, at, part.Dx())
			}
		}
		c.row += rows
	}
	if c.batch == 0 && c.unfinished() {
		return nil
	}
	for i := range c.streams {
		if err := c.streams[i].finish(int64(min(float64(c.blockHeight-c.row)*float64(c.rowBytes), 1<<62))); err != nil {
			return err
		}
	}
	return nil
}

func (c *cursor) start(block int) error {
	c.block, c.row, c.sparse = block, 0, true
	for i, plane := range c.planes {
		at := plane*c.across*c.down + block
		c.sparse = c.sparse && c.sizes[at] == 0
		if err := c.streams[i].start(c.reader, int64(c.offsets[at]), int64(c.sizes[at])); err != nil {
			return err
		}
	}
	return nil
}

func (c *cursor) skipTo(row int) error {
	for i := 0; i < len(c.streams) && row > c.row; i++ {
		if _, err := io.CopyN(io.Discard, c.streams[i].rows, int64(row-c.row)*int64(c.rowBytes)); err != nil {
			return err
		}
	}
	c.row = row
	return nil
}

// readPlanes reads as many rows as fit in stored from each plane, and returns
// them with the channels of a pixel side by side.
func (c *cursor) readPlanes(stored []byte) ([]byte, error) {
	joined, size := stored, c.layout.Bits/8
	if len(c.planes) > 1 {
		joined = scratch(&c.joined, len(stored)*len(c.planes))
	}
	for i := range c.streams {
		if _, err := io.ReadFull(c.streams[i].rows, stored); err != nil {
			return nil, err
		}
		for at := 0; at < len(stored) && c.predictor != noPredictor; at += c.rowBytes {
			if row := stored[at : at+c.rowBytes]; c.predictor == differences {
				pixel.Reorder(row, row, size, c.bigEndian)
				accumulate(row, size, c.planeChannels)
			} else {
				joinFloats(row, scratch(&c.spare, len(row)), size, c.planeChannels)
			}
		}
		if len(c.planes) > 1 {
			pixel.Scatter(joined[i*size:], stored, size, len(c.planes))
		}
	}
	return joined, nil
}

// markMissing turns the zeros of a sparse block into no-data, if the file has that.
func (c *cursor) markMissing(dst *raster.Band, cell, n int) {
	if c.header.Coloured && c.layout.Missing != nil {
		clear(dst.Colours[cell:][:n])
	}
	if c.header.HasNoData {
		size := dst.Type.Size()
		cells := dst.Bytes[cell*size:][:n*size]
		copy(cells, raster.BytesOf([]raster.Sample{c.header.NoData})[:size])
		for done := size; done < len(cells); done *= 2 {
			copy(cells[done:], cells[:done])
		}
	}
}
