package tiled

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"strconv"
	"unicode"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// idBits leaves out the four bits that say how a tile is flipped or turned.
const idBits = 1<<28 - 1

func sizeOf(r image.Rectangle) string { return fmt.Sprintf("%d×%d", r.Dx(), r.Dy()) }

func (c *canvas) drawTiles(l *layer, infinite bool) error {
	d := decoder{encoding: l.Encoding, compression: l.Compression}
	defer d.close()
	chunks := l.Chunks
	if whole := l.chunk; len(chunks) == 0 && (!infinite || len(bytes.TrimSpace(whole.Data.Text))+len(whole.Data.Tiles) > 0) {
		if whole.Width == 0 && whole.Height == 0 {
			whole.Width, whole.Height = int32(c.bounds.Dx()), int32(c.bounds.Dy())
		}
		chunks = []chunk{whole}
	}
	for i := range chunks {
		switch err := c.drawChunk(&chunks[i], &d); {
		case errors.Is(err, raster.ErrUnsupported):
			return err
		case err != nil && len(l.Chunks) > 0:
			return raster.Broken(name, "the layer %s, in the chunk at %d,%d: %v", excerpt(l.path()), chunks[i].X, chunks[i].Y, err)
		case err != nil:
			return raster.Broken(name, "the layer %s: %v", excerpt(l.path()), err)
		}
	}
	return nil
}

func (c *canvas) drawChunk(part *chunk, d *decoder) error {
	area, count := part.bounds(), 0
	if area.Empty() || !area.In(c.bounds) {
		return fmt.Errorf("its %s tiles from %d,%d are not within the map's %s", sizeOf(area), part.X, part.Y, sizeOf(c.bounds))
	}
	corner, width, size := area.Min.Sub(c.bounds.Min), area.Dx(), area.Dx()*area.Dy()
	err := d.decode(&part.Data, func(id uint32) bool {
		if count < size {
			c.cells[(corner.Y+count/width)*c.bounds.Dx()+corner.X+count%width] = id & idBits
		}
		count++
		return count <= size
	})
	switch {
	case err == nil && count > size:
		return fmt.Errorf("it has more than its %s tiles", sizeOf(area))
	case err == nil && count < size:
		return fmt.Errorf("it has %d of its %s tiles", count, sizeOf(area))
	}
	return err
}

// A decoder reads the chunks of one layer.
type decoder struct {
	encoding, compression string
	zstd                  *zstd.Decoder
	buffer                [4096]byte
}

func (d *decoder) close() {
	if d.zstd != nil {
		d.zstd.Close()
	}
}

// decode visits each tile for as long as visit wants more.
func (d *decoder) decode(data *tileData, visit func(id uint32) bool) error {
	switch {
	case d.encoding == "base64":
		return d.decodeBase64(data.Text, visit)
	case d.encoding != "" && d.encoding != "csv":
		return raster.Unsupported(name, "the encoding %s", excerpt(d.encoding))
	}
	for i := 0; i < len(data.Tiles) && visit(data.Tiles[i].ID); i++ {
	}
	for field := range bytes.FieldsFuncSeq(data.Text, func(r rune) bool { return r == ',' || r <= ' ' }) {
		id, err := strconv.ParseUint(string(field), 10, 32)
		if err != nil {
			return fmt.Errorf("%s is not the number of a tile", excerpt(string(field)))
		}
		if !visit(uint32(id)) {
			break
		}
	}
	return nil
}

func (d *decoder) decodeBase64(text []byte, visit func(id uint32) bool) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, bytes.Join(bytes.FieldsFunc(text, unicode.IsSpace), nil))
	if err != nil {
		return err
	}
	stream, err := d.inflate(bytes.NewReader(packed))
	for held := 0; err == nil; {
		var n int
		n, err = stream.Read(d.buffer[held:])
		rest := d.buffer[:held+n]
		for ; len(rest) >= 4; rest = rest[4:] {
			if !visit(binary.LittleEndian.Uint32(rest)) {
				return nil
			}
		}
		if held = copy(d.buffer[:], rest); err == io.EOF && held == 0 {
			return nil
		}
	}
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return errors.New("its data is cut short")
	}
	return err
}

func (d *decoder) inflate(packed io.Reader) (_ io.Reader, err error) {
	switch d.compression {
	case "":
		return packed, nil
	case "gzip":
		return gzip.NewReader(packed)
	case "zlib":
		return zlib.NewReader(packed)
	case "zstd":
		if d.zstd == nil {
			const greatestWindow = 128 << 20 // that of zstd's highest level
			if d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(greatestWindow)); err != nil {
				return nil, err
			}
		}
		return d.zstd, d.zstd.Reset(packed)
	}
	return nil, raster.Unsupported(name, "the compression %s", excerpt(d.compression))
}
