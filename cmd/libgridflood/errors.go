package main

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"strings"
	"syscall"

	"github.com/gridflood/gridflood/grid"
)

// exception is an error that names its own class, one of Python's built-in ones.
type exception struct{ class, message string }

func (e *exception) Error() string { return e.message }

// refusal is the panic by which a reader of arguments ends a call, so that a
// function need not test each one. It goes no further than [call.run].
type refusal struct{ error }

func refuse(class, format string, args ...any) {
	check(&exception{class, fmt.Sprintf(format, args...)})
}

// check ends the call with err, unless that is nil.
func check(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

// must is check for a function that also returns a value.
func must[T any](v T, err error) T {
	check(err)
	return v
}

// raise replaces the results with an exception.
func (c *call) raise(err error) {
	c.returned = 0
	class, message := "ValueError", err.Error()
	if e, ok := errors.AsType[*exception](err); ok {
		class = e.class
	} else if e, ok := errors.AsType[*grid.CellError](err); ok {
		message = strings.Replace(message, fmt.Sprintf("%d,%d", e.Cell.X, e.Cell.Y), c.position(e.Cell), 1)
	} else if errors.Is(err, grid.ErrTooLarge) {
		class = "MemoryError"
	} else if errno, ok := errors.AsType[syscall.Errno](err); ok {
		class = "OSError"
		c.returnInteger("errno", int(errno))
	} else if _, ok := errors.AsType[*fs.PathError](err); ok {
		class = "OSError"
	}
	c.returnText("exception", class)
	c.returnText("message", message)
}

// position writes a cell as Python would index it.
func (c *call) position(p image.Point) string {
	if c.axes == 1 {
		return fmt.Sprint(p.X)
	}
	return fmt.Sprintf("(%d, %d)", p.Y, p.X)
}
