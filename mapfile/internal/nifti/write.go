package nifti

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

func create(dst io.WriteSeeker, from *raster.Header, _ raster.Options) (raster.Writer, error) {
	const noExtensions = "\x00\x00\x00\x00"
	width, height, depth := from.Width, from.SliceHeight(), max(from.Depth, 1)
	if max(width, height, depth) > math.MaxInt16 {
		return nil, fmt.Errorf("NIfTI-1 cannot hold %d×%d×%d cells, as a side has at most %d; .tif and .npy can", width, height, depth, math.MaxInt16)
	}
	h := header1{
		Size: size1, Dim: [8]int16{3, int16(width), int16(height), int16(depth), 1, 1, 1, 1},
		Datatype: datatypes[from.Type], Bitpix: int16(8 * from.Type.Size()), Pixdim: [8]float32{1, 1, 1, 1, 1, 1, 1, 1},
		VoxOffset: float32(size1 + len(noExtensions)), SclSlope: float32(cmp.Or(from.Slope, 1)), SclInter: float32(from.Intercept),
		Magic: [4]byte{'n', '+', '1'},
	}
	if from.Depth == 0 {
		h.Dim[0] = 2
	}
	h.setPlace(from.Geo)
	head, err := binary.Append(nil, binary.NativeEndian, &h)
	if err != nil {
		return nil, err
	}
	return pixel.NewRawWriter(dst, append(head, noExtensions...))
}
