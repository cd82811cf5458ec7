package picture

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

// Terminal describes where text goes. The zero value suits a file or a pipe.
type Terminal struct {
	// Columns is the width to keep within. If it is 0, a map of up to 256
	// columns is written whole and a wider one is reduced to 100.
	Columns int
	Colours Colours
}

// Colours is how many colours a terminal may be sent.
type Colours int

// The choices of Colours.
const (
	NoColour Colours = iota
	Colours256
	TrueColour
)

const (
	wholeColumns   = 256
	reducedColumns = 100
	maxLines       = 1000
)

// WriteText draws the scene in characters: the title, the map and the legend.
func (s *Scene) WriteText(w io.Writer, t Terminal) error {
	if err := s.validate(); err != nil {
		return err
	}
	whole, reduced := t.Columns, t.Columns
	if t.Columns <= 0 {
		whole, reduced = wholeColumns, reducedColumns
	}
	p := &printer{Writer: bufio.NewWriter(w), colours: t.Colours, fore: unset, back: unset}
	for _, text := range []string{s.Title, s.Caption} {
		if text != "" {
			p.WriteString(clean(text))
			p.endLine()
		}
	}
	shown := s.field
	if t.Colours != NoColour {
		shown = s.stillField()
	}
	var v *view
	if layout, fits := s.fitCells(whole, t.Colours != NoColour); fits {
		v = newView(s, 1, shown, 0)
		p.cells(v, layout)
	} else {
		v = newView(s, max(ceilDiv(s.Width, reduced), ceilDiv(s.Height, 2*maxLines), 1), shown, 0)
		p.halfBlocks(v)
	}
	p.legend(v, reduced)
	return p.Flush()
}

// A cellLayout gives every cell the same number of columns.
type cellLayout struct {
	columns  int
	initials bool // whether words are cut to their first character
}

// fitCells returns the roomiest layout that fits, if there is one.
func (s *Scene) fitCells(columns int, coloured bool) (cellLayout, bool) {
	if s.Width > columns || s.Height > maxLines {
		return cellLayout{}, false
	}
	word, initial, hasWords := 1, 1, false
	seen := map[string]bool{}
	measure := func(text string) {
		if !seen[text] {
			seen[text] = true
			text = printable(text)
			first := firstCharacter(text)
			word, initial = max(word, uniseg.StringWidth(text)), max(initial, uniseg.StringWidth(first))
			hasWords = hasWords || first != text
		}
	}
	for _, set := range s.sets {
		measure(set.symbol())
	}
	for y := 0; y < s.Height && s.Base.Text != nil; y++ {
		for x := range s.Width {
			measure(s.Base.Text(x, y))
		}
	}
	switch {
	case hasWords && s.Width*(word+1) <= columns:
		return cellLayout{word + 1, false}, true
	case coloured && s.Width*max(initial, 2) <= columns: // two columns make a square
		return cellLayout{max(initial, 2), true}, true
	case coloured && s.Base.Text == nil:
		return cellLayout{}, false
	}
	return cellLayout{initial, true}, s.Width*initial <= columns
}

func (p *printer) cells(v *view, layout cellLayout) {
	taken := map[string]bool{} // by regions or a field, so the map's own text must give way
	for at := range v.bare {
		if symbol, rank := v.answerSymbol(at); rank == groundRank && p.colours == NoColour {
			taken[symbol] = true
		}
	}
	for y := range v.rows {
		for x := range v.columns {
			at := y*v.columns + x
			own := ""
			if v.Base.Text != nil {
				if own = printable(v.Base.Text(x, y)); layout.initials {
					own = firstCharacter(own)
				}
			}
			symbol, rank := v.answerSymbol(at)
			switch {
			case p.colours != NoColour:
				symbol = p.colourCell(v, at, own, symbol, rank)
			case rank == noSymbol && (own == "" || taken[own]):
				symbol = v.bareSymbol(at)
			case rank == noSymbol:
				symbol = own
			}
			p.WriteString(symbol)
			if x < v.columns-1 || p.colours != NoColour {
				p.WriteString(strings.Repeat(" ", max(layout.columns-uniseg.StringWidth(symbol), 0)))
			}
		}
		p.endLine()
	}
}

