package tiff

import (
	"fmt"
	"image"
	"io"
	"sync"

	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const (
	// cacheBytes is how large a cache may be in any case.
	cacheBytes = 16 << 20
	// workerBytes is enough work to be worth waking a worker for.
	workerBytes = 512 << 10
	// cursorBytes is about what a cursor takes, besides its rows.
	cursorBytes = 320 << 10
)

// reader decodes blocks in parallel, straight into the caller's band. If a band
// ends within a row of blocks, the row is decoded into a cache. If that would be
// large, as for one huge strip, each block's cursor is paused instead.
type reader struct {
	*page
	data    io.ReaderAt
	options raster.Options
	header  *raster.Header
	decoder pixel.Decoder // never used, only copied
	window  float64       // the bytes that a decompressor keeps of its output

	left    image.Rectangle // the cells still to be decoded
	cursors []*cursor       // by worker
	paused  []*cursor       // by column of blocks

	batch         int // the rows to decode at a time, or 0 to pause cursors
	cache, cached raster.Band
}

func newReader(data io.ReaderAt, p *page, decoder pixel.Decoder, h *raster.Header, o raster.Options) (*reader, error) {
	r := &reader{page: p, data: data, options: o, header: h, decoder: decoder, window: p.zstdWindow(data)}
	r.Crop(image.Rect(0, 0, p.width, p.height))
	need := float64(r.batch) * float64(p.width) * float64(h.CellBytes())
	if r.batch == 0 {
		need = float64(p.across) * r.cursorBytes()
	}
	if need > cacheBytes {
		h.Cache = int64(min(need, 1<<62))
	}
	return r, o.Reserve(need+r.cursorBytes(), fmt.Sprintf("a row of %ss of %d×%d cells", p.blockName(), p.blockWidth, p.blockHeight))
}

func (r *reader) Header() *raster.Header { return r.header }

func (r *reader) cursorBytes() float64 {
	perRow := 3.0
	if _, fixedRatio := maxRatios[r.compression]; !fixedRatio {
		perRow += 2 * 8 * 4 // CCITT keeps the changes of colour in two rows
	}
	if r.compression == jpegCoded {
		perRow += 2 * 32 // two rows of the tallest units
	}
	return float64(len(r.planes)) * (cursorBytes + r.window + perRow*float64(r.rowBytes))
}

// columns returns the first column of blocks under the window, and their number.
func (r *reader) columns() (first, count int) {
	first = r.left.Min.X / r.blockWidth
	return first, ceilDiv(r.left.Max.X, r.blockWidth) - first
}

// Crop also plans the use of memory, which depends on the window's width.
func (r *reader) Crop(window image.Rectangle) {
	r.left = window
	workers := parallel.Workers(r.options.Workers)
	budget := float64(cacheBytes)
	if r.options.MaxMemory > 0 {
		budget = min(budget, float64(r.options.MaxMemory)/8)
		workers = max(1, int(min(float64(workers), float64(r.options.MaxMemory)/4/r.cursorBytes())))
	}
	r.cursors = make([]*cursor, workers)
	_, columns := r.columns()
	blockRow := float64(window.Dx()) * float64(min(r.blockHeight, r.height)) * float64(r.header.CellBytes())
	if r.batch = 0; blockRow <= max(budget, 2*float64(columns)*(r.cursorBytes()-r.window)) {
		wanted := max(float64(workers)*workerBytes/blockRow, float64(ceilDiv(2*workers, columns)))
		r.batch = int(min(max(1, float64(int(min(wanted, budget/blockRow))))*float64(r.blockHeight), float64(r.height)))
	}
}

func (r *reader) ReadRows(dst raster.Band) error {
	for dst.Rows > 0 {
		top, rows := r.left.Min.Y, dst.Rows
		var err error
		switch whole := rows - (top+rows)%r.blockHeight; {
		case r.cached.Rows > 0:
			rows = min(rows, r.cached.Rows)
			part := r.cached.Slice(0, rows)
			copy(dst.Bytes, part.Bytes)
			copy(dst.Colours, part.Colours)
			r.cached = r.cached.Slice(rows, r.cached.Rows)
		case r.batch == 0 || rows == r.left.Dy():
			err = r.decode(dst)
		case whole >= r.batch:
			rows = whole
			err = r.decode(dst.Slice(0, rows))
		default:
			rows = 0
			err = r.fillCache()
		}
		if err != nil {
			return err
		}
		dst = dst.Slice(rows, dst.Rows)
	}
	return nil
}

func (r *reader) fillCache() error {
	if r.cache.Rows == 0 {
		h := *r.header
		h.Width = r.left.Dx()
		r.cache = raster.NewBand(&h, min(r.batch, r.left.Dy()))
	}
	r.cached = r.cache.Slice(0, min(r.batch-r.left.Min.Y%r.blockHeight, r.left.Dy()))
	return r.decode(r.cached)
}

// decode fills dst with the next rows. Of several faults it reports the first.
func (r *reader) decode(dst raster.Band) error {
	area := r.left
	area.Max.Y = area.Min.Y + dst.Rows
	firstColumn, columns := r.columns()
	firstRow := area.Min.Y / r.blockHeight
	tasks := columns * (ceilDiv(area.Max.Y, r.blockHeight) - firstRow)
	resumed := r.paused
	if r.paused = nil; r.batch == 0 {
		r.paused = make([]*cursor, columns)
	}
	var fault struct {
		sync.Mutex
		task int
		err  error
	}
	fault.task = tasks
	workers := min(len(r.cursors), 1+len(dst.Bytes)/(workerBytes/16))
	parallel.For(workers, tasks, func(worker, task int) {
		fault.Lock()
		pointless := fault.task < task
		fault.Unlock()
		if pointless {
			return
		}
		c := &r.cursors[worker]
		if task < len(resumed) && resumed[task] != nil {
			c = &resumed[task]
		} else if *c == nil {
			*c = newCursor(r)
		}
		err := (*c).decode(&dst, area, firstColumn+task%columns, firstRow+task/columns)
		if err == nil && r.paused != nil && (*c).unfinished() {
			r.paused[task%columns], *c = *c, nil
		}
		fault.Lock()
		defer fault.Unlock()
		if err != nil && task < fault.task {
			fault.task, fault.err = task, err
		}
	})
	r.left.Min.Y = area.Max.Y
	return fault.err
}
