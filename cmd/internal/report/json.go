package report

import (
	"encoding/json"
	"fmt"
	"image"
	"strconv"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/mapfile"
)

// Long lists are put together by hand and written as they come: they could fill
// the memory, and encoding/json would take longer than finding them.

// json writes a report on one line.
func (p *Printer) json(report any) error {
	encoder := json.NewEncoder(p.Out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// openObject appends an object that has members, less its closing brace.
func openObject(b []byte, object any) []byte {
	b = appendJSON(b, object)
	return b[:len(b)-1]
}

// appendJSON takes a value that always marshals.
func appendJSON(b []byte, value any) []byte {
	text, _ := json.Marshal(value)
	return append(b, text...)
}

func appendWhole(b []byte, prefix string, n int64) []byte {
	return strconv.AppendInt(append(b, prefix...), n, 10)
}

// appendNumber writes what JSON has no number for as a string: "+Inf", "-Inf" or "NaN".
func appendNumber(b []byte, prefix string, x float64) []byte {
	if b = append(b, prefix...); x-x != 0 {
		return strconv.AppendQuote(b, words.Exact(x))
	}
	return words.AppendExact(b, x)
}

// positions writes a list of cells after a prefix: their centres, if world is not nil.
func (p *Printer) positions(prefix string, world *mapfile.World, cells []image.Point) {
	p.Out.WriteString(prefix + "[")
	for i, cell := range cells {
		b, open := p.Out.AvailableBuffer(), ",["[1-min(i, 1):]
		if world == nil {
			b = appendWhole(appendWhole(b, open, int64(cell.X)), ",", int64(cell.Y))
		} else {
			x, y := world.Centre(cell)
			b = appendNumber(appendNumber(b, open, x), ",", y)
		}
		p.Out.Write(append(b, ']'))
	}
	p.Out.WriteByte(']')
}

// worldPositions writes a member "world" with the unit and a list of cells, if
// the result has a world.
func (p *Printer) worldPositions(r *job.Result, key string, cells []image.Point) {
	if r.World != nil {
		p.positions(fmt.Sprintf(`,"world":{"unit":%q,%q:`, r.UnitName(), key), r.World, cells)
		p.printf("}")
	}
}
