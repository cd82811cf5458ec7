package text

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Style is how a writer spells a map.
type Style struct {
	raster.Layout
	// Start and End surround the map, and RowStart and RowEnd each row.
	Start, End, RowStart, RowEnd, BetweenRows string
	// Missing stands for a cell without data.
	Missing string
	// Symbols, if set, spells each sample.
	Symbols []string
	// Infinity, if set, stands for "inf".
	Infinity string
	// FiniteFloats makes an error of an infinity, and of an integer that a
	// float64 may round.
	FiniteFloats bool
	// Pointed writes 12 as 12.0.
	Pointed bool
}

// Create starts a text map in the layout of its header, or else as numbers or
// words with spaces between them.
func Create(dst io.WriteSeeker, h *raster.Header, _ raster.Options) (raster.Writer, error) {
	layout := raster.Layout{Separator: " "}
	if h.Layout != nil {
		layout = *h.Layout
	}
	if h.Kind == raster.Characters {
		layout = raster.Layout{}
	}
	style := tableStyle(h, layout)
	// Else a single column would read back as digits, or as characters.
	style.Pointed = h.Width == 1 && layout.Separator != ""
	if style.Pointed && h.Kind == raster.Words {
		style.Start, style.Separator = "sep=,\n", ","
		style.Symbols = quoted(h.Symbols, ",")
	}
	return NewWriter(dst, h, style), nil
}

func createTable(separator string) func(io.WriteSeeker, *raster.Header, raster.Options) (raster.Writer, error) {
	return func(dst io.WriteSeeker, h *raster.Header, _ raster.Options) (raster.Writer, error) {
		return NewWriter(dst, h, tableStyle(h, raster.Layout{Separator: separator})), nil
	}
}

func tableStyle(h *raster.Header, layout raster.Layout) Style {
	layout.DecimalComma = layout.DecimalComma && !strings.HasPrefix(layout.Separator, ",")
	style := Style{Layout: layout, RowEnd: "\n", Missing: "NaN", Symbols: quoted(h.Symbols, layout.Separator)}
	if at := int(h.Type.Float(h.NoData)); h.Kind == raster.Characters && h.HasNoData && at < len(style.Symbols) {
		style.Missing = style.Symbols[at] // NaN would be three cells.
	}
	return style
}

func quoted(symbols []string, separator string) (spelled []string) {
	for _, symbol := range symbols {
		switch {
		case separator == "":
		case strings.Trim(symbol, " ") == "" && separator[0] != spaces:
			symbol = ""
		case symbol == "" || strings.ContainsAny(symbol, separator[:1]+`"',;`):
			symbol = string(appendQuoted(nil, symbol))
		}
		spelled = append(spelled, symbol)
	}
	return spelled
}

