package casegen

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/lazy"
)

// GridName is the name of every problem that [Grid] makes.
const GridName = "grid"

// GridOptions describe any problem on a grid, in the words of the flags of stress.
type GridOptions struct {
	// Cells is characters, or words and ranges with commas.
	Cells string
	// Needs and Regions are CELL:N[..M], and Pins X,Y=CELL. A need or a pin may name
	// a cell that Cells lacks, which then stands nowhere else.
	Needs, Regions, Pins []string
	MinSize, MaxSize     image.Point
	Square               bool
	// Header is the first line, with {h} and {w}. There is none if it is empty.
	Header string
	// Layout is plain, spaced or json. If empty, it is the first that suits the cells.
	Layout string
}

// mostCells is four times the largest map that judges set.
const mostCells = 1 << 22

// Grid returns the problem that o describes. Its errors name the flags.
func Grid(o GridOptions) (*Problem, error) {
	a, err := parseAlphabet(o.Cells)
	if err != nil {
		return nil, fmt.Errorf("--cells %s: %w", o.Cells, err)
	}
	g := &gridProblem{alphabet: a, listed: a.len}
	g.Problem = Problem{Name: GridName, Ordered: true, JSON: o.Layout == "json", shapes: gridShapes(), draw: g.drawValid}
	for cell := range min(a.len, 3) {
		g.Plain = append(g.Plain, cell)
	}
	if err := g.setSizes(o); err != nil {
		return nil, err
	}
	for _, rule := range []struct {
		flag  string
		texts []string
		add   func(string) error
	}{{"--need", o.Needs, g.addNeed}, {"--regions", o.Regions, g.addRegions}, {"--at", o.Pins, g.addPin}} {
		for _, text := range rule.texts {
			if err := rule.add(text); err != nil {
				return nil, fmt.Errorf("%s %s: %w", rule.flag, text, err)
			}
		}
	}
	if g.Format, err = formatter(a, o); err != nil {
		return nil, err
	}
	if err := g.prepare(); err != nil {
		return nil, err
	}
	return &g.Problem, nil
}

func (g *gridProblem) setSizes(o GridOptions) error {
	least, most := o.MinSize, o.MaxSize
	if g.Square = o.Square; o.Square {
		least.X, most.X = max(least.X, least.Y), min(most.X, most.Y)
		least.Y, most.Y = least.X, most.X
	}
	switch {
	case least.X > most.X || least.Y > most.Y:
		return fmt.Errorf("no map is from --min-size %dx%d to --max-size %dx%d", least.X, least.Y, most.X, most.Y)
	case most.X > mostCells/most.Y:
		return fmt.Errorf("--max-size %dx%d is too large: a map has at most %d cells, as 2048x2048", most.X, most.Y, mostCells)
	}
	g.MinSize, g.MaxSize = least, most
	return nil
}

// cell adds a word to the alphabet if need be.
func (g *gridProblem) cell(word string) (Cell, error) {
	if cell, ok := g.alphabet.find(word); ok {
		return cell, nil
	}
	err := g.alphabet.add(word)
	return g.alphabet.len - 1, err
}

var quotaPattern = lazy.Regexp(`^(.+):(\d{1,9})(\.\.(\d{1,9})?)?$`)

func (g *gridProblem) parseQuota(text string) (q quota, err error) {
	parts := quotaPattern().FindStringSubmatch(text)
	if parts == nil {
		return q, errors.New("it must be CELL:N or CELL:N..M, as S:1 or F:0..3")
	}
	q.least, _ = strconv.Atoi(parts[2])
	if q.most = q.least; parts[3] != "" {
		q.most, _ = strconv.Atoi(cmp.Or(parts[4], strconv.Itoa(unbounded)))
	}
	if q.most < q.least {
		return q, errors.New("the range must go up")
	}
	if q.cell, err = g.cell(parts[1]); err != nil {
		return q, err
	}
	_, isNeeded := quotaOf(g.needs, q.cell)
	if _, hasRegions := quotaOf(g.regions, q.cell); isNeeded || hasRegions {
		return q, errors.New("a cell takes one --need or --regions")
	}
	return q, nil
}

const unbounded = math.MaxInt32

func (g *gridProblem) addNeed(text string) error {
	q, err := g.parseQuota(text)
	g.needs = append(g.needs, q)
	return err
}

func (g *gridProblem) addRegions(text string) error {
	q, err := g.parseQuota(text)
	if g.regions = append(g.regions, q); err == nil && q.cell >= g.listed {
		return errors.New("the cell must be one of --cells")
	}
	return err
}

var pinPattern = lazy.Regexp(`^ *(-?\d{1,9}) *, *(-?\d{1,9}) *=(.+)$`)

func (g *gridProblem) addPin(text string) (err error) {
	parts := pinPattern().FindStringSubmatch(text)
	if parts == nil {
		return errors.New("it must be X,Y=CELL, as 0,0=S or -1,-1=G")
	}
	var p pin
	p.at.X, _ = strconv.Atoi(parts[1])
	p.at.Y, _ = strconv.Atoi(parts[2])
	if !p.on(g.MaxSize).In(image.Rectangle{Max: g.MaxSize}) {
		return fmt.Errorf("it is off the largest map, of %dx%d; X and Y count from 0", g.MaxSize.X, g.MaxSize.Y)
	}
	p.cell, err = g.cell(parts[3])
	g.pins = append(g.pins, p)
	return err
}

var placeholder = lazy.Regexp(`\{[A-Za-z]+\}`)

func formatter(a *alphabet, o GridOptions) (func([]*Map) []byte, error) {
	for _, name := range placeholder().FindAllString(o.Header, -1) {
		if name != "{h}" && name != "{w}" {
			return nil, fmt.Errorf("--header has %s, and knows only {h} for the rows and {w} for the columns", name)
		}
	}
	var start, rowStart, between, rowEnd, betweenRows, end string
	switch {
	case o.Layout == "json":
		start, rowStart, between, rowEnd, betweenRows, end = "[", "[", ",", "]", ",", "]\n"
	case o.Layout != "spaced" && a.isNarrow():
		rowEnd = "\n"
	case o.Layout == "plain":
		return nil, errors.New("--layout plain would run cells of several characters together; use spaced or json")
	case a.hasSpace():
		return nil, errors.New("a cell holds a space, which in spaced rows parts the cells; use --layout json")
	default:
		between, rowEnd = " ", "\n"
	}
	if o.Header != "" {
		start = strings.ReplaceAll(o.Header, `\n`, "\n") + "\n" + start
	}
	return func(cases []*Map) []byte {
		m := cases[0]
		text := []byte(strings.NewReplacer("{h}", strconv.Itoa(m.Height), "{w}", strconv.Itoa(m.Width)).Replace(start))
		for y := range m.Height {
			if y > 0 {
				text = append(text, betweenRows...)
			}
			text = append(text, rowStart...)
			for x, cell := range m.Row(y) {
				if x > 0 {
					text = append(text, between...)
				}
				text = a.write(text, cell, o.Layout == "json")
			}
			text = append(text, rowEnd...)
		}
		return append(text, end...)
	}, nil
}
