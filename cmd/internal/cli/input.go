package cli

import (
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/mapfile"
)

// readFlags say how a map is read, and with how much of the machine.
type readFlags struct {
	// read.Workers is --workers, for the computing packages too.
	read mapfile.Options
}

func (f *readFlags) add(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.read
	funcFlag(flags, "window", "X,Y,W,H", "work on this part of the map, whose top left cell becomes 0,0", func(text string) (err error) {
		o.Window, err = parseWindow(text)
		return err
	})
	flags.StringVar(&o.Format, "as", "", "read the map as `FORMAT`: "+strings.Join(mapfile.Formats(), ", "))
	wholeFlag(flags, &o.Band, "band", 1, "read this band or channel, from 1")
	wholeFlag(flags, &o.Page, "page", 1, "read this page of a TIFF, from 1")
	flags.StringVar(&o.Text.Separator, "separator", "", "text: `WHAT` parts the cells: none, space, tab, comma, semicolon, or a character")
	flags.StringVar(&o.Text.Decimal, "decimal", "", "text: the decimal `MARK`, point or comma")
	flags.StringVar(&o.Text.Encoding, "encoding", "", "text: the `NAME` of its encoding, such as windows-1251")
	skip := func(dst **int, name, usage string) {
		funcFlag(flags, name, "N", usage, func(text string) error {
			*dst = new(int)
			return parseWhole(*dst, text, 0)
		})
	}
	skip(&o.Text.SkipRows, "skip-rows", "text: the number of lines above the map")
	skip(&o.Text.SkipFooter, "skip-footer", "text: the number of lines below the map, blank ones aside")
	skip(&o.Text.SkipColumns, "skip-columns", "text: the number of columns to the left of the map")
	f.addLimits(cmd)
}

func (f *readFlags) addLimits(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.read
	wholeFlag(flags, &o.Workers, "workers", 0, "use at most so many cores (default all)")
	funcFlag(flags, "max-memory", "SIZE", "use at most so much memory, as 32MB or 2GiB (default half of the machine's)", func(text string) (err error) {
		o.MaxMemory, err = parseBytes(text)
		return err
	})
}

// maxMemory returns --max-memory or its default, in bytes.
func (f *readFlags) maxMemory() int64 {
	if f.read.MaxMemory == 0 {
		f.read.MaxMemory = mapfile.DefaultMaxMemory()
	}
	return f.read.MaxMemory
}

// fileOptions are the options for any file but the map itself.
func (s *session) fileOptions(f *readFlags) mapfile.Options {
	return mapfile.Options{MaxMemory: f.maxMemory(), Workers: f.read.Workers, Spell: spell, Warnings: func(line string) { s.warnf("%s", line) }}
}

// openMap reads the header of the map at path, where "-" is standard input.
func (s *session) openMap(path string, f *readFlags) (*mapfile.Reader, error) {
	shared, o := s.fileOptions(f), f.read
	o.MaxMemory, o.Warnings, o.Spell = shared.MaxMemory, shared.Warnings, spell
	return s.open(path, o)
}

func (s *session) open(path string, o mapfile.Options) (*mapfile.Reader, error) {
	if path != "-" {
		return mapfile.Open(path, o)
	}
	if s.stdinTaken {
		return nil, errors.New("only one file can come from standard input")
	}
	s.stdinTaken = true
	return mapfile.NewReader(s.stdin, "standard input", o)
}

// readMap reads a whole map, for a command that needs workBytes for each cell
// beside the map itself. It refuses from the header if that would not fit.
func (s *session) readMap(path string, f *commonFlags, workBytes float64) (*mapfile.Map, error) {
	r, err := s.openMap(path, &f.readFlags)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if err := f.checkFits(&r.Header, workBytes); err != nil {
		return nil, err
	}
	return r.ReadAll()
}

// openBeside opens the raster that a flag such as --cost-map names. It must be of
// the map's size, and --window applies to it too.
func (s *session) openBeside(flag, path string, of *mapfile.Header, f *readFlags) (*mapfile.Reader, error) {
	o := s.fileOptions(f)
	o.Window = f.read.Window
	r, err := s.open(path, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	if got, want := image.Pt(r.FullSize()), image.Pt(of.FullSize()); got != want {
		r.Close()
		return nil, fmt.Errorf("%s: %s is %d×%d, but %s is %d×%d", flag, r.Name, got.X, got.Y, of.Name, want.X, want.Y)
	}
	if r.World != nil && of.World != nil && !liesOn(r.World, of.World, of.Width, of.Height) {
		s.warnf("%s: %s does not lie where %s does; their cells are paired by position in the grid", flag, r.Name, of.Name)
	}
	return r, nil
}

// liesOn reports whether the corner cells of two maps are in the same places.
func liesOn(a, b *mapfile.World, width, height int) bool {
	for _, corner := range corners(width-1, height-1) {
		if b.Cell(a.Centre(corner)) != corner {
			return false
		}
	}
	return true
}

// readBeside is openBeside for the whole raster.
func (s *session) readBeside(flag, path string, of *mapfile.Header, f *readFlags) (*mapfile.Map, error) {
	r, err := s.openBeside(flag, path, of, f)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.ReadAll()
}

func spell(field, value string) string {
	flag := map[string]string{
		"Format": "--as", "Band": "--band", "Page": "--page", "Window": "--window", "MaxMemory": "--max-memory", "NoData": "--nodata",
		"Text.Separator": "--separator", "Text.Encoding": "--encoding", "Text.Decimal": "--decimal",
		"Text.SkipRows": "--skip-rows", "Text.SkipColumns": "--skip-columns", "Text.SkipFooter": "--skip-footer",
	}[field]
	return strings.TrimSpace(flag + " " + value)
}