func appendQuoted(dst []byte, text string) []byte {
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func createJSON(dst io.WriteSeeker, h *raster.Header, _ raster.Options) (raster.Writer, error) {
	style := Style{Start: "[", End: "]\n", RowStart: "[", RowEnd: "]", BetweenRows: ",\n ", Missing: "null", Infinity: `"inf"`}
	style.Separator = ","
	if h.Kind == raster.Characters {
		style.RowStart, style.RowEnd, style.Separator = `"`, `"`, ""
	}
	for _, symbol := range h.Symbols {
		text, _ := json.Marshal(symbol)
		if h.Kind == raster.Characters {
			text = text[1 : len(text)-1]
		}
		style.Symbols = append(style.Symbols, string(text))
	}
	return NewWriter(dst, h, style), nil
}

type writer struct {
	Style
	out     *bufio.Writer
	header  *raster.Header
	rows    int
	line    []byte
	numbers []float64
	// spelled has the text of each sample of one byte, with the separator after it.
	spelled []string
}

// NewWriter starts a map in any style.
func NewWriter(dst io.Writer, h *raster.Header, style Style) raster.Writer {
	w := &writer{Style: style, out: bufio.NewWriterSize(dst, 64<<10), header: h}
	w.out.WriteString(w.Start)
	if h.Type.Size() == 1 && !h.Coloured {
		for bits := range uint64(256) {
			w.spelled = append(w.spelled, string(w.appendCell(nil, h.Type.FromBits(bits), false))+w.Separator)
		}
	}
	return w
}

func (w *writer) WriteRows(src raster.Band) error {
	for y := range src.Rows {
		if w.line = w.line[:0]; w.rows > 0 {
			w.line = append(w.line, w.BetweenRows...)
		}
		w.line = append(w.line, w.RowStart...)
		for x := 0; x < src.Width; x += pieceCells {
			if x > 0 {
				w.out.Write(w.line) // An error comes again at the row's end.
				w.line = w.line[:0]
			}
			if err := w.appendCells(pieceOf(src, x, y), x); err != nil {
				return err
			}
		}
		w.line = append(bytes.TrimSuffix(w.line, []byte(w.Separator)), w.RowEnd...)
		if _, err := w.out.Write(w.line); err != nil {
			return err
		}
		w.rows++
	}
	return nil
}

// pieceCells are spelled at a time, so that memory does not follow the width.
const pieceCells = 1 << 14

// pieceOf returns up to pieceCells of row y, from column x on.
func pieceOf(b raster.Band, x, y int) raster.Band {
	from, cells := y*b.Width+x, min(pieceCells, b.Width-x)
	b.Width = 1 // As a column, a band can be cut at any cell.
	b = b.Slice(from, from+cells)
	b.Width, b.Rows = cells, 1
	return b
}

// appendCells spells the piece of a row that starts at the column left.
func (w *writer) appendCells(row raster.Band, left int) error {
	line, h := w.line, w.header
	defer func() { w.line = line }()
	if w.spelled != nil {
		for _, bits := range row.Bytes {
			if text := w.spelled[bits]; len(text) == 1 {
				line = append(line, text[0])
			} else {
				line = append(line, text...)
			}
		}
		return nil
	}
	w.numbers = mem.Resize(w.numbers, row.Width)
	raster.Convert(w.numbers, row)
	noData := h.Type.Float(h.NoData)
	isPlain := w.Symbols == nil && w.CellWidth == 0 && !w.Pointed && !h.Coloured && h.Palette == nil
	for x, v := range w.numbers {
		switch whole := int64(v); {
		case isPlain && v > -1e15 && v < 1e15 && float64(whole) == v && !(h.HasNoData && v == noData):
			line = strconv.AppendInt(line, whole, 10)
		case isPlain && v-v == 0 && h.Type.IsFloat() && !w.DecimalComma && !(h.HasNoData && v == noData):
			line = raster.AppendFloat(line, v, 8*h.Type.Size())
		case w.FiniteFloats && !h.Type.IsFloat() && math.Abs(v) >= maxExact && !h.IsMissing(row.At(x)):
			return fmt.Errorf("this format cannot hold the %s of cell %d,%d exactly; write .tif, .npy or .csv instead", h.Type.AppendText(nil, row.At(x)), left+x, w.rows)
		case w.FiniteFloats && v == v && v-v != 0 && !h.IsMissing(row.At(x)):
			return fmt.Errorf("this format cannot hold the infinity of cell %d,%d; write .tif, .npy or .csv instead", left+x, w.rows)
		default:
			line = w.appendCell(line, row.At(x), h.Coloured && row.Colours[x]>>24 == 0)
		}
		line = append(line, w.Separator...)
	}
	return nil
}

func (w *writer) appendCell(dst []byte, s raster.Sample, transparent bool) []byte {
	h, start := w.header, len(dst)
	index := h.Type.Bits(s)
	switch {
	case transparent || h.IsMissing(s) || index < uint64(len(h.Palette)) && h.Palette[index].A == 0:
		dst = append(dst, w.Missing...)
	case index < uint64(len(w.Symbols)):
		dst = append(dst, w.Symbols[index]...)
	default:
		dst = w.respell(h.Type.AppendText(dst, s), start)
	}
	if short := w.CellWidth - utf8.RuneCount(dst[start:]); short > 0 {
		dst = append(dst[:start], strings.Repeat(" ", short)+string(dst[start:])...)
	}
	return dst
}

// respell adapts the number at the end of dst to the style.
func (w *writer) respell(dst []byte, start int) []byte {
	number := dst[start:]
	if w.Infinity != "" && number[len(number)-1] == 'f' {
		return append(dst[:start], strings.Replace(w.Infinity, "inf", string(number), 1)...)
	}
	if w.Pointed && !bytes.ContainsAny(number, ".ef") {
		dst = append(dst, ".0"...)
	}
	if w.DecimalComma {
		if i := bytes.IndexByte(dst[start:], '.'); i >= 0 {
			dst[start+i] = ','
		}
	}
	return dst
}

func (w *writer) Close() error {
	w.out.WriteString(w.End)
	return w.out.Flush()
}
