package jpeg

import (
	"bufio"
	"bytes"
	"io"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Tables are what the strips or tiles of a TIFF share, each of which is a JPEG.
type Tables struct {
	shared header
	yCbCr  bool
}

// ReadTables reads data, which may be empty. The TIFF says whether the colours
// are YCbCr, whatever the markers of its blocks say.
func ReadTables(data []byte, yCbCr bool) (*Tables, error) {
	var h header
	if len(data) > 0 {
		if err := h.read(bufio.NewReader(bytes.NewReader(data)), true); err != nil {
			return nil, pixel.Cut(err, name, "its tables")
		}
	}
	return &Tables{header{quantisers: h.quantisers, dc: h.dc, ac: h.ac}, yCbCr}, nil
}

// Open returns the rows of a block, with the channels of a pixel side by side and
// YCbCr turned into RGB.
func (t *Tables) Open(in *bufio.Reader, width, channels int) (io.Reader, error) {
	h := t.shared
	switch err := h.read(in, false); {
	case err != nil:
		return nil, err
	case h.size.X != width || len(h.components) != channels:
		return nil, raster.Broken(name, "it is %d wide with %d channels, and should be %d wide with %d", h.size.X, len(h.components), width, channels)
	case h.progressive || len(h.scanned) < channels:
		return nil, raster.Unsupported(name, "more than one scan")
	}
	join := interleaved
	if t.yCbCr {
		join = packedRGB
	}
	row, err := startScan(&h, in, join, raster.Options{})
	return &blockReader{row: row, height: h.size.Y}, err
}

func interleaved(planes []*plane, width int) func(y int) []byte {
	pixels := make([]byte, width*len(planes))
	return func(y int) []byte {
		for i, p := range planes {
			pixel.Scatter(pixels[i:], p.row(y)[:width], 1, len(planes))
		}
		return pixels
	}
}

func packedRGB(planes []*plane, width int) func(y int) []byte {
	rgba := pixelsOf(planes, width)
	return func(y int) []byte {
		pixels := rgba(y)
		for x := range width {
			*(*[3]byte)(pixels[3*x:]) = [3]byte(pixels[4*x:])
		}
		return pixels[:3*width]
	}
}

type blockReader struct {
	row       func(y int) ([]byte, error)
	y, height int
	left      []byte // of the last row
}

func (r *blockReader) Read(p []byte) (n int, err error) {
	if len(r.left) == 0 {
		if r.y == r.height {
			return 0, io.EOF
		}
		r.left, err = r.row(r.y)
		r.y++
	}
	n = copy(p, r.left)
	r.left = r.left[n:]
	return n, err
}
