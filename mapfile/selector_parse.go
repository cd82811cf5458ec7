package mapfile

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

// ParseSelector reads a selector for the map src. What it is depends on the kind:
//
//	Characters        a set of characters         #    .ov
//	Words             words, with commas          W,DOOR    blank    nodata
//	Numbers           values, ranges, comparisons 1    41..43,90    >127    >otsu    !=0    nodata
//	Picture, Palette  the same, or how it looks   #ff0000    dark    light
//	Occupancy         the same, or a state        free    occupied    unknown
//
// Commas mean "or", and a value may start with =. A cell without data is picked
// only by nodata, or by the no-data value itself. Only otsu looks at the cells.
// A selector that matches no cell is not an error: [Summarize] tells what the
// map does hold.
func ParseSelector(src Source, selector string) (*Selector, error) {
	h, err := headerOf(src)
	if err != nil {
		return nil, err
	}
	p := parser{Header: h, src: src}
	if selector == "" {
		return nil, errors.New("the selector is empty")
	}
	if p.Kind == Characters {
		p.samples = symbolKeys(&p.stored, text.Cells(selector)...)
		return newSelector(&p.stored, Value{Text: selector}.String(), p.choice), nil
	}
	terms := strings.Split(selector, ",")
	if p.Kind == Words && symbolKeys(&p.stored, selector) != nil {
		terms = []string{selector}
	}
	for _, term := range terms {
		if err := p.add(strings.TrimSpace(term)); err != nil {
			if p.readErr != nil {
				return nil, p.readErr
			}
			return nil, p.errorf("the selector %s: %w", Value{Text: selector}, err)
		}
	}
	if strings.ContainsFunc(selector, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		selector = Value{Text: selector}.String()
	}
	if p.otsu != nil {
		selector += " (" + p.otsu.Text('g', -1) + ")"
	}
	return newSelector(&p.stored, selector, p.choice), nil
}

type parser struct {
	*Header
	choice
	src     Source
	otsu    *big.Float
	readErr error
}

func symbolKeys(h *raster.Header, symbols ...string) keySet {
	wanted := make([]string, len(symbols))
	for i, symbol := range symbols {
		wanted[i] = text.Plain(symbol)
	}
	return indicesWhere(len(h.Symbols), func(i int) bool { return slices.Contains(wanted, text.Plain(h.Symbols[i])) })
}

func (p *parser) choose(keys keySet) { p.samples = p.samples.union(keys) }

func (p *parser) add(term string) error {
	if p.Kind == Words {
		p.addWord(term)
		return nil
	}
	t := p.stored.Type
	name := strings.ToLower(strings.TrimPrefix(term, "="))
	state, isState := occupancyNames[name]
	switch {
	case name == "":
		return errors.New("a value is missing")
	case isNoDataName(name):
		p.missing = true
	case isState && p.Kind == Occupancy:
		p.choose(equalTo(t, state))
	case (name == "dark" || name == "light") && p.Kind != Occupancy:
		return p.addShade(name == "dark")
	case name[0] == '#' && (p.Kind == Picture || p.Kind == Palette):
		return p.addColour(name)
	case name == "otsu":
		return p.addComparison(">otsu")
	default:
		return p.addComparison(term)
	}
	return nil
}

func isNoDataName(name string) bool {
	return slices.Contains([]string{noDataName, "no-data", "nan", "na"}, strings.ToLower(name))
}

// addWord takes a term as a word of the map if it can. Failing that, it is a
// name, or a comparison that goes by the words that are numbers.
func (p *parser) addWord(term string) {
	word := strings.TrimPrefix(term, "=")
	keys := symbolKeys(&p.stored, term)
	if keys == nil {
		keys = symbolKeys(&p.stored, word)
	}
	switch {
	case isNoDataName(word) && keys.without(missingKeys(&p.stored)) == nil:
		p.missing = true
	case keys != nil:
		p.choose(keys)
	case word == "blank":
		p.choose(symbolKeys(&p.stored, ""))
	case !strings.Contains(strings.ToLower(term), "otsu"):
		const t = raster.Float64
		if matching, _, err := p.comparison(t, term); err == nil {
			numbers := p.symbolNumbers()
			p.choose(indicesWhere(len(numbers), func(i int) bool { return matching.contains(keyOf(t, t.Sample(numbers[i]))) }))
		}
	}
}

func (p *parser) addComparison(term string) error {
	t := p.stored.Type
	byLook := p.Kind == Palette && strings.Contains(strings.ToLower(term), "otsu")
	if byLook {
		t = raster.Uint8
	}
	keys, isValue, err := p.comparison(t, term)
	switch {
	case byLook:
		keys = p.paletteKeys(func(c color.NRGBA) bool { return keys.contains(uint64(brightness(c))) })
	case isValue:
		p.named = p.named.union(keys)
	}
	p.choose(keys)
	return err
}

