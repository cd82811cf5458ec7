// Package movingai reads and writes the maps of the MovingAI pathfinding benchmarks.
package movingai

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/charset"
	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

const name = "MovingAI map"

// Format is the MovingAI format.
var Format = &raster.Format{Name: "movingai", Extensions: []string{".map"}, Sniff: sniff, Open: open, Create: create}

// Ground and swamp can be walked on. Water can be entered only from water, so
// it counts as closed. The format has no #, which fill may be told to write.
const (
	terrain  = ".GS@OTW#"
	walkable = ".GS"
)

var start = lazy.Regexp(`^(?i)\s*type[ \t]+\S+\s+(height|width)\s`)

func sniff(head []byte) bool { return start().Match(charset.Decode(head)) }

type reader struct {
	header  raster.Header
	options raster.Options
	lines   *text.Lines
	// index has 1 more than the sample of each character.
	index [256]uint8
	rows  int
}

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	stream, err := text.Decode(src.Stream, nil)
	if err != nil {
		return nil, err
	}
	r := &reader{options: o, lines: text.NewLines(stream, o)}
	r.header = raster.Header{
		Kind: raster.Characters, Layout: &raster.Layout{},
		Symbols: strings.Split(terrain, ""), Open: strings.Split(walkable, ""), Wall: "@",
	}
	for i, b := range []byte(terrain) {
		r.index[b] = uint8(i + 1)
	}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	h := &r.header
	if src.Size >= 0 && int64(h.Width)*int64(h.Height) > src.Size {
		return nil, raster.Broken(name, "the header says %d×%d cells, but the file has only %d bytes", h.Width, h.Height, src.Size)
	}
	return r, nil
}

func (r *reader) readHeader() error {
	sides := map[string]*int{"width": &r.header.Width, "height": &r.header.Height}
	for {
		line, err := r.nextLine()
		if err == io.EOF {
			return raster.Broken(name, "the file ends before the line \"map\"")
		} else if err != nil {
			return err
		}
		fields := strings.Fields(strings.ToLower(string(line)))
		switch {
		case len(fields) == 2 && fields[0] == "type":
		case len(fields) == 2 && sides[fields[0]] != nil:
			n, err := strconv.ParseInt(fields[1], 10, 32)
			if err != nil || n < 1 {
				return raster.Broken(name, "line %d: %s is not a size", r.lines.Number, text.Excerpt(line))
			}
			*sides[fields[0]] = int(n)
		case slices.Equal(fields, []string{"map"}) && r.header.Width > 0 && r.header.Height > 0:
			return nil
		default:
			return raster.Broken(name, "line %d: %s comes where the height, the width and then \"map\" are due", r.lines.Number, text.Excerpt(line))
		}
	}
}

// nextLine passes over blank lines and trailing spaces.
func (r *reader) nextLine() (line []byte, err error) {
	for len(line) == 0 && err == nil {
		line, err = r.lines.Next()
		line = bytes.TrimRight(line, " \t")
	}
	return line, err
}

func (r *reader) Header() *raster.Header { return &r.header }

func (r *reader) ReadRows(dst raster.Band) error {
	h := &r.header
	for y := range dst.Rows {
		line, err := r.nextLine()
		switch {
		case err == io.EOF:
			return raster.Broken(name, "the file ends after %d of its %d rows", r.rows, h.Height)
		case err != nil:
			return err
		case len(line) != h.Width:
			return raster.Broken(name, "line %d has %d cells, but the width is %d", r.lines.Number, len(line), h.Width)
		}
		row := dst.Bytes[y*h.Width:][:len(line)]
		for x, b := range line {
			if r.index[b] == 0 {
				return raster.Broken(name, "line %d, column %d: %s is none of %s (%s %s takes any character)",
					r.lines.Number, x+1, text.Excerpt(line[x:x+1]), terrain, r.options.Setting("Format", "text"), r.options.Setting("Text.SkipRows", "4"))
			}
			row[x] = r.index[b] - 1
		}
		r.rows++
	}
	if r.rows < h.Height {
		return nil
	}
	if _, err := r.nextLine(); err == nil {
		return raster.Broken(name, "line %d is one row more than the height, %d", r.lines.Number, h.Height)
	} else if err != io.EOF {
		return err
	}
	return nil
}

func create(dst io.WriteSeeker, h *raster.Header, _ raster.Options) (raster.Writer, error) {
	symbols := slices.Clone(h.Symbols)
	if h.Open == nil {
		for i, symbol := range symbols {
			symbols[i] = map[string]string{"#": "@", ".": ".", " ": "."}[symbol]
		}
	}
	if len(symbols) == 0 || slices.Contains(symbols, "") {
		return nil, errors.New(".map holds only MovingAI's terrain, or a drawing in # and dots; write .txt or .csv instead")
	}
	header := fmt.Sprintf("type octile\nheight %d\nwidth %d\nmap\n", h.Height, h.Width)
	return text.NewWriter(dst, h, text.Style{Start: header, RowEnd: "\n", Symbols: symbols}), nil
}
