// Package cells compares, selects and orders the cells of grids of any number type,
// for the packages that label them.
package cells

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/gridflood/gridflood/grid"
)

// TypeOf returns the type of the cells of g, which must be a *grid.Grid of numbers.
func TypeOf(g any) (reflect.Type, error) {
	t := reflect.TypeOf(g)
	if t != nil && t.Kind() == reflect.Pointer && t.Elem().PkgPath() == gridPackage && strings.HasPrefix(t.Elem().Name(), "Grid[") {
		if cell := t.Elem().Field(0).Type.Elem(); cell.Kind() >= reflect.Int && cell.Kind() <= reflect.Float64 {
			return cell, nil
		}
	}
	return nil, fmt.Errorf("the values are a %T, not a *grid.Grid of a number type", g)
}

var gridPackage = reflect.TypeFor[grid.Mask]().PkgPath()

// IsFloat reports whether T has fractions.
func IsFloat[T grid.Number]() bool { return T(1)/2 != 0 }

// Key is the same for two values exactly if [Equal] says that they are.
func Key[T grid.Number](value T) uint64 {
	switch {
	case !IsFloat[T]() || value == 0:
		return uint64(value)
	case value != value:
		return math.Float64bits(math.NaN())
	}
	return math.Float64bits(float64(value))
}

// FromKey returns the value that has a key.
func FromKey[T grid.Number](key uint64) T {
	if IsFloat[T]() {
		return T(math.Float64frombits(key))
	}
	return T(key)
}

// Order returns a number that rises with a key's value.
func Order[T grid.Number](key uint64) uint64 {
	const sign = 1 << 63
	var zero T
	switch {
	case IsFloat[T]() && key >= sign:
		return ^key
	case zero-1 < 0:
		return key ^ sign
	}
	return key
}