// colourCell sets a cell's colours and returns its text. Colour tells regions
// and fields, so there the map's own characters stay.
func (p *printer) colourCell(v *view, at int, own, symbol string, rank rank) string {
	back := v.topColour(at)
	if rank >= routeRank {
		p.setColours(back.lettering(), back)
		return symbol
	}
	strength := uint8(255)
	if isFiller(own) || v.flags[at]&hasWall != 0 {
		strength = 60
	}
	p.setColours(back.mix(back.lettering(), strength), back)
	if own == "" {
		return " "
	}
	return own
}

// isFiller reports whether a character only says floor or wall.
func isFiller(text string) bool { return text == "." || text == "#" || text == " " || text == "" }

// topColour returns a block's colour where a route has to take a whole block.
func (v *view) topColour(at int) rgb {
	if _, rank := v.answerSymbol(at); rank == routeRank {
		return routeColour
	}
	return v.colour(at)
}

// halfBlocks draws two rows of blocks on each line.
func (p *printer) halfBlocks(v *view) {
	for y := 0; y < v.rows; y += 2 {
		for x := range v.columns {
			upper := y*v.columns + x
			lower := upper + v.columns
			switch {
			case p.colours == NoColour:
				p.WriteString(v.plainPair(upper, lower))
			case y+1 == v.rows:
				p.setColours(v.topColour(upper), unset)
				p.WriteString("▀")
			default:
				p.setColours(v.topColour(upper), v.topColour(lower))
				p.WriteString("▀")
			}
		}
		p.endLine()
	}
}

// plainPair returns one character for two blocks; lower may be off the map.
func (v *view) plainPair(upper, lower int) string {
	symbol, rank := v.answerSymbol(upper)
	hasLower := lower < len(v.bare)
	if hasLower {
		if other, otherRank := v.answerSymbol(lower); otherRank > rank {
			symbol, rank = other, otherRank
		}
	}
	top, bottom := v.isSolid(upper), hasLower && v.isSolid(lower)
	switch {
	case rank != noSymbol && uniseg.StringWidth(symbol) > 1:
		return "?"
	case rank != noSymbol:
		return symbol
	case top && bottom:
		return "█"
	case top:
		return "▀"
	case bottom:
		return "▄"
	}
	return " "
}

func (p *printer) legend(v *view, columns int) {
	used := 0
	makeRoom := func(width int) {
		if used > 0 && used+3+width > columns {
			p.endLine()
			used = 0
		} else if used > 0 {
			p.WriteString("   ")
			used += 3
		}
		used += width
	}
	for _, e := range v.legend() {
		if p.colours == NoColour {
			if e.symbol != "" {
				text := e.symbol + " " + e.name
				makeRoom(uniseg.StringWidth(text))
				p.WriteString(text)
			}
			continue
		}
		before, after, sample, colours := "", " "+e.name, "  ", e.colours
		switch {
		case e.isRamp():
			before, after, sample, colours = e.name+" "+e.low+" ", " "+e.high, " ", nil
			for i := 0; i < len(e.colours); i += 2 {
				colours = append(colours, e.colours[i])
			}
		case len(colours) > 1:
			sample = " "
		}
		makeRoom(uniseg.StringWidth(before+after) + len(sample)*len(colours))
		p.WriteString(before)
		for _, c := range colours {
			p.setColours(p.fore, c)
			p.WriteString(sample)
		}
		p.setColours(unset, unset)
		p.WriteString(after)
	}
	if v.step > 1 {
		note := fmt.Sprintf("(a character is %d×%d cells)", v.step, 2*v.step)
		makeRoom(uniseg.StringWidth(note))
		p.WriteString(note)
	}
	if used > 0 {
		p.endLine()
	}
}
