package tiff

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/mapfile/internal/crs"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/zlib"
)

const (
	// A map wider than widestStrips is tiled, so that a viewer can read a part of it.
	widestStrips = 2048
	tileSide     = 256
	// leastTileSide is the format's, and every side is a multiple of it.
	leastTileSide = 16
	stripBytes    = 256 << 10
	// pendingBytes bounds the rows that wait to be compressed.
	pendingBytes = 64 << 20
)

// writer puts the blocks first and the directories last, when it is known whether
// the offsets need a BigTIFF. Each slice of a volume is a page.
type writer struct {
	page
	dst       io.WriteSeeker
	out       *bufio.Writer
	end       uint64 // the bytes written
	tags      tags   // of every page
	firstTags tags   // of the first alone
	cellBytes int
	pages     int
	row       int // the next of the page

	batch   int    // the rows to compress at a time
	pending []byte // fewer rows than that
	workers []compressor
	blocks  [][]byte
}

type compressor struct {
	zlib.Writer
	tile []byte
}

func create(dst io.WriteSeeker, h *raster.Header, o raster.Options) (raster.Writer, error) {
	if err := pixel.CheckPicture(name, h, o); err != nil {
		return nil, err
	}
	w := &writer{dst: dst, out: bufio.NewWriterSize(dst, 256<<10), end: headerRoom, cellBytes: h.Type.Size()}
	if h.Coloured {
		w.cellBytes = 4
	}
	w.width, w.height, w.rowBytes = h.Width, h.SliceHeight(), h.Width*w.cellBytes
	if err := o.Reserve(2*float64(w.rowBytes), fmt.Sprintf("writing a row of %d cells", h.Width)); err != nil {
		return nil, err
	}
	w.pages, w.tags, w.firstTags = max(h.Depth, 1), sampleTags(h, o), geoTags(h.Geo)
	if h.Depth > 0 {
		w.firstTags = append(w.firstTags, volumeTags(h)...)
	} else {
		w.firstTags = append(w.firstTags, resolutionTags(h.Geo)...)
	}
	if g := h.Geo; g != nil && g.EPSG >= userDefined && crs.WKT(g) == "" {
		o.Warn("the coordinate system, EPSG:%d, is left out, since a GeoTIFF holds only codes below %d", g.EPSG, userDefined)
	} else if g != nil && g.EPSG == 0 && g.WKT != "" && crs.WKT(g) == "" {
		o.Warn("the coordinate system is left out, since its .prj is not WKT; .asc would keep it")
	}

	budget := int64(pendingBytes)
	if o.MaxMemory > 0 {
		budget = min(budget, (o.MaxMemory-o.Held)/4)
	}
	rows := int(budget) / w.rowBytes
	w.blockWidth, w.blockHeight = w.width, min(max(1, stripBytes/w.rowBytes), w.height)
	if w.tiled = w.width > widestStrips && w.height >= tileSide && rows >= leastTileSide; w.tiled {
		w.blockWidth, w.blockHeight = tileSide, min(tileSide, rows/leastTileSide*leastTileSide)
	}
	w.across = ceilDiv(w.width, w.blockWidth)
	// A compressor's tables take about a megabyte.
	w.workers = make([]compressor, min(parallel.Workers(o.Workers), 1+int(budget>>20)))
	w.batch = w.blockHeight * max(1, min(ceilDiv(4*len(w.workers), w.across), rows/w.blockHeight))
	_, err := w.out.Write(make([]byte, headerRoom))
	return w, err
}

func (w *writer) WriteRows(src raster.Band) error {
	for src.Rows > 0 {
		rows := min(src.Rows, w.height-w.row)
		err := w.addToPage(src.Slice(0, rows))
		if w.row = (w.row + rows) % w.height; err == nil && w.row == 0 && len(w.pending) > 0 {
			err, w.pending = w.writeBlocks(w.pending), w.pending[:0]
		}
		if err != nil {
			return err
		}
		src = src.Slice(rows, src.Rows)
	}
	return nil
}

func (w *writer) addToPage(src raster.Band) error {
	batchBytes := w.batch * w.rowBytes
	for src.Rows > 0 {
		rows := min(src.Rows, w.batch-len(w.pending)/w.rowBytes)
		part := src.Slice(0, rows)
		src = src.Slice(rows, src.Rows)
		if rows < w.batch || part.Colours != nil {
			if w.pending == nil {
				w.pending = raster.NewBand(&raster.Header{Width: w.rowBytes}, min(w.batch, w.height)).Bytes[:0]
			}
			at := len(w.pending)
			if w.pending = w.pending[:at+rows*w.rowBytes]; part.Colours != nil {
				pixel.PutRGBA(w.pending[at:], part.Colours)
			} else {
				copy(w.pending[at:], part.Bytes)
			}
			if len(w.pending) < batchBytes {
				continue
			}
			part.Bytes, w.pending = w.pending, w.pending[:0]
		}
		if err := w.writeBlocks(part.Bytes); err != nil {
			return err
		}
	}
	return nil
}

// writeBlocks compresses rows that end with a row of blocks, or with the page.
func (w *writer) writeBlocks(rows []byte) error {
	blockRowBytes := w.blockHeight * w.rowBytes
	count := ceilDiv(len(rows), blockRowBytes) * w.across
	for len(w.blocks) < count {
		w.blocks = append(w.blocks, nil)
	}
	parallel.For(len(w.workers), count, func(worker, i int) {
		c, from := &w.workers[worker], i/w.across*blockRowBytes
		block := rows[from:min(from+blockRowBytes, len(rows))]
		if w.tiled {
			block = w.cutTile(c, block, i%w.across)
		}
		if len(block) > 4*stripBytes { // One long row, whose buffer must not grow by doubling.
			w.blocks[i] = slices.Grow(w.blocks[i][:0], len(block)+len(block)/128)
		}
		w.blocks[i] = c.AppendStream(w.blocks[i][:0], block)
	})
	for _, block := range w.blocks[:count] {
		w.offsets, w.sizes = append(w.offsets, w.end), append(w.sizes, uint64(len(block)))
		w.end += uint64(len(block))
		if _, err := w.out.Write(block); err != nil {
			return err
		}
	}
	return nil
}

// cutTile copies a tile out of rows, with zeros where it overhangs the map.
func (w *writer) cutTile(c *compressor, rows []byte, column int) []byte {
	stride := w.blockWidth * w.cellBytes
	from, to := column*stride, min((column+1)*stride, w.rowBytes)
	if c.tile == nil {
		c.tile = make([]byte, stride*w.blockHeight)
	}
	if to-from < stride || len(rows) < w.blockHeight*w.rowBytes {
		clear(c.tile)
	}
	for y := range len(rows) / w.rowBytes {
		copy(c.tile[y*stride:], rows[y*w.rowBytes:][from:to])
	}
	return c.tile
}

func (w *writer) Close() error {
	header, directory := w.frame()
	if _, err := w.out.Write(directory); err != nil {
		return err
	}
	if err := w.out.Flush(); err != nil {
		return err
	}
	if _, err := w.dst.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := w.dst.Write(header)
	return err
}
