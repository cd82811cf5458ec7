package tiff

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// headerRoom is the length of a BigTIFF's header. A classic one takes half.
const headerRoom = 16

// newTag returns a field of doubles, or of integers of the given type.
func newTag[T int | uint16 | uint64 | float64](id, kind uint16, values ...T) raster.Tag {
	tag := raster.Tag{ID: id, Type: kind}
	for _, v := range values {
		bits := uint64(v)
		if kind == typeDouble {
			bits = math.Float64bits(float64(v))
		}
		tag.Data = binary.LittleEndian.AppendUint64(tag.Data, bits)[:len(tag.Data)+typeSizes[kind]]
	}
	return tag
}

func sampleTags(h *raster.Header, o raster.Options) (t tags) {
	channels, bits, format, photometric := 1, 8*h.Type.Size(), unsignedSamples, blackIsZero
	noData, hasNoData := h.NoData, h.HasNoData
	switch {
	case h.Coloured:
		channels, bits, photometric, hasNoData = 4, 8, rgbColour, false
		t = append(t, newTag(tagExtraSamples, typeShort, straightAlpha))
	case h.Type.IsFloat():
		format = floatSamples
	case h.Type.IsSigned():
		format = signedSamples
	case h.Kind == raster.Palette && bits <= 16:
		photometric = paletteIndex
		n, lost := 1<<bits, false
		levels := make([]uint16, 3*n)
		for i, c := range h.Palette[:min(len(h.Palette), n)] {
			levels[i], levels[n+i], levels[2*n+i] = 257*uint16(c.R), 257*uint16(c.G), 257*uint16(c.B)
			index := raster.SampleOf(uint16(i))
			if bits == 8 {
				index = raster.SampleOf(uint8(i))
			}
			if c.A == 0 && !hasNoData {
				noData, hasNoData = index, true
			}
			lost = lost || c.A == 0 && index != noData
		}
		if t = append(t, newTag(tagColourMap, typeShort, levels...)); lost {
			o.Warn("a TIFF has one no-data value, and the palette has more transparent colours; .png keeps them all")
		}
	}
	if hasNoData {
		t = append(t, raster.Tag{ID: tagNoData, Type: typeText, Data: []byte(formatNoData(noData, h.Type) + "\x00")})
	}
	return append(t,
		newTag(tagWidth, typeLong, h.Width), newTag(tagHeight, typeLong, h.SliceHeight()),
		newTag(tagSamplesPerPixel, typeShort, channels), newTag(tagPlanar, typeShort, 1),
		newTag(tagBitsPerSample, typeShort, slices.Repeat([]int{bits}, channels)...),
		newTag(tagSampleFormat, typeShort, slices.Repeat([]int{format}, channels)...),
		newTag(tagPhotometric, typeShort, photometric), newTag(tagCompression, typeShort, deflated))
}

// formatNoData prints a float with the digits that GDAL, which reads a float64,
// needs to get the very same value.
func formatNoData(s raster.Sample, t raster.Type) string {
	if t.IsFloat() {
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(t.Float(s), 'g', -1, 64)), "+")
	}
	return string(t.AppendText(nil, s))
}

// frame returns the header, and the directories that follow the blocks: those of
// a classic TIFF if the file stays under 4 GiB.
func (w *writer) frame() (header, directories []byte) {
	for _, kind := range []uint16{typeLong, typeLong8} {
		f := framing{word: typeSizes[kind], bigEndian: pixel.NativeIsBig}
		directories = nil
		for page := range max(w.pages, 1) {
			directory, offset := f.directory(w.pageTags(page, kind), w.end+uint64(len(directories)), 0)
			if page == 0 {
				header = f.header(offset)
			} else { // The directory before ends with this one's offset.
				directories = f.append(directories[:len(directories)-f.word], offset, f.word)
			}
			directories = append(directories, directory...)
		}
		if w.end+uint64(len(directories)) <= math.MaxUint32 {
			break
		}
	}
	return header, directories
}

// pageTags takes the type of the offsets.
func (w *writer) pageTags(page int, kind uint16) tags {
	each := len(w.offsets) / max(w.pages, 1)
	t := tags{newTag(tagRowsPerStrip, typeLong, w.blockHeight),
		newTag(tagStripOffsets, kind, w.offsets[page*each:][:each]...), newTag(tagStripByteCounts, kind, w.sizes[page*each:][:each]...)}
	if w.tiled {
		t[0], t[1].ID, t[2].ID = newTag(tagTileHeight, typeLong, w.blockHeight), tagTileOffsets, tagTileByteCounts
		t = append(t, newTag(tagTileWidth, typeLong, w.blockWidth))
	}
	if page == 0 {
		t = append(t, w.firstTags...)
	}
	return append(t, w.tags...)
}

// framing encodes a header and directories.
type framing struct {
	word      int
	bigEndian bool
}

func (f framing) append(dst []byte, v uint64, size int) []byte {
	if f.bigEndian {
		return append(dst, binary.BigEndian.AppendUint64(nil, v)[8-size:]...)
	}
	return append(dst, binary.LittleEndian.AppendUint64(nil, v)[:size]...)
}

func (f framing) header(directory uint64) []byte {
	header := []byte("II")
	if f.bigEndian {
		header = []byte("MM")
	}
	if f.word == 4 {
		return f.append(f.append(header, 42, 2), directory, 4)
	}
	return f.append(f.append(f.append(f.append(header, 43, 2), 8, 2), 0, 2), directory, 8)
}

// directory returns the bytes to write at the offset start: the long values and
// then their directory, whose offset it returns too.
func (f framing) directory(t tags, start, next uint64) (data []byte, offset uint64) {
	align := func() uint64 {
		data = append(data, make([]byte, (start+uint64(len(data)))%2)...)
		return start + uint64(len(data))
	}
	entries := f.append(nil, uint64(len(t)), 2)
	if f.word == 8 {
		entries = f.append(nil, uint64(len(t)), 8)
	}
	slices.SortFunc(t, func(a, b raster.Tag) int { return cmp.Compare(a.ID, b.ID) })
	for _, tag := range t {
		size, values := max(typeSizes[tag.Type], 1), slices.Clone(tag.Data)
		swapped := size
		if tag.Type == typeRational {
			size, swapped = 8, 4
		}
		for value := range slices.Chunk(values, swapped) {
			if f.bigEndian {
				slices.Reverse(value)
			}
		}
		entries = f.append(f.append(f.append(entries, uint64(tag.ID), 2), uint64(tag.Type), 2), uint64(len(values)/size), f.word)
		if len(values) <= f.word {
			entries = append(append(entries, values...), make([]byte, f.word-len(values))...)
		} else {
			entries = f.append(entries, align(), f.word)
			data = append(data, values...)
		}
	}
	offset = align()
	return append(data, f.append(entries, next, f.word)...), offset
}
