package render

import (
	"bufio"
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
	var tiles *sheet
	if s.Depth > 0 && t.Colours != NoColour {
		s, tiles = s.textSheet(max(reduced/2, 1))
	} else if s.Depth > 0 {
		s, tiles = s.textSheet(reduced)
	}
	if tiles != nil {
		whole = reduced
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
	} else if shown != nil && shown.kind == costs {
		shown = nil
	}
	if s.regions != nil {
		scene, regions := *s, *s.regions
		s, scene.regions, regions.Outlined = &scene, &regions, false
	}
	var v *view
	if layout, fits := s.fitCells(whole, t.Colours != NoColour); fits {
		v = newView(s, 1, shown, 0)
		v.clearGaps(tiles)
		v.respell(layout)
		if t.Colours == NoColour {
			p.plainCells(v, layout)
		} else {
			p.colouredCells(v, layout)
		}
	} else {
		v = newView(s, max(ceilDiv(s.Width, reduced), ceilDiv(s.Height, 2*maxLines), 1), shown, 0)
		v.halved = true
		v.clearGaps(tiles)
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

// ownText returns the map's own text for a cell, or "" if it has none.
func (s *Scene) ownText(at int, layout cellLayout) string {
	if s.Base.Text == nil {
		return ""
	}
	text := printable(s.Base.Text(at%s.Width, at/s.Width))
	if layout.initials {
		return firstCharacter(text)
	}
	return text
}

func (p *printer) pad(text string, layout cellLayout) {
	p.WriteString(strings.Repeat(" ", max(layout.columns-uniseg.StringWidth(text), 0)))
}

func (p *printer) plainCells(v *view, layout cellLayout) {
	taken := map[string]bool{} // by regions or a field, so the map's own text must give way
	for at := range v.bare {
		if symbol, rank := v.answerSymbol(at); rank == groundRank {
			taken[symbol] = true
		}
	}
	for at := range v.bare {
		text, rank := v.answerSymbol(at)
		if rank == noSymbol {
			if text = v.ownText(at, layout); text == "" || taken[text] {
				text = v.bareSymbol(at)
			}
		}
		p.WriteString(text)
		if (at+1)%v.columns == 0 {
			p.endLine()
		} else {
			p.pad(text, layout)
		}
	}
}

// colouredCells leaves regions and fields to the colours, so the map's own
// characters stay. One empty cell of each region holds its number.
func (p *printer) colouredCells(v *view, layout cellLayout) {
	filler, busy := v.fillers(), make([]bool, len(v.bare))
	for at := range busy {
		busy[at] = v.Base.Text != nil && !filler[v.Base.Text(at%v.columns, at/v.columns)]
	}
	numbers := map[int]string{}
	for label, spot := range v.numberSpots(busy) {
		if spot.depth > 0 && len(v.regions.id(uint32(label))) <= layout.columns {
			numbers[spot.at] = v.regions.id(uint32(label))
		}
	}
	for at := range v.bare {
		text, rank := v.answerSymbol(at)
		back, strength := v.topColour(at), uint8(255)
		switch {
		case rank >= routeRank:
		case numbers[at] != "":
			text = numbers[at]
		default:
			if text = v.ownText(at, layout); !busy[at] || v.flags[at]&hasWall != 0 {
				strength = 60
			}
		}
		p.setColours(back.mix(back.lettering(), strength), back)
		p.WriteString(text)
		p.pad(text, layout)
		if (at+1)%v.columns == 0 {
			p.endLine()
		}
	}
}

// topColour returns a block's colour where a route has to take a whole block.
func (v *view) topColour(at int) rgb {
	if _, rank := v.answerSymbol(at); rank == routeRank {
		return v.routeColour()
	}
	return v.colour(at)
}
