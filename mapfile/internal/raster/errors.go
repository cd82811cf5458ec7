package raster

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
)

// The three ways in which a file can be refused. Package mapfile adds the
// file's name to an error; the format gives the place and the cause.
var (
	ErrBroken      = errors.New("broken")
	ErrUnsupported = errors.New("unsupported")
	ErrTooLarge    = grid.ErrTooLarge
)

// Broken returns an error for a file that breaks the rules of its format.
func Broken(format, cause string, args ...any) error {
	return fmt.Errorf("%w %s: %s", ErrBroken, format, fmt.Sprintf(cause, args...))
}

// Unsupported returns an error for a sound file that uses a feature we lack.
func Unsupported(format, feature string, args ...any) error {
	return fmt.Errorf("%w %s: %s", ErrUnsupported, format, fmt.Sprintf(feature, args...))
}

// Reserve returns an error unless so many bytes, needed for what, are within
// the limit. They are a float64 so that a product of sizes cannot overflow.
func (o Options) Reserve(bytes float64, what string) error {
	limit := float64(1 << 46)
	if o.MaxMemory > 0 {
		limit = float64(o.MaxMemory)
	}
	if bytes += float64(o.Held); bytes > limit {
		return fmt.Errorf("%w (%s)", &grid.MemoryError{What: what, Need: budget.Bytes(bytes), Limit: int64(limit)}, o.Setting("MaxMemory", ""))
	}
	return nil
}

// Warn passes a line to o.Warnings.
func (o Options) Warn(format string, args ...any) {
	if o.Warnings != nil {
		o.Warnings(fmt.Sprintf(format, args...))
	}
}

// steps are the things to advise that no field of mapfile.Options does.
var steps = map[string]string{"Selector": "the selector", "Mask": "Selector.Mask", "MinArea": "a least area"}

// Setting names a field of mapfile.Options, and perhaps a value for it, in the
// words of whoever will read the message. It also takes the keys of steps.
func (o Options) Setting(field, value string) string {
	switch {
	case o.Spell != nil:
		return o.Spell(field, value)
	case steps[field] != "":
		return strings.TrimSpace(steps[field] + " " + value)
	case value == "":
		return "Options." + field
	}
	return "Options." + field + " = " + value
}
