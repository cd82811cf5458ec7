package job

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/job/tables"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// A costTable gives the cost of each value that it has a row for.
type costTable map[string]tables.Cost

// costKey spells a number in one way, and a colour in lower case.
func costKey(text string, number float64, isNumber bool) string {
	if isNumber {
		return words.Exact(number + 0) // and not -0
	}
	if len(text) >= len("#rrggbb") && text[0] == '#' {
		return strings.ToLower(text)
	}
	return text
}

func (r *run) readCostTable(name string) (costTable, error) {
	data, err := r.readText(name, nil)
	if err != nil {
		return nil, err
	}
	rows, err := tables.ParseCosts(data)
	table := costTable{}
	for _, row := range rows {
		number, isNumber := row.Number()
		key := costKey(row.Value, number, isNumber)
		if earlier, again := table[key]; again && earlier.Cost != row.Cost {
			return nil, fmt.Errorf("lines %d and %d give the value %s different costs", earlier.Line, row.Line, row.Value)
		}
		table[key] = row
	}
	return table, err
}

func (t *Terrain) applyCostTable(m *mapfile.Map, engine int64) error {
	if err := t.run.takeFor(t.Header, cellBytes(t.Header, 8), engine); err != nil {
		return err
	}
	costs, err := t.lookUpCosts(t.Moving.CostTable, m, t.chosen)
	t.costs = costsOf[float64]{costs}
	return err
}

// lookUpCosts prices some cells by their values in m, with the table of that name.
// A cell that has no data, or that is a wall in a drawing, needs no row.
func (r *Result) lookUpCosts(name string, m *mapfile.Map, cells *grid.Mask) (*grid.Grid[float64], error) {
	table, err := r.run.readCostTable(name)
	if err != nil {
		return nil, fmt.Errorf("--cost-table %s: %w", displayName(name), err)
	}
	const mostLacking = 30
	var lacking []mapfile.Value
	costOf := func(value mapfile.Value) float64 {
		number, err := strconv.ParseFloat(value.Text, 64)
		row, found := table[costKey(value.Text, number, err == nil)]
		if found && !value.Missing {
			return row.Cost
		}
		if !value.Missing && (value.Text != "#" || !r.Selection.IsDefault) {
			lacking = append(lacking, value)
		}
		return math.Inf(1)
	}
	costs, keyAt, known := grid.New[float64](m.Width, m.Height), sampleKeys(m), map[uint64]float64{}
	lastKey, cost, isFirst := uint64(0), 0.0, true
	for cell := range cells.Cells() {
		i := cell.Y*m.Width + cell.X
		if key := keyAt(i); key != lastKey || isFirst {
			var isKnown bool
			if cost, isKnown = known[key]; !isKnown {
				if cost = costOf(m.At(cell.X, cell.Y)); len(lacking) > mostLacking {
					break
				}
				known[key] = cost
			}
			lastKey, isFirst = key, false
		}
		costs.Cells[i] = cost
	}
	if len(lacking) == 0 {
		return costs, nil
	}
	var names []string
	for _, value := range slices.SortedFunc(slices.Values(lacking[:min(len(lacking), mostLacking)]), compareCells) {
		names = append(names, value.String())
	}
	if len(lacking) > mostLacking {
		names = append(names, "others")
	}
	advice := "a row with an empty cost closes such cells"
	if row, found := table.firstWord(); found && !HoldsSymbols(&m.Header) {
		advice = fmt.Sprintf("the value on line %d, %.40q, is not a number", row.Line, row.Value)
	}
	return nil, fmt.Errorf("--cost-table %s has no row for %s, which %s holds; %s", displayName(name), words.List(names, "and"), m.Name, advice)
}

// firstWord returns the first row whose value is neither a number nor a colour.
func (t costTable) firstWord() (first tables.Cost, found bool) {
	for _, row := range t {
		if _, isNumber := row.Number(); !isNumber && row.Value[0] != '#' && (!found || row.Line < first.Line) {
			first, found = row, true
		}
	}
	return first, found
}
