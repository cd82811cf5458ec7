package mapfile

import (
	"fmt"
	"image"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// The ways in which a file is refused, for errors.Is.
var (
	// ErrBroken marks a file that breaks the rules of its format.
	ErrBroken = raster.ErrBroken
	// ErrUnsupported marks a file that may be sound, but is beyond this package.
	ErrUnsupported = raster.ErrUnsupported
	// ErrTooLarge marks a file that needs more than Options.MaxMemory.
	ErrTooLarge = raster.ErrTooLarge
)

// Options say how to read. The zero value works. Writing heeds only MaxMemory,
// Workers, Warnings, Spell and Batch.
type Options struct {
	// Format is one of [Formats], or "" to tell it from the content.
	Format string
	// Band and Page count from 1. With 0 the first is read, or all the bands of
	// a colour picture.
	Band, Page int
	// Volume reads the pages of a TIFF, an array of three axes or the files of a folder
	// as the slices of a volume. Any other map is one slice. NIfTI is a volume in any
	// case, unless Page chooses a slice. Band also chooses the channel of a hyperstack.
	Volume bool
	// Time counts from 1, and chooses among the volumes of a hyperstack or a NIfTI.
	Time int
	// Slices, unless both are 0, are the first slice to read, from 0, and the one
	// after the last. Window is a part of each.
	Slices [2]int
	// Layer chooses among the [Header.Layers] of a Tiled map: by name, as GROUP/NAME,
	// or by number from 1. A layer of objects gives the cells under each its number.
	// So does a name or class of objects, or "*" for all that have a name. With ""
	// the first layer of tiles is read.
	Layer string
	// Window, unless it is the zero rectangle, is the part to read. It must lie
	// within the map. Its top left cell becomes 0, 0.
	Window image.Rectangle
	// NoData, unless it is "", is a value of the map that stands for a missing
	// cell, beside any that the file names: a number, a character or word of a
	// text map, or a colour such as "#ff00ff". [Header.NoData] then gives it. A
	// number that the map's type cannot hold is ignored, with a warning.
	NoData string
	// CellSize, if set, is that of the map's World, whatever the file says.
	CellSize *CellSize
	// Scale gives a map with no place a World all the same, if its file has the size
	// of a cell: TIFF resolution tags, or the description of ImageJ or OME.
	Scale bool
	// MaxMemory is in bytes, and 0 stands for [DefaultMaxMemory].
	MaxMemory int64
	// Workers is 0 for all cores.
	Workers int
	// Text settles how a text map is read.
	Text TextOptions
	// Warnings, if set, receives each warning once, as a line that names the file.
	Warnings func(string)
	// Progress, if set, hears after each band how many of the map's cells this
	// pass has read. An error from it stops the reading.
	Progress func(done, total int64) error
	// Spell, if set, words a setting as the caller's users would give it, for a
	// message that advises one. field is as "Page" or "Text.SkipRows", and value
	// is "" if no value is advised. Without it, messages name the field. Three
	// more names stand for steps outside Options: "Selector" for selecting by the
	// value, "Mask" for writing a selection, and "MinArea" for dropping small regions.
	Spell func(field, value string) string
	// Batch, if set, takes the files that are written, to commit them together.
	Batch *Batch
}

// TextOptions settle a text map that can be read in two ways. What is left at
// its zero value is told from the content.
type TextOptions struct {
	// Separator is "none" for a character a cell, "space", "tab", "comma",
	// "semicolon", or one ASCII character.
	Separator string
	// Encoding is a name such as "utf-16le", "windows-1251" or "cp437".
	Encoding string
	// Decimal is "point" or "comma".
	Decimal string
	// SkipRows is the number of lines above the map, and
	// SkipColumns that of the columns to its left.
	SkipRows, SkipColumns *int
	// SkipFooter is the number of lines below the map, blank ones aside.
	SkipFooter *int
}

// forFormat returns what a format needs of o, for the file called name.
func (o Options) forFormat(name string) (raster.Options, error) {
	if o.Band < 0 || o.Page < 0 || o.Time < 0 || o.MaxMemory < 0 || o.Workers < 0 {
		return raster.Options{}, fmt.Errorf("%s: the band, the page, the time, the memory limit and the workers cannot be negative", name)
	}
	if o.MaxMemory == 0 {
		o.MaxMemory = DefaultMaxMemory()
	}
	said := map[string]bool{}
	warn := func(line string) {
		if o.Warnings != nil && !said[line] {
			said[line] = true
			o.Warnings(name + ": " + line)
		}
	}
	return raster.Options{Band: o.Band, Page: o.Page, Layer: o.Layer, Volume: o.Volume, Time: o.Time, MaxMemory: o.MaxMemory, Workers: o.Workers, Warnings: warn, Spell: o.Spell}, nil
}

// DefaultMaxMemory returns half of the least that the machine, its container and
// the process's own limits (ulimit -v, ulimit -d, GOMEMLIMIT) allow, in bytes.
func DefaultMaxMemory() int64 {
	if total := machineMemory(); total > 0 {
		return total / 2
	}
	return 2 << 30
}
