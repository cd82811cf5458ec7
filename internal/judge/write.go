package judge

import (
	"fmt"

	"github.com/gridflood/gridflood/grid"
)

// Map is a case that is still being made or changed.
type Map = grid.Grid[Cell]

// Format returns the input that holds these cases, as p's judge would give it.
func (p Problem) Format(cases []*Map) []byte {
	var text []byte
	if p.Counted {
		text = fmt.Appendln(text, len(cases))
	}
	for _, m := range cases {
		characters := grid.New[uint8](m.Width, m.Height)
		for y := range m.Height {
			row := characters.Row(y)
			for x, cell := range m.Row(y) {
				row[x] = p.symbols[cell][0]
			}
		}
		switch {
		case p.Kind == Surrounded:
			return JSON.Append(text, characters)
		case p.widthFirst:
			text = fmt.Appendln(text, m.Width, m.Height)
		default:
			text = fmt.Appendln(text, m.Height, m.Width)
		}
		text = Plain.Append(text, characters)
	}
	return text
}

// Append adds a board to text in this form, with a newline at its end.
func (f Form) Append(text []byte, board *grid.Grid[uint8]) []byte {
	if f == JSON {
		return appendJSON(text, board)
	}
	for y := range board.Height {
		if f == Plain {
			text = append(append(text, board.Row(y)...), '\n')
			continue
		}
		for _, cell := range board.Row(y) {
			text = append(text, cell, ' ')
		}
		text[len(text)-1] = '\n'
	}
	return text
}

func appendJSON(text []byte, board *grid.Grid[uint8]) []byte {
	text = append(text, '[')
	for y := range board.Height {
		if y > 0 {
			text = append(text, ',')
		}
		text = append(text, '[')
		for x, cell := range board.Row(y) {
			if x > 0 {
				text = append(text, ',')
			}
			text = append(text, '"', cell, '"')
		}
		text = append(text, ']')
	}
	return append(text, "]\n"...)
}
