package mapfile

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Value is what a cell holds.
type Value struct {
	// Text is a number with all its digits, a character, a word, a colour as
	// #rrggbb, or free, occupied or unknown.
	Text string
	// IsNumber is set if Text is a finite number, written as JSON writes one.
	IsNumber bool
	// Missing is set for no-data.
	Missing bool
}

// String returns the value as a message shows it: no-data as nodata, and in
// quotes any symbol that is not a plain word. It is safe to print on a terminal.
func (v Value) String() string {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	switch {
	case v.Missing:
		return noDataName
	case v.IsNumber || v.Text != "" && !strings.ContainsFunc(v.Text, isOdd):
		return v.Text
	}
	quoted := strconv.QuoteToGraphic(v.Text)
	return "'" + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`) + "'"
}

// MarshalJSON gives a number, a string, or null for no-data.
func (v Value) MarshalJSON() ([]byte, error) {
	switch {
	case v.Missing:
		return []byte("null"), nil
	case v.IsNumber:
		return []byte(v.Text), nil
	}
	return json.Marshal(v.Text)
}

// ValueOf returns what a cell of [Map.Classes] stands for in a map with the header h.
func ValueOf[T grid.Number](h *Header, class T) Value {
	switch t := h.stored.Type; {
	case h.stored.Coloured:
		return colourValue(uint32(class))
	case t.IsFloat():
		return h.valueOf(t.Sample(float64(class)))
	case class < 0:
		return h.valueOf(t.FromBits(uint64(int64(class))))
	default:
		return h.valueOf(t.FromBits(uint64(class)))
	}
}

const noDataName = "nodata"

var occupancyNames = map[string]float64{"free": raster.Free, "occupied": raster.Occupied, "unknown": raster.Unknown}

func (h *Header) valueOf(s raster.Sample) Value {
	t := h.stored.Type
	number, missing := t.Float(s), h.stored.IsMissing(s)
	switch {
	case h.hasSymbols() && t.Bits(s) < uint64(len(h.stored.Symbols)):
		return Value{Text: h.stored.Symbols[t.Bits(s)], Missing: missing}
	case h.Kind == Palette && t.Bits(s) < uint64(len(h.stored.Palette)):
		missing = missing || h.stored.Palette[t.Bits(s)].A == 0
	case h.Kind == Occupancy:
		for name, named := range occupancyNames {
			if number == named {
				return Value{Text: name, Missing: missing}
			}
		}
	}
	return Value{Text: string(t.AppendText(nil, s)), IsNumber: number-number == 0, Missing: missing}
}

func colourValue(c uint32) Value {
	alpha, text := c>>24, fmt.Sprintf("#%06x", c&0xffffff)
	if alpha != 0xff {
		text += fmt.Sprintf("%02x", alpha)
	}
	return Value{Text: text, Missing: alpha == 0}
}

// symbolNumbers returns the number that each symbol spells, or NaN.
func (h *Header) symbolNumbers() []float64 {
	numbers := make([]float64, len(h.stored.Symbols))
	for i, symbol := range h.stored.Symbols {
		numbers[i] = math.NaN()
		if n, ok := parseNumber(symbol); ok {
			numbers[i], _ = n.Float64()
		}
	}
	return numbers
}
