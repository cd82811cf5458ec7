package png

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// chunks walks through a file's chunks, and verifies the CRC of each.
type chunks struct {
	in   io.Reader
	kind string // of the chunk that is open
	left int    // its bytes that have not been read
	crc  uint32
	err  error // that ended Read
}

// next closes the open chunk, if any, and opens the one after it.
func (c *chunks) next() error {
	if c.kind != "" {
		if err := c.close(); err != nil {
			return err
		}
	}
	var head [8]byte
	if _, err := io.ReadFull(c.in, head[:]); err != nil {
		return pixel.Cut(err, name, "its chunks, before IEND")
	}
	length := binary.BigEndian.Uint32(head[:])
	for _, letter := range head[4:] {
		if letter|0x20-'a' >= 26 || length > math.MaxInt32 {
			return raster.Broken(name, "%q does not start a chunk", head)
		}
	}
	c.kind, c.left, c.crc = string(head[4:]), int(length), crc32.ChecksumIEEE(head[4:])
	return nil
}

func (c *chunks) close() error {
	var spare [1024]byte
	for c.left > 0 {
		if err := c.fill(spare[:min(c.left, len(spare))]); err != nil {
			return err
		}
	}
	if _, err := io.ReadFull(c.in, spare[:4]); err != nil {
		return pixel.Cut(err, name, "the %s chunk", c.kind)
	}
	if binary.BigEndian.Uint32(spare[:]) != c.crc {
		return raster.Broken(name, "the checksum of the %s chunk is wrong", c.kind)
	}
	return nil
}

func (c *chunks) fill(p []byte) error {
	if _, err := io.ReadFull(c.in, p); err != nil {
		return pixel.Cut(err, name, "the %s chunk", c.kind)
	}
	c.left, c.crc = c.left-len(p), crc32.Update(c.crc, crc32.IEEETable, p)
	return nil
}

// body returns the contents of the open chunk, whose length must be in the range.
func (c *chunks) body(least, most int) ([]byte, error) {
	if c.left < least || c.left > most {
		return nil, raster.Broken(name, "the %s chunk cannot be %d bytes long", c.kind, c.left)
	}
	p := make([]byte, c.left)
	return p, c.fill(p)
}

// Read gives the contents of consecutive IDAT chunks.
func (c *chunks) Read(p []byte) (int, error) {
	for c.err == nil && c.kind == "IDAT" && c.left == 0 {
		c.err = c.next()
	}
	if c.err == nil && c.kind != "IDAT" {
		return 0, io.EOF
	}
	if p = p[:min(len(p), c.left)]; c.err == nil {
		c.err = c.fill(p)
	}
	if c.err != nil {
		return 0, c.err
	}
	return len(p), nil
}

// finish reads to the end of IEND.
func (c *chunks) finish() error {
	for c.err == nil && c.kind != "IEND" {
		c.err = c.next()
	}
	if c.err != nil {
		return c.err
	}
	return c.close()
}

func appendChunk(dst []byte, kind string, body []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(body)))
	start := len(dst)
	dst = append(append(dst, kind...), body...)
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}
