package text

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/gridflood/gridflood/internal/charset"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Two separators are special: none makes each character a cell, and spaces
// stands for any run of spaces and tabs.
const (
	none   byte = 0
	spaces byte = ' '
)

// firstCharacter returns the size of the first character of text, as a reader
// sees it: with its accents, or an emoji with its modifiers.
func firstCharacter(text []byte) int {
	_, size := utf8.DecodeRune(text)
	if size == len(text) || text[size] < utf8.RuneSelf {
		return size
	}
	if next, _ := utf8.DecodeRune(text[size:]); next >= 0x2500 && next < 0x2600 {
		return size // Box drawing and blocks join nothing.
	}
	cluster, _, _, _ := uniseg.FirstGraphemeCluster(text, -1)
	return len(cluster)
}

// bytesOf spares a long line a copy. The result is only to be read.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// Cells returns the characters of text.
func Cells(text string) []string { return firstCharacters(text, len(text)) }

func firstCharacters(text string, most int) (cells []string) {
	for rest := bytesOf(text); len(rest) > 0 && len(cells) < most; {
		size := firstCharacter(rest)
		cells, rest = append(cells, string(rest[:size])), rest[size:]
	}
	return cells
}

// Plain returns the one spelling of all that look like symbol.
func Plain(symbol string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch r {
		case '\ufe0e', '\ufe0f': // variation selectors
			return -1
		case '\u00a0':
			return ' '
		}
		return r
	}, symbol))
}

func isPadding(b, separator byte) bool { return b == ' ' || b == '\t' && separator != '\t' }

func trimEnd(line []byte) []byte { return bytes.TrimRight(line, " \t") }

func isBlank(line []byte) bool { return len(trimEnd(line)) == 0 }

// cutCell returns the first cell of line, without padding or quotes, and what
// follows its separator. more is false if it is the last.
func cutCell(line []byte, separator byte) (cell, rest []byte, more bool) {
	for len(line) > 0 && isPadding(line[0], separator) {
		line = line[1:]
	}
	if end := plainSize(line, separator); end > 0 && end+1 < len(line) && line[end] == separator && (separator != spaces || line[end+1] > ' ') {
		return line[:end], line[end+1:], true
	}
	endsCell := func(b byte) bool { return b == separator || separator == spaces && b == '\t' }
	end := 0
	quoted, size := cutQuoted(line)
	if size > 0 {
		for end = size; end < len(line) && !endsCell(line[end]) && isPadding(line[end], separator); {
			end++
		}
		// A lone quote in a table of single characters is a character.
		if end < len(line) && !endsCell(line[end]) || len(quoted) > 0 && endsCell(quoted[0]) && separator == spaces && len(quoted) > 1 {
			size, end = 0, 0
		}
	}
	for end < len(line) && !endsCell(line[end]) {
		end++
	}
	if cell = line[:end]; size > 0 {
		cell = quoted
	}
	cell = bytes.Trim(cell, " \t")
	if separator == spaces {
		rest = bytes.TrimLeft(line[end:], " \t")
		return cell, rest, len(rest) > 0
	}
	return cell, line[min(end+1, len(line)):], end < len(line)
}

// plainSize counts the bytes before the first separator, space or quote.
func plainSize(line []byte, separator byte) int {
	for i, b := range line {
		if b == separator || b <= '"' || b == '\'' {
			return i
		}
	}
	return len(line)
}

// cutQuoted returns the text in the quotes that line starts with, and their size, or 0.
func cutQuoted(line []byte) (text []byte, size int) {
	if len(line) < 2 || line[0] != '"' && line[0] != '\'' {
		return nil, 0
	}
	quote, doubled := line[:1], false
	for i := 1; i < len(line); i++ {
		switch {
		case line[i] != quote[0]:
		case i+1 < len(line) && line[i+1] == quote[0]:
			i, doubled = i+1, true
		case doubled:
			return bytes.ReplaceAll(line[1:i], bytes.Repeat(quote, 2), quote), i + 1
		default:
			return line[1:i], i + 1
		}
	}
	return nil, 0
}

// split returns the cells of a line of the sample. Each takes a string, so of a
// very long line it gives only the first.
func split(line string, separator byte) (cells []string) {
	const most = 1 << 16
	if separator == none {
		return firstCharacters(strings.TrimRight(line, " \t"), most)
	}
	for rest, more := bytesOf(line), true; more && len(cells) < most; {
		var cell []byte
		cell, rest, more = cutCell(rest, separator)
		cells = append(cells, string(cell))
	}
	return cells
}

// hasNoCells reports whether a line is separators, padding and empty quotes alone.
func hasNoCells(line []byte, separator byte) bool {
	for more := true; more; {
		var cell []byte
		if cell, line, more = cutCell(line, separator); len(cell) > 0 {
			return false
		}
	}
	return true
}

// excerpt quotes the start of some text from the file, for a message.
func excerpt[T string | []byte](text T) string {
	const most = 40
	runes := []rune(string(text[:min(len(text), utf8.UTFMax*most+1)]))
	if len(runes) > most {
		runes = append(runes[:most], '…')
	}
	return strconv.QuoteToGraphic(string(runes))
}

// Excerpt quotes the start of some text from the file, for a message.
func Excerpt(text []byte) string { return excerpt(text) }

// symbols numbers the characters or words of a map as they first come.
type symbols struct {
	list  []string
	index map[string]int
}

const maxSymbols = 1 << 16

func (s *symbols) add(symbol []byte) (int, error) {
	if i, ok := s.index[string(symbol)]; ok {
		return i, nil
	}
	switch {
	case !utf8.Valid(symbol):
		return 0, errNotUTF8
	case bytes.ContainsFunc(symbol, unicode.IsControl), bytes.Contains(symbol, []byte(charset.Mark)):
		return 0, fmt.Errorf("%s holds a control character", excerpt(symbol))
	case len(s.index) >= maxSymbols:
		return 0, fmt.Errorf("the map has more than %d different symbols", maxSymbols)
	case s.index == nil:
		s.index = map[string]int{}
	}
	plain := Plain(string(symbol))
	i, ok := s.index[plain]
	if !ok {
		i, s.list = len(s.list), append(s.list, string(symbol))
	}
	s.index[plain], s.index[string(symbol)] = i, i
	return i, nil
}

func (s *symbols) sampleType() raster.Type {
	return raster.Narrowest(0, float64(max(0, len(s.list)-1)))
}

// setIndex stores the number of a symbol in a row.
func setIndex(row raster.Band, x, index int) {
	if row.Type == raster.Uint8 {
		row.Bytes[x] = uint8(index)
	} else {
		raster.View[uint16](row)[x] = uint16(index)
	}
}
