package main

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/lazy"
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
	class, message := "ValueError", c.inPythonsOrder(err.Error())
	if e, ok := errors.AsType[*exception](err); ok {
		class, message = e.class, e.message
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

// inPythonsOrder rewrites the cells and sizes in a message of Go's, which puts x first.
func (c *call) inPythonsOrder(message string) string {
	if c.axes == 1 {
		return sizeText().ReplaceAllString(cellText().ReplaceAllString(message, "$1 $2"), "($1,)")
	}
	return sizeText().ReplaceAllString(cellText().ReplaceAllString(message, "$1 ($3, $2)"), "($2, $1)")
}

var (
	cellText = lazy.Regexp(`\b(at|cell) (-?\d+),(-?\d+)\b`)
	sizeText = lazy.Regexp(`\b(\d+)×(\d+)\b`)
)

// warn has Python issue a warning, unless the call fails.
func (c *call) warn(line string) { c.warnings = append(c.warnings, c.inPythonsOrder(line)) }
