package npy

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// longestHeader is far more than any array of plain numbers needs.
const longestHeader = 1 << 20

// array is what a file's header says.
type array struct {
	pixel.Rows
	fortran bool
	isBool  bool
	shape   string
	depth   int // 0 unless it is read as a volume
}

// The header is a Python dictionary with these three keys, in any order.
var (
	descrKey = lazy.Regexp(`['"]descr['"]\s*:\s*(?:['"]([^'"]{0,40})['"]|[\[(])`)
	orderKey = lazy.Regexp(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeKey = lazy.Regexp(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)
)

func readHeader(in io.Reader, o raster.Options) (a array, err error) {
	var start [len(magic) + 6]byte
	if _, err := io.ReadFull(in, start[:len(magic)+4]); err != nil {
		return a, pixel.Cut(err, name, "the header")
	}
	if !sniff(start[:]) {
		return a, raster.Broken(name, "it does not start with %q", magic)
	}
	if version := start[len(magic)]; version < 1 || version > 3 {
		return a, raster.Unsupported(name, "version %d; versions 1 to 3 are read", version)
	} else if version > 1 {
		if _, err := io.ReadFull(in, start[len(magic)+4:]); err != nil {
			return a, pixel.Cut(err, name, "the header")
		}
	}
	length := binary.LittleEndian.Uint32(start[len(magic)+2:])
	if length > longestHeader {
		return a, raster.Broken(name, "the header claims to be %d bytes long", length)
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(in, text); err != nil {
		return a, pixel.Cut(err, name, "the header")
	}
	descr, order, shape := descrKey().FindSubmatch(text), orderKey().FindSubmatch(text), shapeKey().FindSubmatch(text)
	if descr == nil || order == nil || shape == nil {
		return a, raster.Broken(name, "the header does not give descr, fortran_order and shape")
	}
	a.Format, a.fortran = name, string(order[1]) == "True"
	if err := a.parseType(string(descr[1])); err != nil {
		return a, err
	}
	return a, a.parseShape(string(shape[1]), o)
}

func (a *array) parseType(descr string) error {
	l := &a.Layout
	code := strings.TrimLeft(descr, "<>|=")
	l.BigEndian = strings.HasPrefix(descr, ">") || pixel.NativeIsBig && !strings.HasPrefix(descr, "<")
	a.isBool = code == "b1"
	switch code {
	case "b1", "u1", "u2", "u4", "u8":
	case "i1", "i2", "i4", "i8":
		l.Encoding = pixel.Signed
	case "f2", "f4", "f8":
		l.Encoding = pixel.Float
	case "":
		return raster.Unsupported(name, "an array of records; save one of its fields")
	case "O", "O4", "O8":
		return raster.Unsupported(name, "an array of Python objects, which is a pickle; save numbers")
	default:
		return raster.Unsupported(name, "the type %q; bool, integers, and floats of up to 64 bits are read", descr)
	}
	l.Bits = 8 * int(code[1]-'0')
	return nil
}

func (a *array) parseShape(text string, o raster.Options) (err error) {
	words := strings.Fields(strings.NewReplacer(",", " ", "L", " ").Replace(text))
	for o.Volume && len(words) > 3 && slices.Contains(words, "1") { // Such an axis changes no cell's place.
		i := slices.Index(words, "1")
		words = slices.Delete(words, i, i+1)
	}
	if len(words) < 1 || len(words) > 3 {
		return raster.Unsupported(name, "an array of %d dimensions; a map has rows, columns and perhaps bands, and a volume slices, rows and columns", len(words))
	}
	sizes := [3]int{1, 1, 1}
	for i, word := range words {
		size, err := strconv.ParseInt(word, 10, 32)
		if err != nil {
			return raster.Unsupported(name, "an axis of length %.30s; the most is %d", word, math.MaxInt32)
		}
		sizes[i] = int(size)
	}
	a.shape = "(" + strings.Join(words, ", ") + ")"
	a.Height, a.Width, a.Layout.Channels = sizes[0], sizes[1], sizes[2]
	if len(words) == 1 {
		a.Height, a.Width = 1, sizes[0]
	}
	if o.Volume && len(words) == 3 {
		a.depth, a.Width, a.Layout.Channels = sizes[0], sizes[2], 1
		a.Height, err = raster.StackedRows(name, int64(sizes[2]), int64(sizes[1]), int64(sizes[0]))
		return err
	}
	if a.Layout.Channels < 1 || a.Layout.Channels > math.MaxUint16 {
		return raster.Unsupported(name, "the shape %s, whose last axis would be %d bands; %s reads it as slices, rows and columns", a.shape, a.Layout.Channels, o.Setting("Volume", ""))
	}
	return nil
}
