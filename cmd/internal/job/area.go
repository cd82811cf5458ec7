package job

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/mapfile"
)

// Area is a number of cells, or an area with a unit. The zero value is none.
type Area struct {
	Cells int64
	// SquareMetres is 0 for a number of cells.
	SquareMetres float64
}

var squareMetres = map[string]float64{"ha": 1e4, "acre": 4046.8564224, "acres": 4046.8564224, "ac": 4046.8564224}

// ParseArea reads a whole number from least up, or an area such as 5ha or 2km2.
func ParseArea(text string, least int64) (a Area, err error) {
	number, unit := splitUnit(text)
	if unit == "" {
		if err = ParseWhole(&a.Cells, text, least); err != nil {
			err = fmt.Errorf("%w, or an area with a unit, as 5ha, 2km2 or 100um2", err)
		}
		return a, err
	}
	size, known := squareMetres[strings.ToLower(unit)]
	for _, power := range []string{"^2", "2", "²"} {
		if side, isSquare := strings.CutSuffix(unit, power); isSquare && !known {
			metres := mapfile.MetresIn(side)
			size, known = metres*metres, metres > 0
		}
	}
	n, err := strconv.ParseFloat(number, 64)
	if a.SquareMetres = n * size; !known {
		return a, fmt.Errorf("%s is no unit of area; there are ha, acre, and km2, m2, cm2, mm2, um2, nm2, ft2 and in2", unit)
	} else if err != nil || !(a.SquareMetres > 0 && a.SquareMetres <= math.MaxFloat64) {
		return a, errors.New("an area must be above 0")
	}
	return a, nil
}

// splitUnit parts a number, or a list of them, from the letters after it.
func splitUnit(text string) (number, unit string) {
	for i, r := range text {
		isExponent := (r == 'e' || r == 'E') && strings.IndexAny(text[i+1:], digits+"+-") == 0
		if unicode.IsLetter(r) && !isExponent {
			return strings.TrimSpace(text[:i]), strings.TrimSpace(text[i:])
		}
	}
	return text, ""
}

// ParseCellSize reads W[,H][UNIT].
func ParseCellSize(text string) (*mapfile.CellSize, error) {
	numbers, unit := splitUnit(text)
	parts, sizes := strings.Split(numbers, ","), [2]float64{}
	for i := range sizes {
		sizes[i], _ = strconv.ParseFloat(strings.TrimSpace(parts[min(i, len(parts)-1)]), 64)
	}
	switch {
	case len(parts) == 3:
		return nil, errors.New("a third size is that of a volume, and maps have two")
	case len(parts) > 3 || !(min(sizes[0], sizes[1]) > 0) || unit != "" && mapfile.MetresIn(unit) == 0:
		return nil, errors.New("it must be a size above 0, or a width and a height, and perhaps km, m, cm, mm, um, nm, ft or in: 30m, 0.65um or 2,3mm")
	}
	return &mapfile.CellSize{Width: sizes[0], Height: sizes[1], Unit: unit}, nil
}

// AreaLimits are the least and the greatest area of a region, where 0 is no limit.
// Those with a unit are in MinArea and MaxArea as cells too, unless the cells
// differ in size: they are then in MinTrue and MaxTrue, in m².
type AreaLimits struct {
	MinArea, MaxArea int64
	MinTrue, MaxTrue float64
}

// areaLimits needs the size of a cell only for an area that has a unit.
func (r *Result) areaLimits(least, most Area) (AreaLimits, error) {
	limits := AreaLimits{MinArea: least.Cells, MaxArea: most.Cells}
	if least.SquareMetres == 0 && most.SquareMetres == 0 {
		return limits, nil
	}
	if r.Sizes != nil {
		limits.MinTrue, limits.MaxTrue = least.SquareMetres, most.SquareMetres
		return limits, nil
	}
	w := r.Header.World
	metres := mapfile.MetresIn(w.Unit())
	if w.Unit() == "degree" {
		return limits, fmt.Errorf("%s is in longitude and latitude, so an area with a unit needs --geodesic", r.Header.Name)
	} else if metres == 0 {
		return limits, fmt.Errorf("an area with a unit needs the size of a cell with its unit, which %s does not give; --cell-size does, as 30m", r.Header.Name)
	}
	// An area of a whole number of cells must not miss it by a rounding.
	const rounding, mostCells = 1e-9, 1 << 62
	cell := w.CellArea() * metres * metres
	if least.SquareMetres != 0 {
		limits.MinArea = int64(min(math.Ceil(least.SquareMetres/cell*(1-rounding)), mostCells))
	}
	if most.SquareMetres != 0 {
		if limits.MaxArea = int64(min(most.SquareMetres/cell*(1+rounding), mostCells)); limits.MaxArea == 0 {
			return limits, fmt.Errorf("--max-area is less than one cell of %s, which has %s m²", r.Header.Name, words.Rounded(cell))
		}
	}
	return limits, nil
}
