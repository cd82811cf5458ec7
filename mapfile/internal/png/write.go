package png

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/mapfile/internal/kernel"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/zlib"
)

// pieceBytes of filtered rows are compressed on their own, into one IDAT chunk.
// They are many times Deflate's window, so that little is lost at the seams.
const pieceBytes = 512 << 10

// workerBytes holds a compressor, and two pieces before and after.
const workerBytes = 1<<20 + 4*pieceBytes

type writer struct {
	out        io.Writer
	colourType byte
	greatest   int // the last index of the palette
	y          int
	row, above []byte
	filtered   []byte // not yet compressed
	sum        uint32
	workers    []zlib.Writer
	pieces     [][]byte
	chunk      []byte
}

func create(dst io.WriteSeeker, h *raster.Header, o raster.Options) (raster.Writer, error) {
	if err := pixel.CheckPicture(name, h, o); err != nil {
		return nil, err
	}
	workers := min(parallel.Workers(o.Workers), 16)
	if o.MaxMemory > 0 {
		workers = int(min(int64(workers), 1+o.MaxMemory/4/workerBytes))
	}
	w := &writer{out: dst, sum: 1, greatest: 0xffff, workers: make([]zlib.Writer, workers)}
	w.pieces = make([][]byte, 2*len(w.workers))
	depth := 8 * h.Type.Size()
	var palette, transparency []byte
	switch {
	case h.Coloured:
		w.colourType, depth = rgbAlpha, 8
	case h.Kind == raster.Palette && depth == 8:
		w.colourType, w.greatest = indexed, min(len(h.Palette), 256)-1
		palette, transparency = paletteChunks(h)
	case h.HasNoData && depth == 8:
		transparency = []byte{0, raster.ValueOf[uint8](h.NoData)}
	case h.HasNoData:
		transparency = binary.BigEndian.AppendUint16(nil, raster.ValueOf[uint16](h.NoData))
	}
	rowBytes := h.Width * colourTypes[w.colourType].channels * depth / 8
	if err := o.Reserve(3*float64(rowBytes), fmt.Sprintf("writing a row of %d cells", h.Width)); err != nil {
		return nil, err
	}
	w.row, w.above = make([]byte, rowBytes), make([]byte, rowBytes)

	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(h.Width)), uint32(h.Height))
	head := appendChunk([]byte(signature), "IHDR", append(size, byte(depth), w.colourType, 0, 0, 0))
	if palette != nil {
		head = appendChunk(head, "PLTE", palette)
	}
	if transparency != nil {
		head = appendChunk(head, "tRNS", transparency)
	}
	_, err := dst.Write(appendChunk(head, "IDAT", []byte(zlib.Header)))
	return w, err
}

func paletteChunks(h *raster.Header) (palette, transparency []byte) {
	for i, c := range h.Palette[:min(len(h.Palette), 256)] {
		if h.HasNoData && i == int(raster.ValueOf[uint8](h.NoData)) {
			c.A = 0
		}
		palette, transparency = append(palette, c.R, c.G, c.B), append(transparency, c.A)
	}
	if slices.Min(transparency) == 255 {
		return palette, nil
	}
	return palette, transparency
}

// WriteRows stores a row as its difference from the row above, which is mostly
// zeros on a map. Differences of indices mean nothing, so those stay as they are.
func (w *writer) WriteRows(src raster.Band) error {
	for y := range src.Rows {
		row := src.Slice(y, y+1)
		if x := pixel.FirstAbove(row, w.greatest); x >= 0 {
			return fmt.Errorf("cell %d,%d holds %d, which is not in the palette; .tif and .npy can hold it", x, w.y, pixel.Number(&row, x))
		}
		if w.colourType == indexed {
			w.filtered = append(append(w.filtered, filterNone), row.Bytes...)
		} else {
			if w.colourType == rgbAlpha {
				pixel.PutRGBA(w.row, row.Colours)
			} else {
				pixel.Reorder(w.row, row.Bytes, row.Type.Size(), true)
			}
			w.filtered = append(append(w.filtered, filterUp), w.row...)
			subtract(w.filtered[len(w.filtered)-len(w.row):], w.above)
			w.row, w.above = w.above, w.row
		}
		w.y++
		rest := w.filtered
		for batch := len(w.pieces) * pieceBytes; len(rest) >= batch; rest = rest[batch:] {
			if err := w.compress(rest[:batch]); err != nil {
				return err
			}
		}
		if len(rest) < len(w.filtered) {
			w.filtered = append(w.filtered[:0], rest...)
		}
	}
	return nil
}

// compress writes filtered bytes, which fill no more than w.pieces.
func (w *writer) compress(data []byte) error {
	pieces := w.pieces[:(len(data)+pieceBytes-1)/pieceBytes]
	parallel.For(len(w.workers), len(pieces), func(worker, i int) {
		pieces[i] = w.workers[worker].AppendPiece(pieces[i][:0], data[i*pieceBytes:min((i+1)*pieceBytes, len(data))])
	})
	w.sum = kernel.Adler32(w.sum, data)
	for _, piece := range pieces {
		w.chunk = appendChunk(w.chunk[:0], "IDAT", piece)
		if _, err := w.out.Write(w.chunk); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) Close() error {
	if err := w.compress(w.filtered); err != nil {
		return err
	}
	_, err := w.out.Write(appendChunk(appendChunk(nil, "IDAT", zlib.AppendEnd(nil, w.sum)), "IEND", nil))
	return err
}
