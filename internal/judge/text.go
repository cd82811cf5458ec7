package judge

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/gridflood/gridflood/internal/charset"
)

// Place is a line and a column of the input, both from 1.
type Place struct{ Line, Column int }

// Fault is something wrong with the input: an error, or a broken guarantee.
type Fault struct {
	Place
	Reason string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", f.Line, f.Column, f.Reason)
}

// Faultf returns a fault at this place.
func (p Place) Faultf(format string, args ...any) *Fault {
	return &Fault{p, fmt.Sprintf(format, args...)}
}

func (p Place) right(columns int) Place { return Place{p.Line, p.Column + columns} }

// decode returns data as UTF-8 whose lines end in "\n". It copies only UTF-16,
// UTF-32 and text whose lines end in a lone "\r".
func decode(data []byte) []byte {
	data = charset.Decode(data)
	if first, _, _ := bytes.Cut(data, []byte("\n")); bytes.IndexByte(bytes.TrimSpace(first), '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return data
}

// isBlank also takes what a copy from a web page or a DOS file leaves unseen.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\x1a' }

// line is a line that is not blank, without the space around it.
type line struct {
	Place
	text []byte // Its capacity runs on to the end of the input.
}

// at returns the place of the byte at offset.
func (l line) at(offset int) Place { return l.right(utf8.RuneCount(l.text[:offset])) }

// lines hands out the lines of a text that are not blank.
type lines struct {
	rest   []byte
	number int
	end    Place // just past the last line handed out
}

func (s *lines) next() (line, bool) {
	for len(s.rest) > 0 {
		whole := s.rest
		if n := bytes.IndexByte(whole, '\n'); n >= 0 {
			whole, s.rest = whole[:n], whole[n+1:]
		} else {
			s.rest = nil
		}
		s.number++
		text := bytes.TrimLeftFunc(whole, isBlank)
		if len(text) == 0 {
			continue
		}
		place := Place{s.number, 1 + utf8.RuneCount(whole[:len(whole)-len(text)])}
		text = bytes.TrimRightFunc(text, isBlank)
		s.end = place.right(len(text))
		return line{place, text}, true
	}
	return line{}, false
}

// quote shows the start of text in a message, safely for a terminal.
func quote(text []byte) string {
	const most = 24
	if len(text) > most {
		return fmt.Sprintf("%q…", text[:most])
	}
	return fmt.Sprintf("%q", text)
}

// quoteFirst shows the first character of text.
func quoteFirst(text []byte) string {
	_, size := utf8.DecodeRune(text)
	return quote(text[:size])
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
