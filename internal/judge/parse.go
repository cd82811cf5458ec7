package judge

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
)

// Input is a parsed input.
type Input struct {
	// Problem is the layout that the input turned out to have.
	Problem Problem
	Boards  []*Board
	// Form is how a board of surrounded was written.
	Form Form
	// Warnings are the broken guarantees that show without solving.
	Warnings []*Fault
}

type parser struct {
	Input
	lines
	checker
}

// Parse reads an input of p. The result refers to data, which is not changed.
// Memory is taken only for rows that are there, whatever a header claims.
func Parse(p Problem, data []byte) (*Input, *Fault) {
	text := decode(data)
	text = text[:len(text):len(text)]
	ps := &parser{Input: Input{Problem: p}, lines: lines{rest: text}}
	peek := ps.lines
	first, ok := peek.next()
	if !ok {
		return nil, Place{1, 1}.Faultf("the input is empty")
	}
	if p.Kind == Fire {
		ps.Problem = fireLayout(p, first, text)
		if ps.Problem.Name != p.Name && !p.general {
			ps.warn(first.Faultf("the input has the layout of %s, not of %s", ps.Problem.Name, p.Name))
		}
	}
	ps.alphabet = ps.Problem.alphabet()
	read := ps.cases
	if p.Kind == Surrounded {
		read = ps.surrounded
	}
	if fault := read(); fault != nil {
		return nil, fault
	}
	return &ps.Input, nil
}

func (ps *parser) warn(f *Fault) { ps.Warnings = append(ps.Warnings, f) }

// fireLayout tells the layouts apart by the first line and by the characters
// that are most used, so that one stray character is reported as such.
func fireLayout(named Problem, first line, text []byte) Problem {
	lead := func(bapc, uva string) int { return bytes.Count(text, []byte(bapc)) - bytes.Count(text, []byte(uva)) }
	if bytes.ContainsFunc(first.text, isBlank) {
		if named.widthFirst && lead("@", "J") > 0 {
			return fireBAPC // which lacks its count
		}
		return fire
	}
	votes := lead("@", "J")
	if votes == 0 {
		votes = lead("*", "F")
	}
	switch {
	case votes > 0:
		return fireBAPC
	case votes == 0 && (named.Counted || !isNumber(first.text)):
		return named
	}
	return fireUVa
}

func isNumber(text []byte) bool { return len(bytes.TrimLeft(text, "0123456789")) == 0 }

func (ps *parser) cases() *Fault {
	count := 1
	if p := ps.Problem; p.Counted {
		l, _ := ps.next()
		numbers, fault := parseNumbers(l, 1, "the number of cases")
		if fault != nil {
			return fault
		}
		count = numbers[0].value
		if count == 0 {
			ps.warn(l.Faultf("there are no cases"))
		} else if p.MaxCases > 0 && count > p.MaxCases {
			ps.warn(l.Faultf("%d cases, but the judge allows %d", count, p.MaxCases))
		}
	}
	for done := range count {
		header, ok := ps.next()
		if !ok {
			return ps.end.Faultf("the input ends after %d of %s", done, plural(count, "case"))
		}
		board, fault := ps.board(header)
		if fault != nil {
			return fault
		}
		if fault := ps.checkHeroes(board, header); fault != nil {
			return fault
		}
		ps.Boards = append(ps.Boards, board)
	}
	if l, ok := ps.next(); ok {
		ps.warn(l.Faultf("%s comes after the last row that the headers announce", quote(l.text)))
	}
	return nil
}

type number struct {
	Place
	value int
}

