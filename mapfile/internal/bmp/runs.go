package bmp

import (
	"fmt"
	"io"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// A pair of bytes is a count and a value. After a count of 0 the value is one of
// these, or else a number of literal pixels.
const (
	endOfRow = iota
	endOfPicture
	jump
)

// openRuns decodes the whole picture, since the file starts with the last row.
func openRuns(rows pixel.Rows, in io.Reader, o raster.Options) (raster.Reader, error) {
	width, height := rows.Width, rows.Height
	if err := o.Reserve(float64(width)*float64(height), fmt.Sprintf("a compressed BMP of %d×%d cells", width, height)); err != nil {
		return nil, err
	}
	indices := mem.Make[byte](width * height)
	if err := decodeRuns(indices, width, height, rows.Layout.Bits, in); err != nil {
		return nil, pixel.Cut(err, name, "its runs")
	}
	rows.Layout.Bits = 8
	return pixel.Decoded{Format: name, Layout: rows.Layout, Width: width, Height: height, Row: func(y int) ([]byte, error) {
		if rows.BottomUp {
			y = height - 1 - y
		}
		return indices[y*width:], nil
	}}.Open(o)
}

// decodeRuns leaves the pixels that the file jumps over as they are.
func decodeRuns(indices []byte, width, height, bits int, in io.Reader) error {
	var buffer [2 + 256]byte
	pair, x, y := buffer[:2], 0, 0
	for {
		if _, err := io.ReadFull(in, pair); err != nil {
			return err
		}
		count, values := int(pair[0]), pair[1:]
		switch command := int(pair[1]); {
		case count > 0:
		case command == endOfPicture:
			return nil
		case command == endOfRow:
			x, y = 0, y+1
		case command == jump:
			if _, err := io.ReadFull(in, pair); err != nil {
				return err
			}
			x, y = x+int(pair[0]), y+int(pair[1])
		default:
			count, values = command, buffer[2:][:(command*bits+15)/16*2]
			if _, err := io.ReadFull(in, values); err != nil {
				return err
			}
		}
		if count == 0 {
			continue
		}
		// Some writers encode the padding of a row too.
		if y >= height || x+count >= width+32/bits {
			return raster.Broken(name, "a run goes beyond the picture, in stored row %d", y)
		}
		for i := range min(count, width-x) {
			at := i * bits
			indices[y*width+x+i] = values[at/8%len(values)] >> (8 - bits - at%8) & (1<<bits - 1)
		}
		x += count
	}
}
