package tiff

import (
	"bytes"
	stdzlib "compress/zlib"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// spec is a slow and obvious writer of the files that ours does not write.
type spec struct {
	framing
	width, height, channels, bits, format int
	blockWidth, blockHeight               int // strips if blockWidth is 0
	compression, predictor                int
	planar, reversed                      bool
	sample                                func(x, y, channel int) uint64
	// block, if set, replaces the stored bytes of block i. Nil makes it sparse.
	block func(i int, stored []byte) []byte
	// extra tags replace those of the same ID.
	extra tags
}

// plain returns a map of bytes that count up from 0, in one strip.
func plain(width, height int) spec {
	return spec{
		framing: framing{word: 4}, width: width, height: height, channels: 1, bits: 8, format: unsignedSamples,
		blockHeight: height, compression: uncompressed, predictor: noPredictor,
		sample: func(x, y, channel int) uint64 { return uint64(y*width + x + 100*channel) },
	}
}

func (s spec) with(extra ...raster.Tag) spec {
	s.extra = append(slices.Clone(s.extra), extra...)
	return s
}

func textTag(id uint16, text string) raster.Tag {
	return raster.Tag{ID: id, Type: typeText, Data: []byte(text + "\x00")}
}

// build returns a file with a directory for each spec.
func build(specs ...spec) []byte {
	data, next := make([]byte, headerRoom), uint64(0)
	for _, s := range slices.Backward(specs) {
		var offsets, sizes []uint64
		for i, block := range s.blocks() {
			if s.block != nil {
				block = s.block(i, block)
			}
			offsets, sizes = append(offsets, uint64(len(data)*min(len(block), 1))), append(sizes, uint64(len(block)))
			data = append(data, block...)
		}
		var directory []byte
		directory, next = s.directory(s.tags(offsets, sizes), uint64(len(data)), next)
		data = append(data, directory...)
	}
	copy(data, specs[0].header(next))
	return data
}

func (s spec) tags(offsets, sizes []uint64) tags {
	choice := map[bool]int{false: 1, true: 2}
	t := tags{
		newTag(tagWidth, typeShort, s.width), newTag(tagHeight, typeLong, s.height), newTag(tagPhotometric, typeShort, blackIsZero),
		newTag(tagBitsPerSample, typeShort, slices.Repeat([]int{s.bits}, s.channels)...), newTag(tagSampleFormat, typeShort, s.format),
		newTag(tagSamplesPerPixel, typeShort, s.channels), newTag(tagCompression, typeShort, s.compression), newTag(tagPredictor, typeShort, s.predictor),
		newTag(tagPlanar, typeShort, choice[s.planar]), newTag(tagFillOrder, typeShort, choice[s.reversed]),
	}
	kind := map[int]uint16{4: typeLong, 8: typeLong8}[s.word]
	if s.blockWidth == 0 {
		t = append(t, newTag(tagRowsPerStrip, typeLong, s.blockHeight), newTag(tagStripOffsets, kind, offsets...), newTag(tagStripByteCounts, kind, sizes...))
	} else {
		t = append(t, newTag(tagTileWidth, typeLong, s.blockWidth), newTag(tagTileHeight, typeLong, s.blockHeight),
			newTag(tagTileOffsets, kind, offsets...), newTag(tagTileByteCounts, kind, sizes...))
	}
	for _, extra := range s.extra {
		t = append(slices.DeleteFunc(t, func(tag raster.Tag) bool { return tag.ID == extra.ID }), extra)
	}
	return t
}

func (s spec) blocks() (blocks [][]byte) {
	planes, channels, width := 1, s.channels, s.blockWidth
	if s.planar {
		planes, channels = channels, planes
	}
	if width == 0 {
		width = s.width
	}
	for plane := range planes {
		for top := 0; top < s.height; top += s.blockHeight {
			for left := 0; left < s.width; left += width {
				var block []byte
				for y := top; y < top+s.blockHeight && (y < s.height || s.blockWidth > 0); y++ {
					samples := make([]uint64, width*channels)
					for i := range samples {
						samples[i] = s.sample(left+i/channels, y, plane+i%channels)
					}
					block = append(block, s.row(samples, channels)...)
				}
				blocks = append(blocks, s.compress(block))
			}
		}
	}
	return blocks
}

func (s spec) row(samples []uint64, channels int) []byte {
	row, size := make([]byte, (len(samples)*s.bits+7)/8), s.bits/8
	for i, v := range samples {
		if s.predictor == differences && i >= channels {
			v -= samples[i-channels]
		}
		switch {
		case s.predictor == floatPredictor:
			for b := range size {
				row[b*len(samples)+i] = byte(v >> (8 * (size - 1 - b)))
			}
		case s.bits == 24:
			copy(row[i*size:], framing{bigEndian: !s.bigEndian}.append(nil, v, size))
		case s.bits%8 == 0 && s.bits&(s.bits-1) == 0:
			copy(row[i*size:], s.append(nil, v, size))
		default:
			for b := range s.bits {
				at := i*s.bits + b
				row[at/8] |= byte(v>>(s.bits-1-b)&1) << (7 - at%8)
			}
		}
	}
	for i := len(row) - 1; i >= channels && s.predictor == floatPredictor; i-- {
		row[i] -= row[i-channels]
	}
	return row
}

var (
	zstdEncoder, _ = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	zlibEncoder    = stdzlib.NewWriter(nil)
)

func (s spec) compress(data []byte) []byte {
	switch s.compression {
	case deflated:
		var out bytes.Buffer
		zlibEncoder.Reset(&out)
		zlibEncoder.Write(data)
		zlibEncoder.Close()
		data = out.Bytes()
	case zstdCoded:
		data = zstdEncoder.EncodeAll(data, nil)
	case lzwCoded:
		data = encodeLZW(data)
	case packBits:
		out := []byte{128}
		for run := range slices.Chunk(data, 5) {
			if len(run) > 1 && slices.Min(run) == slices.Max(run) {
				out = append(out, byte(1-len(run)), run[0])
			} else {
				out = append(append(out, byte(len(run)-1)), run...)
			}
		}
		data = out
	}
	for i := 0; s.reversed && i < len(data); i++ {
		data[i] = bits.Reverse8(data[i])
	}
	return data
}

func encodeLZW(data []byte) (out []byte) {
	codes, at := map[[2]int]int{}, 0
	put := func(code int) {
		for b := bits.Len(uint(258+len(codes))) - 1; b >= 0; b, at = b-1, at+1 {
			if at%8 == 0 {
				out = append(out, 0)
			}
			out[at/8] |= byte(code>>b&1) << (7 - at%8)
		}
	}
	put(256)
	prefix := int(data[0])
	for _, b := range data[1:] {
		if code, known := codes[[2]int{prefix, int(b)}]; known {
			prefix = code
			continue
		}
		put(prefix)
		if codes[[2]int{prefix, int(b)}] = 258 + len(codes); 258+len(codes) == 4094 {
			put(256)
			clear(codes)
		}
		prefix = int(b)
	}
	put(prefix)
	codes[[2]int{-1}] = 0
	put(257)
	return out
}
