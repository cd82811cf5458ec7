package judge

import (
	"bytes"
	"unicode/utf8"
)

// Form is a way to write a board of surrounded.
type Form uint8

// The forms in which a board can come.
const (
	JSON   Form = iota // [["X","O"],["O","X"]]
	Spaced             // X O
	Plain              // XO
)

// surrounded reads a board, which has no header, in any of its forms.
func (ps *parser) surrounded() *Fault {
	b := &Board{symbols: ps.Problem.symbols}
	ps.Boards = []*Board{b}
	peek := ps.lines
	first, _ := peek.next()
	read := ps.textRows
	if bytes.IndexByte(first.text, '[') >= 0 || bytes.HasPrefix(first.text, []byte("board")) {
		read = ps.jsonRows
	}
	if fault := read(b); fault != nil {
		return fault
	}
	ps.checkSide(number{first.Place, b.Height}, "row")
	if b.Height > 0 {
		ps.checkSide(number{b.rows[0].Place, b.Width}, "column")
	}
	return nil
}

func (b *Board) addRow(row line) *Fault {
	if b.Height == 0 {
		b.Width = len(row.text)
	} else if len(row.text) != b.Width {
		return row.Faultf("row %d has %s, but the first has %d", b.Height+1, plural(len(row.text), "cell"), b.Width)
	}
	b.rows = append(b.rows, row)
	b.Height++
	return nil
}

func (ps *parser) textRows(b *Board) *Fault {
	ps.Form = Plain
	for row, ok := ps.next(); ok; row, ok = ps.next() {
		if ps.firstUnknown(row.text) >= 0 {
			cells := make([]byte, 0, len(row.text)/2+1)
			for offset, r := range string(row.text) {
				if r == 'X' || r == 'O' {
					cells = append(cells, byte(r))
				} else if !isBlank(r) {
					return ps.unknownCharacter(row, offset)
				}
			}
			row.text = cells
			if b.Height == 0 {
				ps.Form = Spaced
			}
		}
		if fault := b.addRow(row); fault != nil {
			return fault
		}
	}
	return nil
}

// jsonScanner reads the one shape of JSON that a board has. encoding/json is
// many times slower at it, and cannot say where a wrong cell stands.
type jsonScanner struct {
	*lines
	place Place
	text  []byte // what is left of the current line; empty at the end of the input
}

// advance passes n bytes of ASCII and the space after them.
func (s *jsonScanner) advance(n int) {
	s.text, s.place.Column = s.text[n:], s.place.Column+n
	for len(s.text) > 0 {
		if c := s.text[0]; c > ' ' && c < utf8.RuneSelf {
			return
		}
		r, size := utf8.DecodeRune(s.text)
		if !isBlank(r) {
			return
		}
		s.text, s.place.Column = s.text[size:], s.place.Column+1
	}
	if l, ok := s.next(); ok {
		s.text, s.place = l.text, l.Place
	}
}

func (s *jsonScanner) accept(token string) bool {
	if len(s.text) < len(token) || string(s.text[:len(token)]) != token {
		return false
	}
	s.advance(len(token))
	return true
}

func (s *jsonScanner) expected(what string) *Fault {
	if len(s.text) == 0 {
		return s.place.Faultf("the input ends where %s should follow", what)
	}
	return s.place.Faultf("expected %s, but found %s", what, quote(s.text))
}

// list reads brackets around items that commas separate.
func (s *jsonScanner) list(item func() *Fault) *Fault {
	if !s.accept("[") {
		return s.expected("[")
	}
	if s.accept("]") {
		return nil
	}
	for {
		if fault := item(); fault != nil {
			return fault
		}
		if !s.accept(",") {
			break
		}
	}
	if !s.accept("]") {
		return s.expected("a comma or ]")
	}
	return nil
}

func (ps *parser) jsonRows(b *Board) *Fault {
	ps.Form = JSON
	s := &jsonScanner{lines: &ps.lines}
	s.advance(0)
	s.accept("Input:")
	if s.accept("board") && !s.accept("=") {
		return s.expected("=")
	}
	cell := func(row *line) *Fault {
		// Single quotes are how Python prints a board.
		t := s.text
		if len(t) < 3 || t[0] != '"' && t[0] != '\'' || t[2] != t[0] || t[1] != 'X' && t[1] != 'O' {
			return s.expected(`"X" or "O"`)
		}
		row.text = append(row.text, t[1])
		s.advance(3)
		return nil
	}
	fault := s.list(func() *Fault {
		row := line{s.place, make([]byte, 0, b.Width)}
		if fault := s.list(func() *Fault { return cell(&row) }); fault != nil {
			return fault
		}
		return b.addRow(row)
	})
	if fault == nil && len(s.text) > 0 {
		return s.expected("the end of the input")
	}
	return fault
}
