package casegen

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// An alphabet numbers the values that a problem's cells can hold.
type alphabet struct {
	terms []term
	len   Cell
	// ofCharacters says that digits are characters like any other, and no numbers.
	ofCharacters bool
}

// A term is a word or, if that is empty, the whole numbers from one to another, up or down.
type term struct {
	first    Cell
	word     string
	from, to int64
}

const (
	// greatestEnd bounds a range, so that its length and the next cell's number cannot overflow.
	greatestEnd = 1e18
	mostTerms   = 1000
)

// parseAlphabet reads characters, or words and ranges with commas.
func parseAlphabet(set string) (*alphabet, error) {
	a := &alphabet{ofCharacters: !strings.Contains(set, ",") && !strings.Contains(strings.Trim(set, "."), "..")}
	var items []string
	if a.ofCharacters {
		for g := uniseg.NewGraphemes(set); g.Next(); {
			items = append(items, g.Str())
		}
	} else {
		for item := range strings.SplitSeq(set, ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	for _, item := range items {
		var err error
		if from, to, _ := strings.Cut(item, ".."); from != "" && to != "" {
			err = a.addRange(strings.TrimSpace(from), strings.TrimSpace(to))
		} else {
			err = a.add(item)
		}
		if err != nil {
			return nil, err
		}
	}
	if a.len == 0 {
		return nil, errors.New("it names no cell")
	}
	return a, nil
}

// number reads a word that is a whole number as we would write it.
func (a *alphabet) number(word string) (int64, bool) {
	n, err := strconv.ParseInt(word, 10, 64)
	return n, !a.ofCharacters && err == nil && strconv.FormatInt(n, 10) == word && -greatestEnd <= n && n <= greatestEnd
}

func (a *alphabet) add(word string) error {
	if n, ok := a.number(word); ok {
		return a.addTerm(term{from: n, to: n})
	}
	switch _, known := a.find(word); {
	case word == "":
		return errors.New("a cell is empty")
	case !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsControl):
		return fmt.Errorf("the cell %q cannot be written in a row", word)
	case known:
		return fmt.Errorf("%q is listed twice; words need commas between them", word)
	}
	return a.addTerm(term{word: word})
}

func (a *alphabet) addRange(from, to string) error {
	first, isNumber := a.number(from)
	if last, ok := a.number(to); ok && isNumber {
		return a.addTerm(term{from: first, to: last})
	}
	start, end := []rune(from), []rune(to)
	if len(start) != 1 || len(end) != 1 || !unicode.IsLetter(start[0]) || !unicode.IsLetter(end[0]) || start[0] > end[0] {
		return fmt.Errorf("%s..%s is no range of whole numbers of up to 18 digits, as 0..9, or of letters, as a..z", from, to)
	}
	for letter := start[0]; letter <= end[0]; letter++ {
		if err := a.add(string(letter)); err != nil {
			return err
		}
	}
	return nil
}

func (t term) low() int64  { return min(t.from, t.to) }
func (t term) high() int64 { return max(t.from, t.to) }

func (a *alphabet) addTerm(t term) error {
	for _, old := range a.terms {
		if t.word == "" && old.word == "" && old.low() <= t.high() && t.low() <= old.high() {
			return fmt.Errorf("%d is listed twice", max(old.low(), t.low()))
		}
	}
	if len(a.terms) == mostTerms {
		return fmt.Errorf("it has more than %d words", mostTerms)
	}
	t.first = a.len
	a.terms, a.len = append(a.terms, t), a.len+t.high()-t.low()+1
	return nil
}

func (a *alphabet) find(word string) (Cell, bool) {
	n, isNumber := a.number(word)
	for _, t := range a.terms {
		if t.word == "" && isNumber && t.low() <= n && n <= t.high() {
			return t.first + max(n-t.from, t.from-n), true
		} else if t.word != "" && t.word == word {
			return t.first, true
		}
	}
	return 0, false
}

// isNarrow reports whether every cell is one character.
func (a *alphabet) isNarrow() bool {
	return !slices.ContainsFunc(a.terms, func(t term) bool {
		return uniseg.GraphemeClusterCount(t.word) > 1 || t.low() < 0 || t.high() > 9
	})
}

func (a *alphabet) hasSpace() bool {
	return slices.ContainsFunc(a.terms, func(t term) bool { return strings.ContainsFunc(t.word, unicode.IsSpace) })
}

// write appends a cell to text. In JSON, all but numbers are strings.
func (a *alphabet) write(text []byte, cell Cell, asJSON bool) []byte {
	t := a.terms[sort.Search(len(a.terms), func(i int) bool { return a.terms[i].first > cell })-1]
	switch {
	case t.word == "" && t.from <= t.to:
		return strconv.AppendInt(text, t.from+cell-t.first, 10)
	case t.word == "":
		return strconv.AppendInt(text, t.from-cell+t.first, 10)
	case !asJSON || !a.ofCharacters && strings.ContainsAny(t.word[:1], "-0123456789") && json.Valid([]byte(t.word)):
		return append(text, t.word...)
	}
	// Of what a word can hold, JSON escapes only these. A contestant's parser knows no others.
	text = append(text, '"')
	for _, c := range []byte(t.word) {
		if c == '"' || c == '\\' {
			text = append(text, '\\')
		}
		text = append(text, c)
	}
	return append(text, '"')
}
