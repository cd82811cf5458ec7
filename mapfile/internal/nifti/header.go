package nifti

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// The lengths of the two headers, with which they start.
const (
	size1 = 348
	size2 = 540
)

// header1 is the header of NIfTI-1, with the standard's names.
type header1 struct {
	Size                 int32
	_                    [36]byte
	Dim                  [8]int16
	_                    [14]byte
	Datatype, Bitpix     int16
	_                    int16
	Pixdim               [8]float32
	VoxOffset            float32
	SclSlope, SclInter   float32
	_                    [3]byte
	Units                uint8
	_                    [128]byte
	QformCode, SformCode int16
	Quatern, Qoffset     [3]float32
	Srow                 [12]float32
	_                    [16]byte
	Magic                [4]byte
}

// header is that of NIfTI-2, which has room for the other's fields.
type header struct {
	Size                 int32
	Magic                [8]byte
	Datatype, Bitpix     int16
	Dim                  [8]int64
	_                    [24]byte
	Pixdim               [8]float64
	VoxOffset            int64
	SclSlope, SclInter   float64
	_                    [152]byte
	QformCode, SformCode int32
	Quatern, Qoffset     [3]float64
	Srow                 [12]float64
	_                    int32
	Units                int32
	_                    [36]byte
}

// versionOf returns the length of a file's header and its byte order, or 0.
func versionOf(head []byte) (size int, order binary.ByteOrder) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(head) >= 4 && (order.Uint32(head) == size1 || order.Uint32(head) == size2) {
			return int(order.Uint32(head)), order
		}
	}
	return 0, nil
}

func readHeader(in *pixel.Input) (h *header, bigEndian bool, err error) {
	head, _ := in.Peek(4)
	size, order := versionOf(head)
	if size == 0 {
		return nil, false, raster.Broken(name, "it does not start with the length of a header, %d or %d", size1, size2)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(in, data); err != nil {
		return nil, false, pixel.Cut(err, name, "the header")
	}
	h = new(header)
	if size == size2 {
		_, err = binary.Decode(data, order, h)
	} else {
		var old header1
		_, err = binary.Decode(data, order, &old)
		h = old.widened()
	}
	switch {
	case err != nil:
	case !bytes.HasPrefix(h.Magic[:], []byte("n+")):
		err = raster.Unsupported(name, "a header whose cells lie in an .img file beside it, as in Analyze; save it as one .nii")
	case h.VoxOffset != 0 && h.VoxOffset < int64(size):
		err = raster.Broken(name, "its cells cannot start at byte %d", h.VoxOffset)
	case h.VoxOffset == 0: // Some writers leave it to the reader.
		h.VoxOffset = int64(size) + 4
	}
	return h, order == binary.BigEndian, err
}

func (old *header1) widened() *header {
	h := &header{
		Size: old.Size, Datatype: old.Datatype, VoxOffset: -1, SclSlope: float64(old.SclSlope), SclInter: float64(old.SclInter),
		QformCode: int32(old.QformCode), SformCode: int32(old.SformCode), Units: int32(old.Units),
	}
	if old.VoxOffset >= 0 && old.VoxOffset < 1<<40 {
		h.VoxOffset = int64(old.VoxOffset)
	}
	copy(h.Magic[:], old.Magic[:])
	convert(h.Dim[:], old.Dim[:])
	convert(h.Pixdim[:], old.Pixdim[:])
	convert(h.Quatern[:], old.Quatern[:])
	convert(h.Qoffset[:], old.Qoffset[:])
	convert(h.Srow[:], old.Srow[:])
	return h
}

func convert[D, S int16 | int64 | float32 | float64](dst []D, src []S) {
	for i, v := range src {
		dst[i] = D(v)
	}
}

// datatypes has the code of each type of sample.
var datatypes = [...]int16{
	raster.Uint8: 2, raster.Int16: 4, raster.Int32: 8, raster.Float32: 16, raster.Float64: 64,
	raster.Int8: 256, raster.Uint16: 512, raster.Uint32: 768, raster.Int64: 1024, raster.Uint64: 1280,
}

// units has the units of length by their codes.
var units = [8]string{1: "metre", 2: "millimetre", 3: "micrometre"}