// parseNumbers reads a line that must hold count numbers and nothing else.
func parseNumbers(l line, count int, meaning string) ([]number, *Fault) {
	numbers := make([]number, 0, count)
	for rest := l.text; len(rest) > 0 || len(numbers) < count; rest = bytes.TrimLeftFunc(rest, isBlank) {
		place, word := l.at(len(l.text)-len(rest)), rest
		if end := bytes.IndexFunc(rest, isBlank); end >= 0 {
			word = rest[:end]
		}
		rest = rest[len(word):]
		value, err := strconv.ParseUint(string(word), 10, strconv.IntSize-1)
		if errors.Is(err, strconv.ErrRange) {
			return nil, place.Faultf("the number %s is too large", quote(word))
		}
		if err != nil || len(numbers) == count {
			return nil, place.Faultf("expected %s, but the line is %s", meaning, quote(l.text))
		}
		numbers = append(numbers, number{place, int(value)})
	}
	return numbers, nil
}

func (ps *parser) board(header line) (*Board, *Fault) {
	meaning, heightAt := "the numbers of rows and columns", 0
	if ps.Problem.widthFirst {
		meaning, heightAt = "the numbers of columns and rows", 1
	}
	size, fault := parseNumbers(header, 2, meaning)
	if fault != nil {
		return nil, fault
	}
	height, width := size[heightAt], size[1-heightAt]
	if width.value == 0 || height.value == 0 {
		return nil, header.Faultf("a map needs a row and a column, but the header is %s", quote(header.text))
	}
	b := &Board{Width: width.value, Height: height.value, symbols: ps.Problem.symbols}
	b.rows = make([]line, 0, min(b.Height, len(ps.rest)/b.Width))
	for y := range b.Height {
		row, ok := ps.next()
		if !ok {
			return nil, ps.end.Faultf("the input ends after %d of the %s that line %d announces", y, plural(b.Height, "row"), header.Line)
		}
		if x := ps.firstUnknown(row.text); x == 0 && ps.Problem.Counted && isNumber(row.text[:1]) {
			return nil, row.Faultf("found %s after %d of the %s that line %d announces", quote(row.text), y, plural(b.Height, "row"), header.Line)
		} else if x >= 0 {
			return nil, ps.unknownCharacter(row, x)
		}
		if n := len(row.text); n != b.Width {
			hint := ""
			if y == 0 && n == b.Height {
				hint = " (it gives " + meaning + ", in that order)"
			}
			return nil, row.right(min(n, b.Width)).Faultf("the row has %s, but line %d announces %d%s", plural(n, "cell"), header.Line, b.Width, hint)
		}
		b.rows = append(b.rows, row)
	}
	ps.checkSide(height, "row")
	ps.checkSide(width, "column")
	return b, nil
}

func (ps *parser) unknownCharacter(l line, offset int) *Fault {
	return l.at(offset).Faultf("unknown character %s: a map of %s is made of %s",
		quoteFirst(l.text[offset:]), ps.Problem.Name, strings.Join(strings.Split(ps.alphabet, ""), " "))
}

func (ps *parser) checkSide(side number, noun string) {
	if p := ps.Problem; side.value < p.MinSide || side.value > p.MaxSide {
		ps.warn(side.Faultf("%s, but the judge allows %d to %d", plural(side.value, noun), p.MinSide, p.MaxSide))
	}
}

func (ps *parser) checkHeroes(b *Board, header line) *Fault {
	p := ps.Problem
	own := p.Symbol(Hero)
	if p.Kind == Sheep {
		other := p.symbols[Hero][1]
		if at, found := b.first(other); found {
			if _, mixed := b.first(own); mixed {
				ps.warn(b.Place(at).Faultf("sheep are written both as %c and as %c", own, other))
			} else if !p.general {
				ps.warn(b.Place(at).Faultf("a sheep is written as %c, but problem %s writes %c", other, p.number, own))
			}
		}
		return nil
	}
	wanted := "one person"
	if p.Kind == Jailbreak {
		wanted = "two prisoners"
	}
	count := 0
	for at := range b.positions(own) {
		if count++; count > p.Heroes {
			return b.Place(at).Faultf("one %c too many: a map has exactly %s", own, wanted)
		}
	}
	if count < p.Heroes {
		return header.Faultf("this map needs exactly %s (%c), but has %d", wanted, own, count)
	}
	return nil
}
