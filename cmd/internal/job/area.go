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

// Area is a number of cells, or an area or a volume with a unit. The zero value is none.
type Area struct {
	Cells int64
	// These are 0 for a number of cells.
	SquareMetres, CubicMetres float64
}

var squareMetres = map[string]float64{"ha": 1e4, "acre": 4046.8564224, "acres": 4046.8564224, "ac": 4046.8564224}

var cubicMetres = map[string]float64{"l": 1e-3, "ml": 1e-6, "cc": 1e-6, "ul": 1e-9, "µl": 1e-9, "μl": 1e-9, "nl": 1e-12, "pl": 1e-15, "fl": 1e-18}

// sizeOfUnit takes units with names of their own, or else a power of a unit of length. It returns 0 for none.
func sizeOfUnit(unit string, named map[string]float64, power float64, marks ...string) float64 {
	for _, mark := range marks {
		if side, found := strings.CutSuffix(unit, mark); found {
			return math.Pow(mapfile.MetresIn(side), power)
		}
	}
	return named[strings.ToLower(unit)]
}

// ParseArea reads a whole number from least up, or an area such as 5ha or 2km2, or a volume such as 100um3.
func ParseArea(text string, least int64) (a Area, err error) {
	number, unit := splitUnit(text)
	if unit == "" {
		if err = ParseWhole(&a.Cells, text, least); err != nil {
			err = fmt.Errorf("%w, or an area with a unit, as 5ha, 2km2 or 100um2", err)
		}
		return a, err
	}
	square, cubic := sizeOfUnit(unit, squareMetres, 2, "^2", "2", "²"), sizeOfUnit(unit, cubicMetres, 3, "^3", "3", "³")
	n, err := strconv.ParseFloat(number, 64)
	if a.SquareMetres, a.CubicMetres = n*square, n*cubic; square+cubic == 0 {
		return a, fmt.Errorf("%s is no unit of area; there are ha, acre, and km2, m2, cm2, mm2, um2, nm2, ft2 and in2, and for a volume ml, ul, mm3, um3 and so on", unit)
	} else if err != nil || !(a.amount() > 0 && a.amount() <= math.MaxFloat64) {
		return a, errors.New("an area must be above 0")
	}
	return a, nil
}

// amount returns whichever of the two sizes with a unit is set.
func (a Area) amount() float64 { return a.SquareMetres + a.CubicMetres }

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

// ParseCellSize reads W[,H[,D]][UNIT].
func ParseCellSize(text string) (*mapfile.CellSize, error) {
	numbers, unit := splitUnit(text)
	parts, sizes := strings.Split(numbers, ","), [3]float64{}
	ok := len(parts) <= len(sizes) && (unit == "" || mapfile.MetresIn(unit) != 0)
	for i := 0; ok && i < len(parts); i++ {
		sizes[i], _ = strconv.ParseFloat(strings.TrimSpace(parts[i]), 64)
		ok = sizes[i] > 0
	}
	if !ok {
		return nil, errors.New("it must be a size above 0, or a width, a height and for a volume a depth, and perhaps km, m, cm, mm, um, nm, ft or in: 30m, 0.65um or 2,2,5mm")
	}
	return &mapfile.CellSize{Width: sizes[0], Height: sizes[1], Depth: sizes[2], Unit: unit}, nil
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
	power, example, unit := 2.0, "30m", "m²"
	switch {
	case least.amount() == 0 && most.amount() == 0:
		return limits, nil
	case r.IsVolume() && least.SquareMetres+most.SquareMetres != 0:
		return limits, fmt.Errorf("%s is a volume, so a region's size is in cells or in a unit such as um3, mm3 or ml", r.Header.Name)
	case r.IsVolume():
		power, example, unit = 3, "0.5,0.5,2um", "m³"
	case least.CubicMetres+most.CubicMetres != 0:
		return limits, fmt.Errorf("%s is a map, so a region has an area and no volume; --volume reads a stack as one", r.Header.Name)
	}
	if r.Sizes != nil {
		limits.MinTrue, limits.MaxTrue = least.SquareMetres, most.SquareMetres
		return limits, nil
	}
	w := r.Header.World
	metres := mapfile.MetresIn(w.Unit())
	if w.Unit() == "degree" {
		return limits, fmt.Errorf("%s is in longitude and latitude, so an area with a unit needs --geodesic", r.Header.Name)
	} else if metres == 0 || sizeOfCell(r.Header, w) == 0 {
		return limits, fmt.Errorf("an area with a unit needs the size of a cell with its unit, which %s does not give; --cell-size does, as %s", r.Header.Name, example)
	}
	// An area of a whole number of cells must not miss it by a rounding.
	const rounding, mostCells = 1e-9, 1 << 62
	cell := sizeOfCell(r.Header, w) * math.Pow(metres, power)
	if least.amount() != 0 {
		limits.MinArea = int64(min(math.Ceil(least.amount()/cell*(1-rounding)), mostCells))
	}
	if most.amount() != 0 {
		if limits.MaxArea = int64(min(most.amount()/cell*(1+rounding), mostCells)); limits.MaxArea == 0 {
			return limits, fmt.Errorf("--max-area is less than one cell of %s, which has %s %s", r.Header.Name, words.Rounded(cell), unit)
		}
	}
	return limits, nil
}
