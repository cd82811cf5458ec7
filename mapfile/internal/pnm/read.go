// Package pnm reads and writes the Netpbm formats: PBM, PGM and PPM, and for
// reading PAM and PFM as well.
package pnm

import (
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const name = "PNM"

// Format reads the whole family. It writes a PPM if the map has colours, and a
// PGM otherwise.
var Format = &raster.Format{
	Name: "pnm", Extensions: []string{".pnm"}, Sniff: sniff, Open: open,
	Types: types, Create: createEither,
}

// sniff asks for more than the magic number, with which a table could start.
func sniff(head []byte) bool {
	if len(head) < 4 || head[0] != 'P' || !strings.Contains("1234567fF", string(head[1])) || !isSpace(head[2]) && head[2] != '#' {
		return false
	}
	for _, c := range head[2:] {
		if !isSpace(c) {
			return c == '#' || isDigit(c) || head[1] == '7' && strings.Contains("WHDMT", string(c))
		}
	}
	return false
}

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }
func isDigit(c byte) bool { return c-'0' <= 9 }

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	if err := pixel.CheckChoice("page", o.Page, 1); err != nil {
		return nil, err
	}
	magic, err := src.Stream.Peek(2)
	if err != nil {
		return nil, pixel.Cut(err, name, "the header")
	}
	kind := magic[1]
	if magic[0] != 'P' || !strings.Contains("1234567fF", string(kind)) {
		return nil, raster.Broken(name, "it starts with %q, not with P1 to P7, Pf or PF", magic)
	}
	floats := kind == 'f' || kind == 'F'
	in, err := pixel.NewInput(src, floats)
	if err != nil {
		return nil, err
	}
	p := parser{in: in}
	rows := p.header(kind)
	if p.err != nil {
		return nil, p.err
	}
	if err := pixel.CheckSize(name, int64(rows.Width), int64(rows.Height)); err != nil {
		return nil, err
	}
	if l := rows.Layout; o.Band == 0 && l.Channels > l.ModelChannels() && !l.Alpha {
		o.Warn("the file has %d bands; reading the first (%s chooses)", l.Channels, o.Setting("Band", ""))
	}
	if kind <= '3' {
		return openPlain(rows, in, o)
	}
	return rows.Open(in, o)
}

// parser reads the words of a header, and stops at its first error.
type parser struct {
	in  *pixel.Input
	err error
}

func (p *parser) header(kind byte) pixel.Rows {
	rows := pixel.Rows{Format: name, Layout: pixel.Layout{Model: pixel.Grey, Channels: 1, BigEndian: true}}
	l := &rows.Layout
	p.word()
	if kind == '7' {
		p.pamFields(&rows)
		return rows
	}
	rows.Width, rows.Height = p.number("width", math.MaxInt32), p.number("height", math.MaxInt32)
	if kind == '3' || kind == '6' || kind == 'F' {
		l.Model, l.Channels = pixel.RGB, 3
	}
	switch kind {
	case '1', '4':
		l.Model, l.Bits = pixel.WhiteIsZero, 1
	case 'f', 'F':
		word := p.word()
		scale, err := strconv.ParseFloat(word, 64)
		if err != nil || !(scale < 0 || scale > 0) {
			p.fail("the scale is %q, not a positive or negative number", word)
		}
		l.Model, l.Encoding, l.Bits, l.BigEndian, rows.BottomUp = pixel.Numbers, pixel.Float, 32, scale > 0, true
	default:
		p.maximum(l)
	}
	return rows
}

func (p *parser) pamFields(rows *pixel.Rows) {
	l, tuple := &rows.Layout, ""
	for word := p.word(); word != "ENDHDR" && p.err == nil; word = p.word() {
		switch word {
		case "WIDTH":
			rows.Width = p.number("width", math.MaxInt32)
		case "HEIGHT":
			rows.Height = p.number("height", math.MaxInt32)
		case "DEPTH":
			l.Channels = p.number("depth", math.MaxUint16)
		case "MAXVAL":
			p.maximum(l)
		case "TUPLTYPE":
			tuple = p.word()
		default:
			p.fail("the header has an unknown field, %q", word)
		}
	}
	if l.Bits == 0 {
		p.fail("the header has no MAXVAL")
	}
	if l.Channels >= 3 && (strings.HasPrefix(tuple, "RGB") || tuple == "" && l.Channels == 3) {
		l.Model = pixel.RGB
	}
	l.Alpha = strings.HasSuffix(tuple, "_ALPHA") && l.Channels > l.ModelChannels()
}

func (p *parser) maximum(l *pixel.Layout) {
	l.White, l.Bits = uint32(p.number("maximum value", math.MaxUint16)), 8
	if l.White > 255 {
		l.Bits = 16
	}
}

func (p *parser) fail(cause string, args ...any) {
	if p.err == nil {
		p.err = raster.Broken(name, cause, args...)
	}
}

func (p *parser) number(what string, greatest int) int {
	word := p.word()
	n, err := strconv.Atoi(word)
	if err != nil || n < 1 || n > greatest {
		p.fail("the %s is %q, not a number from 1 to %d", what, word, greatest)
	}
	return n
}

// word returns the next word, and consumes the one space or comment after it.
func (p *parser) word() string {
	const longest = 40
	var word []byte
	for p.err == nil && len(word) < longest {
		c, err := p.in.ReadByte()
		if c == '#' {
			c, err = skipComment(p.in)
		}
		if err != nil {
			p.err = pixel.Cut(err, name, "the header")
		} else if !isSpace(c) {
			word = append(word, c)
		} else if len(word) > 0 {
			if c == '\r' {
				p.dropLineFeed()
			}
			return string(word)
		}
	}
	p.fail("the header has a word that starts with %q and goes on", word)
	return ""
}

// dropLineFeed takes CR LF for one line end. The format would have the LF be the
// first sample, which shifts every row of a file that was written on Windows.
// A real sample of 10 is not lost in silence: the file then comes out too short.
func (p *parser) dropLineFeed() {
	if next, _ := p.in.Peek(1); len(next) == 1 && next[0] == '\n' {
		p.in.Discard(1)
	}
}

// skipComment returns the line end of a comment.
func skipComment(in io.ByteReader) (byte, error) {
	for {
		if c, err := in.ReadByte(); err != nil || c == '\n' || c == '\r' {
			return c, err
		}
	}
}
