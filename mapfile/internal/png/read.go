package png

import (
	"errors"
	"io"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/zlib"
)

// Rows are inflated in batches of about batchBytes. One goroutine may run so many
// batches ahead of the one that undoes the filters.
const (
	batchBytes = 32 << 10
	batches    = 4
)

type reader struct {
	picture
	chunks  chunks
	workers int
	header  *raster.Header
	decoder pixel.Decoder

	inflate zlib.Reader
	buffers [batches][]byte
	above   []byte      // the last row, with its filter undone
	y       int         // the next row of the map
	whole   raster.Band // of an interlaced file
}

func (r *reader) Header() *raster.Header { return r.header }

func (r *reader) ReadRows(dst raster.Band) error {
	if dst.Rows == 0 {
		return nil
	}
	err := r.readRows(dst)
	if corrupt, ok := errors.AsType[zlib.Corrupt](err); ok {
		return raster.Broken(name, "%v", corrupt)
	}
	return pixel.Cut(err, name, "its compressed rows")
}

func (r *reader) readRows(dst raster.Band) error {
	top := r.y
	if r.y += dst.Rows; top == 0 {
		r.inflate.Reset(&r.chunks)
	}
	if !r.interlaced {
		err := r.scan(r.width, top, dst.Rows, func(y int, row []byte) error {
			return r.decoder.Decode(&dst, (y-top)*r.width, r.width, row)
		})
		if err != nil || r.y < r.height {
			return err
		}
		return r.finish()
	}
	if dst.Rows == r.height {
		return r.deinterlace(dst)
	}
	if top == 0 {
		r.whole = raster.NewBand(r.header, r.height)
		if err := r.deinterlace(r.whole); err != nil {
			return err
		}
	}
	part := r.whole.Slice(top, r.y)
	copy(dst.Bytes, part.Bytes)
	copy(dst.Colours, part.Colours)
	return nil
}

func (r *reader) finish() error {
	if err := zlib.Drain(&r.inflate, 0); err != nil {
		return err
	}
	return r.chunks.finish()
}

// scan passes the next count rows, of which the first is row top of a picture
// of that width, to use.
func (r *reader) scan(width, top, count int, use func(y int, row []byte) error) error {
	stride := 1 + int(r.layout.RowBytes(width))
	if top == 0 {
		r.above = mem.Make[byte](stride - 1)
	}
	step, y := max(1, batchBytes/stride), top
	return r.inflateBatches(count*stride, step*stride, func(batch []byte) error {
		above := r.above
		for ; len(batch) > 0; batch, y = batch[stride:], y+1 {
			row := batch[1:stride]
			if !unfilter(batch[0], row, above, int(r.layout.RowBytes(1))) {
				return raster.Broken(name, "row %d: there is no filter %d", y, batch[0])
			}
			if err := use(y, row); err != nil {
				return raster.Broken(name, "row %d: %v", y, err)
			}
			above = row
		}
		copy(r.above, above)
		return nil
	})
}

// inflateBatches passes the next total bytes to use, size bytes at a time. If
// there are many batches, it inflates one while use works on another.
func (r *reader) inflateBatches(total, size int, use func([]byte) error) error {
	read := func(slot, at int) ([]byte, error) {
		r.buffers[slot] = mem.Resize(r.buffers[slot], min(size, total-at))
		_, err := io.ReadFull(&r.inflate, r.buffers[slot])
		return r.buffers[slot], err
	}
	if total <= 2*size || parallel.Workers(r.workers) == 1 {
		for at := 0; at < total; at += size {
			batch, err := read(0, at)
			if err == nil {
				err = use(batch)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	// Besides the batches in the channel, one is being filled and one used.
	ready, stop := make(chan []byte, batches-2), make(chan struct{})
	var readErr error
	var reader parallel.Group
	defer reader.Wait()
	defer close(stop)
	reader.Go(func() {
		defer close(ready)
		for at := 0; at < total; at += size {
			var batch []byte
			if batch, readErr = read(at/size%batches, at); readErr != nil {
				return
			}
			select {
			case ready <- batch:
			case <-stop:
				return
			}
		}
	})
	for batch := range ready {
		if err := use(batch); err != nil {
			return err
		}
	}
	return readErr
}

// adam7 gives the first cell and the steps of each pass of an interlaced file.
var adam7 = [...]struct{ x, y, dx, dy int }{
	{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2},
}

func (r *reader) deinterlace(dst raster.Band) error {
	line := raster.NewBand(r.header, 1)
	for _, pass := range adam7 {
		if pass.x >= r.width || pass.y >= r.height {
			continue
		}
		width, height := (r.width-pass.x-1)/pass.dx+1, (r.height-pass.y-1)/pass.dy+1
		err := r.scan(width, 0, height, func(y int, row []byte) error {
			err := r.decoder.Decode(&line, 0, width, row)
			first, size := (pass.y+y*pass.dy)*r.width+pass.x, dst.Type.Size()
			pixel.Scatter(dst.Bytes[first*size:], line.Bytes[:width*size], size, pass.dx)
			if dst.Colours != nil {
				pixel.Scatter(raster.BytesOf(dst.Colours[first:]), raster.BytesOf(line.Colours[:width]), 4, pass.dx)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return r.finish()
}
