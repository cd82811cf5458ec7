package npy

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// alignment is where NumPy starts the samples, so that they can be mapped.
const alignment = 64

type writer struct{ out *bufio.Writer }

func create(dst io.WriteSeeker, h *raster.Header, _ raster.Options) (raster.Writer, error) {
	order := '<'
	if h.Type.Size() == 1 {
		order = '|'
	} else if pixel.NativeIsBig {
		order = '>'
	}
	letter := h.Type.String()[0]
	if h.Bool {
		letter = 'b'
	}
	text := fmt.Sprintf("{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%d, %d), }",
		order, letter, h.Type.Size(), h.Height, h.Width)
	text += strings.Repeat(" ", alignment-1-(len(magic)+4+len(text))%alignment) + "\n"
	header := binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(text)))
	out := bufio.NewWriterSize(dst, 64<<10)
	_, err := out.Write(append(header, text...))
	return writer{out}, err
}

func (w writer) WriteRows(src raster.Band) error {
	_, err := w.out.Write(src.Bytes)
	return err
}

func (w writer) Close() error { return w.out.Flush() }
