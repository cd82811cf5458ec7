package jpeg

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// tableSlots is how many tables of each kind a file can have at a time.
const tableSlots = 4

// header is what a file says before its first coded data.
type header struct {
	size        image.Point
	progressive bool
	components  []component
	// scanned lists the components of the first scan, in its order.
	scanned []*component
	// interval is the number of units between restart markers, or 0.
	interval int

	quantisers [tableSlots]*[64]int32
	dc, ac     [tableSlots]*huffman

	jfif, adobe, adobeYCbCr bool
	orientation             int
}

// component is one channel. A unit is the least rectangle that has whole blocks
// of them all.
type component struct {
	index             int // in the frame
	id                byte
	blocks            image.Point // in a unit
	quantiser, dc, ac byte        // the slots of its tables
}

// read adds the segments up to the first scan, or up to the end of mere tables.
func (h *header) read(in *bufio.Reader, onlyTables bool) error {
	var start [2]byte
	if _, err := io.ReadFull(in, start[:]); err != nil {
		return err
	}
	if start != [2]byte{0xff, markStart} {
		return raster.Broken(name, "it does not start with FFD8")
	}
	body := new(bytes.Buffer)
	for h.scanned == nil {
		marker, err := findMarker(in)
		if onlyTables && marker == markEnd {
			break
		}
		if err == nil {
			err = readSegment(in, marker, body)
		}
		if err == nil {
			err = h.add(marker, body.Bytes())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *header) add(marker byte, body []byte) error {
	sound := true
	switch marker {
	case markBaseline, markExtended, markProgressive:
		return h.addFrame(marker, body)
	case markHuffman:
		sound = h.addHuffman(body)
	case markQuantisation:
		sound = h.addQuantisers(body)
	case markScan:
		sound = h.addScan(body)
	case markInterval:
		if sound = len(body) == 2; sound {
			h.interval = int(binary.BigEndian.Uint16(body))
		}
	case markJFIF:
		h.jfif = h.jfif || bytes.HasPrefix(body, []byte("JFIF\x00"))
	case markAdobe:
		if len(body) >= 12 && bytes.HasPrefix(body, []byte("Adobe")) {
			h.adobe, h.adobeYCbCr = true, body[11] != 0
		}
	case markExif:
		if h.orientation == 0 {
			h.orientation = exifOrientation(body)
		}
	case markEnd:
		return raster.Broken(name, "it ends before its picture")
	default:
		switch {
		case marker < markBaseline:
			return raster.Broken(name, "its header has the unknown marker FF%02X", marker)
		case marker < markArithmetic:
			return raster.Unsupported(name, "lossless or hierarchical coding")
		case marker <= markLastFrame:
			return raster.Unsupported(name, "arithmetic coding")
		}
	}
	if !sound {
		return malformed(marker)
	}
	return nil
}

func (h *header) addFrame(marker byte, body []byte) error {
	if h.components != nil || len(body) < 9 || len(body) != 6+3*int(body[5]) {
		return malformed(marker)
	}
	h.progressive = marker == markProgressive
	h.size = image.Pt(int(binary.BigEndian.Uint16(body[3:])), int(binary.BigEndian.Uint16(body[1:])))
	switch count := body[5]; {
	case body[0] != 8:
		return raster.Unsupported(name, "a precision of %d bits", body[0])
	case count > 4:
		return raster.Unsupported(name, "%d channels", count)
	case h.size.Y == 0:
		return raster.Unsupported(name, "a height that is given after the picture")
	}
	for entry := range slices.Chunk(body[6:], 3) {
		c := component{index: len(h.components), id: entry[0], blocks: image.Pt(int(entry[1]>>4), int(entry[1]&15)), quantiser: entry[2]}
		if !c.blocks.In(image.Rect(1, 1, 5, 5)) || c.quantiser >= tableSlots || h.component(c.id) != nil {
			return malformed(marker)
		}
		h.components = append(h.components, c)
	}
	if len(h.components) == 1 { // it comes a block at a time, whatever the header says
		h.components[0].blocks = image.Pt(1, 1)
	}
	return nil
}

func (h *header) component(id byte) *component {
	if i := slices.IndexFunc(h.components, func(c component) bool { return c.id == id }); i >= 0 {
		return &h.components[i]
	}
	return nil
}

func (h *header) addHuffman(body []byte) bool {
	for len(body) > longestCode {
		class, slot, counts, rest := body[0]>>4, body[0]&15, body[1:1+longestCode], body[1+longestCode:]
		symbols := 0
		for _, count := range counts {
			symbols += int(count)
		}
		if class > 1 || slot >= tableSlots || symbols > min(len(rest), 256) {
			return false
		}
		table := newHuffman(counts, rest[:symbols])
		if table == nil {
			return false
		}
		if body = rest[symbols:]; class == 0 {
			h.dc[slot] = table
		} else {
			h.ac[slot] = table
		}
	}
	return len(body) == 0
}

func (h *header) addQuantisers(body []byte) bool {
	for len(body) > 0 {
		size, slot := 1+int(body[0]>>4), body[0]&15
		if size > 2 || slot >= tableSlots || len(body) < 1+64*size {
			return false
		}
		steps := new([64]int32)
		for i, b := range body[1 : 1+64*size] {
			steps[i/size] = steps[i/size]<<8 | int32(b)
		}
		h.quantisers[slot], body = steps, body[1+64*size:]
	}
	return true
}

func (h *header) addScan(body []byte) bool {
	if len(body) < 6 || len(body) != 4+2*int(body[0]) {
		return false
	}
	for entry := range slices.Chunk(body[1:len(body)-3], 2) {
		c := h.component(entry[0])
		if c == nil || slices.Contains(h.scanned, c) {
			return false
		}
		if c.dc, c.ac = entry[1]>>4, entry[1]&15; max(c.dc, c.ac) >= tableSlots {
			return false
		}
		h.scanned = append(h.scanned, c)
	}
	return true
}

// isUsual reports whether the first scan holds all of a grey or YCbCr picture.
func (h *header) isUsual() bool {
	c := h.components
	switch {
	case h.progressive || len(h.scanned) < len(c) || len(c) == 4:
		return false
	case len(c) == 1 || h.jfif:
		return true
	case h.adobe:
		return h.adobeYCbCr
	}
	return string([]byte{c[0].id, c[1].id, c[2].id}) != "RGB"
}
