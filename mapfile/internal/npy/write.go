package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// alignment is where NumPy starts the samples, so that they can be mapped.
const alignment = 64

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
	shape := fmt.Sprintf("%d, %d", h.SliceHeight(), h.Width)
	if h.Depth > 0 {
		shape = fmt.Sprintf("%d, %s", h.Depth, shape)
	}
	text := fmt.Sprintf("{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%s), }", order, letter, h.Type.Size(), shape)
	text += strings.Repeat(" ", alignment-1-(len(magic)+4+len(text))%alignment) + "\n"
	header := binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(text)))
	return pixel.NewRawWriter(dst, append(header, text...))
}
