package jpeg

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// A marker is 0xff and one of these.
const (
	markBaseline     = 0xc0
	markExtended     = 0xc1
	markProgressive  = 0xc2
	markHuffman      = 0xc4
	markArithmetic   = 0xc9 // the first of them
	markLastFrame    = 0xcf
	markRestart      = 0xd0 // the first of eight
	markStart        = 0xd8
	markEnd          = 0xd9
	markScan         = 0xda
	markQuantisation = 0xdb
	markInterval     = 0xdd
	markJFIF         = 0xe0
	markExif         = 0xe1
	markAdobe        = 0xee
)

// readMarker consumes any 0xff bytes, and returns the byte after them. That is
// 0 if they stand for 0xff in coded data.
func readMarker(in *bufio.Reader) (byte, error) {
	for {
		if b, err := in.ReadByte(); b != 0xff || err != nil {
			return b, err
		}
	}
}

// findMarker skips the stray bytes that some writers leave between segments.
func findMarker(in *bufio.Reader) (marker byte, err error) {
	for marker == 0 && err == nil {
		if _, err = in.ReadSlice(0xff); err == nil {
			marker, err = readMarker(in)
		} else if err == bufio.ErrBufferFull {
			err = nil
		}
	}
	return marker, err
}

// readSegment replaces the contents of body with what belongs to a marker.
func readSegment(in *bufio.Reader, marker byte, body *bytes.Buffer) error {
	if body.Reset(); marker >= markRestart && marker <= markEnd {
		return nil
	}
	var length [2]byte
	if _, err := io.ReadFull(in, length[:]); err != nil {
		return err
	}
	size := int64(binary.BigEndian.Uint16(length[:])) - 2
	if size < 0 {
		return malformed(marker)
	}
	_, err := io.CopyN(body, in, size)
	return err
}

func malformed(marker byte) error {
	switch marker {
	case markBaseline, markExtended, markProgressive:
		return raster.Broken(name, "its frame header is malformed")
	case markScan:
		return raster.Broken(name, "its scan header is malformed")
	case markHuffman:
		return raster.Broken(name, "a Huffman table is malformed")
	case markQuantisation:
		return raster.Broken(name, "a quantisation table is malformed")
	}
	return raster.Broken(name, "the segment FF%02X is malformed", marker)
}

// exifOrientation returns the orientation in the body of an Exif segment, or 0.
// The body is a small TIFF, whose faults do not harm the picture.
func exifOrientation(body []byte) int {
	const tagOrientation, entryBytes = 274, 12
	tiff, isExif := bytes.CutPrefix(body, []byte("Exif\x00\x00"))
	if !isExif || len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.LittleEndian
	if tiff[0] == 'M' {
		order = binary.BigEndian
	}
	directory := order.Uint32(tiff[4:])
	if directory > uint32(len(tiff)-2) {
		return 0
	}
	entries := tiff[directory+2:]
	for i := range min(int(order.Uint16(tiff[directory:])), len(entries)/entryBytes) {
		if entry := entries[i*entryBytes:]; order.Uint16(entry) == tagOrientation {
			return int(order.Uint16(entry[8:]))
		}
	}
	return 0
}