// comparison reads a value, a range or a comparison.
func (p *parser) comparison(t raster.Type, term string) (keys keySet, isValue bool, err error) {
	number := strings.TrimLeft(term, "<>=!")
	operator := strings.TrimSuffix(term, number)
	if strings.Contains(number, "..") && (operator == "" || operator == "=") {
		keys, err = p.between(t, number)
		return keys, false, err
	}
	n, err := p.number(number)
	if err != nil {
		return nil, false, err
	}
	less, equal, greater := compare(t, n)
	switch operator {
	case "", "=", "==":
		return equal, true, nil
	case "!=":
		return less.union(greater), false, nil
	case "<":
		return less, false, nil
	case "<=":
		return less.union(equal), false, nil
	case ">":
		return greater, false, nil
	case ">=":
		return greater.union(equal), false, nil
	}
	return nil, false, fmt.Errorf("%s is no comparison: use =, !=, <, <=, > or >=", operator)
}

func (p *parser) between(t raster.Type, span string) (keySet, error) {
	first, last, _ := strings.Cut(span, "..")
	if first == "" || last == "" || last[0] == '.' {
		return nil, errors.New("a range is two numbers with two dots between them, as in 41..43")
	}
	from, err := p.number(first)
	if err != nil {
		return nil, err
	}
	to, err := p.number(last)
	if err != nil {
		return nil, err
	}
	if from.Cmp(to) > 0 {
		return nil, fmt.Errorf("the range runs backwards: write %s..%s", last, first)
	}
	below, _, _ := compare(t, from)
	_, _, above := compare(t, to)
	return numberKeys(t).without(below).without(above), nil
}

func (p *parser) number(word string) (*big.Float, error) {
	word = strings.TrimSpace(word)
	if n, ok := parseNumber(word); ok {
		return n, nil
	}
	if state, ok := occupancyNames[strings.ToLower(word)]; ok && p.Kind == Occupancy {
		return big.NewFloat(state), nil
	}
	if strings.EqualFold(word, "otsu") {
		if p.otsu == nil {
			var threshold float64
			threshold, p.readErr = otsuThreshold(p.src)
			p.otsu = big.NewFloat(threshold)
		}
		return p.otsu, p.readErr
	}
	advice := "the map holds numbers, so write a value, a range or a comparison, as in 1, 41..43,90 or '>127'"
	switch p.Kind {
	case Picture, Palette:
		advice = "the map is a picture, so write dark, light, a colour such as '#ff0000', or a value, a range or a comparison such as '>127'"
	case Occupancy:
		advice = "this is a ROS map, so write free, occupied or unknown"
	}
	return nil, fmt.Errorf("%s is not a number; %s", Value{Text: word}, advice)
}

func (p *parser) paletteKeys(test func(color.NRGBA) bool) keySet {
	return indicesWhere(len(p.stored.Palette), func(i int) bool { return test(p.stored.Palette[i]) })
}

func (p *parser) addShade(dark bool) error {
	t := p.stored.Type
	darkKeys := keySet{{0, signBit(t) - 1}}
	switch {
	case p.Kind == Palette:
		darkKeys = p.paletteKeys(func(c color.NRGBA) bool { return brightness(c) < 128 })
	case p.Kind == Picture:
		darkKeys, _, _ = compare(t, big.NewFloat(float64(p.stored.White)/2))
	case t.IsFloat():
		return errors.New("floats have no range to call dark or light; write a comparison, as in '<0.5' or '>otsu'")
	}
	if dark {
		p.choose(darkKeys)
	} else {
		p.choose(numberKeys(t).without(darkKeys))
	}
	return nil
}

// parseColour reads #rgb, #rrggbb or #rrggbbaa.
func parseColour(word string) (color.NRGBA, error) {
	digits := word[1:]
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if len(digits) == 6 {
		digits += "ff"
	}
	rgba, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) != 8 {
		return color.NRGBA{}, fmt.Errorf("%s is not a colour such as '#ff0000'", Value{Text: word})
	}
	return unpackColour(uint32(rgba>>8 | rgba<<24)), nil
}

// addColour takes a colour at any opacity but none.
func (p *parser) addColour(word string) error {
	want, err := parseColour(word)
	if err != nil {
		return err
	}
	switch {
	case p.Kind == Palette:
		p.choose(p.paletteKeys(func(c color.NRGBA) bool { return c.R == want.R && c.G == want.G && c.B == want.B }))
	case p.stored.Coloured:
		p.colours = p.colours.union(only(uint64(packColour(want) &^ alphaBits)))
	case want.R == want.G && want.G == want.B:
		// Deep samples are of this grey if they round to it.
		scale, t := float64(p.stored.White)/255, p.stored.Type
		below, _, _ := compare(t, big.NewFloat(math.Ceil((float64(want.R)-0.5)*scale)))
		upTo, _, _ := compare(t, big.NewFloat(math.Ceil((float64(want.R)+0.5)*scale)))
		p.choose(upTo.without(below))
	}
	return nil
}
