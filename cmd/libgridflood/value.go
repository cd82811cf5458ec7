package main

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
)

// value is a named argument or result, laid out as _library.py packs it.
type value struct {
	name [32]byte
	kind int64
	// integer is an integer's value, or the length of a text.
	integer int64
	number  float64
	// dtype is NumPy's code for an array's type, such as "f8".
	dtype [8]byte
	axes  int64
	// shape ends with the last axis, and has 1 for those that the array lacks.
	shape [3]int64
	// rowStride is in cells. The cells of a row have no gaps, nor have slices.
	rowStride int64
	data      unsafe.Pointer
}

// The kinds of value.
const (
	integerKind = iota
	numberKind
	textKind
	arrayKind
	flagKind // of a result; a bool argument is an integer
)

const maxResults = 48

type results [maxResults]value

func trimmed(padded []byte) string {
	if n := bytes.IndexByte(padded, 0); n >= 0 {
		padded = padded[:n]
	}
	return unsafe.String(unsafe.SliceData(padded), len(padded))
}

func (v *value) key() string { return trimmed(v.name[:]) }

// size returns the cells of an array, or the bytes of a text.
func (v *value) size() int {
	if v.kind == textKind {
		return int(v.integer)
	}
	return int(v.shape[0] * v.shape[1] * v.shape[2])
}

// argument returns nil if Python passed None, and refuses a value of another kind.
func (c *call) argument(name, wanted string, kinds ...int64) *value {
	for i := range c.arguments {
		if v := &c.arguments[i]; v.key() == name {
			if !slices.Contains(kinds, v.kind) {
				refuse("TypeError", "%s must be %s", name, wanted)
			}
			return v
		}
	}
	return nil
}

// has reports whether an argument was given, and is not None.
func (c *call) has(name string) bool {
	return c.argument(name, "", integerKind, numberKind, textKind, arrayKind) != nil
}

// integer returns 0 for None, as the other readers return their zero values.
func (c *call) integer(name string) int {
	if v := c.argument(name, "an integer", integerKind); v != nil {
		return int(v.integer)
	}
	return 0
}

func (c *call) flag(name string) bool {
	v := c.argument(name, "True or False", integerKind)
	return v != nil && v.integer != 0
}

func (c *call) number(name string) float64 {
	if v := c.argument(name, "a number", integerKind, numberKind); v != nil {
		return v.number
	}
	return 0
}

// positive is number for an option whose 0 would stand for its default in Go.
func (c *call) positive(name string) float64 {
	n := c.number(name)
	if c.has(name) && !(n > 0) {
		refuse("ValueError", "%s must be above 0, not %v", name, n)
	}
	return n
}

// bytes returns Python's own memory, which must not be changed or kept.
func (c *call) bytes(name string) []byte {
	if v := c.argument(name, "a string", textKind); v != nil {
		return unsafe.Slice((*byte)(v.data), v.integer)
	}
	return nil
}

func (c *call) text(name string) string { return string(c.bytes(name)) }

// choice returns the index of an argument among some words.
func (c *call) choice(name string, words ...string) int {
	i := slices.Index(words, c.text(name))
	if i < 0 {
		refuse("ValueError", "%s must be one of '%s', not %q", name, strings.Join(words, "', '"), c.text(name))
	}
	return i
}

func (c *call) workers() int {
	n := c.integer("workers")
	if n < 0 {
		refuse("ValueError", "workers must not be negative; None stands for all cores")
	}
	return n
}

// conn reads the connectivity, after the map.
func (c *call) conn() grid.Conn {
	n := c.integer("connectivity")
	if n < 1 || n > c.axes {
		refuse("ValueError", "connectivity must be from 1 to the number of axes, %d", c.axes)
	}
	return grid.Conn(n - 1)
}

func (c *call) result(name string, v value) {
	copy(v.name[:], name)
	if v.data != nil {
		c.pinned.Pin(v.data)
	}
	c.reply[c.returned] = v
	c.returned++
}

func (c *call) returnInteger(name string, n int) {
	c.result(name, value{kind: integerKind, integer: int64(n)})
}

func (c *call) returnFlag(name string, on bool) {
	v := value{kind: flagKind}
	if on {
		v.integer = 1
	}
	c.result(name, v)
}

func (c *call) returnNumber(name string, n float64) {
	c.result(name, value{kind: numberKind, number: n})
}

func (c *call) returnText(name, text string) {
	c.result(name, value{kind: textKind, integer: int64(len(text)), data: unsafe.Pointer(unsafe.StringData(text))})
}

// returnArray returns cells whose number Python could not know, for it to copy. The
// shape may be left out for one axis. An array of known size is better passed in.
func returnArray[T grid.Number](c *call, name string, cells []T, shape ...int) {
	if shape == nil {
		shape = []int{len(cells)}
	}
	c.returnCells(name, reflect.TypeFor[T](), unsafe.Pointer(unsafe.SliceData(cells)), shape...)
}

func (c *call) returnCells(name string, t reflect.Type, first unsafe.Pointer, shape ...int) {
	v := value{kind: arrayKind, axes: int64(len(shape)), data: first}
	v.dtype[0], v.dtype[1] = t.Kind().String()[0], '0'+byte(t.Size())
	for i, n := range shape {
		v.shape[len(v.shape)-len(shape)+i] = int64(n)
	}
	c.result(name, v)
}
