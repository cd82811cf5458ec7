package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/input"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

// folder is a volume whose slices are files.
type folder struct {
	*raster.Stack
	path, format string
	names        []string
	options      Options
	// slice has the type and the symbols that serve all the slices.
	slice raster.Header
}

func (f *folder) FormatName() string { return f.format }

func (f *folder) Files() (paths []string) {
	for _, name := range f.names {
		paths = append(paths, filepath.Join(f.path, name))
	}
	return paths
}

func asFolder(r io.Reader) (*os.File, bool) {
	file, ok := r.(*os.File)
	if !ok {
		return nil, false
	}
	info, err := file.Stat()
	return file, err == nil && info.IsDir()
}

// openFolder looks at the header of every slice, since each text has a type and
// symbols of its own.
func openFolder(dir *os.File, o Options, options raster.Options) (_ raster.Reader, err error) {
	if !o.Volume {
		return nil, fmt.Errorf("it is a directory; %s reads its files as the slices of a volume", options.Setting("Volume", ""))
	}
	f := &folder{path: dir.Name()}
	if f.names, err = sliceNames(dir, options); err != nil {
		return nil, err
	}
	f.options = Options{Format: o.Format, Band: o.Band, Scale: true, MaxMemory: o.MaxMemory, Workers: o.Workers, Text: o.Text, Spell: o.Spell}
	f.options.Warnings = func(line string) { options.Warn("%s", strings.TrimPrefix(line, ": ")) }
	for z, name := range f.names {
		r, err := f.openFile(z)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if r.Close(); z == 0 {
			f.slice, f.format = r.stored, r.Format
			f.slice.Symbols = nil
		}
		f.allow(&r.stored)
	}
	f.Stack, err = raster.NewStack("folder", &f.slice, len(f.names), func(z int) string { return f.names[z] }, f.openSlice)
	return f, err
}

// openFile leaves the naming of the file to its caller.
func (f *folder) openFile(z int) (*Reader, error) {
	file, err := os.Open(filepath.Join(f.path, f.names[z]))
	if err != nil {
		return nil, withoutPath(err)
	}
	o := f.options
	o.Page = 1
	options, _ := o.forFormat("") // The folder's own have passed.
	r := &Reader{file: file, input: input.New(file, file.Name(), options.MaxMemory), options: options}
	if err = r.open(o, false); err == nil && r.Pages() > 1 {
		err = fmt.Errorf("it has %d pages, and each file of a folder must be one slice", r.Pages())
	}
	if err != nil {
		r.Close()
		return nil, withoutPath(err)
	}
	return r, nil
}

// allow widens the folder's type, and adds to its symbols, to hold one more slice.
func (f *folder) allow(h *raster.Header) {
	all := &f.slice
	for _, symbol := range h.Symbols {
		if !slices.Contains(all.Symbols, symbol) {
			all.Symbols = append(all.Symbols, symbol)
		}
	}
	switch {
	case all.Symbols != nil:
		all.Type = raster.Narrowest(0, float64(len(all.Symbols)-1))
	case h.Layout != nil && h.Type != all.Type:
		least, greatest := all.Type.Limits()
		otherLeast, otherGreatest := h.Type.Limits()
		wider := raster.Narrowest(min(least, otherLeast), max(greatest, otherGreatest))
		all.Type, all.NoData = wider, wider.Sample(all.Type.Float(all.NoData))
	}
}

// sliceFile gives a file's cells in the type and the symbols of its folder.
type sliceFile struct {
	*Reader
	header raster.Header
	own    raster.Band
	cells  []float64
}

func (f *folder) openSlice(z int) (raster.Reader, error) {
	r, err := f.openFile(z)
	if err != nil {
		return nil, err
	}
	s := &sliceFile{Reader: r, header: r.stored}
	if h := &s.header; h.Layout != nil && h.Kind == f.slice.Kind {
		h.Type, h.Symbols, h.NoData = f.slice.Type, f.slice.Symbols, f.slice.Type.Sample(h.Type.Float(h.NoData))
	}
	return s, nil
}

func (s *sliceFile) Header() *raster.Header { return &s.header }

func (s *sliceFile) ReadRows(dst raster.Band) error {
	if sameCells(&s.header, &s.stored) {
		return s.fill(dst)
	}
	s.own.Resize(&s.stored, dst.Rows)
	if err := s.fill(s.own); err != nil {
		return err
	}
	if s.stored.Symbols == nil {
		raster.ConvertBand(dst, s.own)
		return nil
	}
	table := make([]float64, len(s.stored.Symbols))
	for i, symbol := range s.stored.Symbols {
		table[i] = float64(slices.Index(s.header.Symbols, symbol))
	}
	s.cells = slices.Grow(s.cells[:0], dst.Width)[:dst.Width]
	for y := range dst.Rows {
		raster.Convert(s.cells, s.own.Slice(y, y+1))
		for x, index := range s.cells {
			s.cells[x] = table[int(index)]
		}
		raster.FromFloats(dst.Slice(y, y+1), s.cells)
	}
	return nil
}

// sliceNames returns a folder's files of the commonest format, in natural order.
// Hidden files and those of no format, such as a scanner's log, are passed over.
func sliceNames(dir *os.File, o raster.Options) ([]string, error) {
	entries, err := dir.ReadDir(-1)
	if err != nil {
		return nil, err
	}
	byFormat, all, maps := map[string][]string{}, formats(text.Hints{}), 0
	for _, entry := range entries {
		plain, _ := input.SplitCompression(entry.Name())
		if format, err := formatNamed(filepath.Ext(plain), all); err == nil && !entry.IsDir() && !strings.HasPrefix(plain, ".") {
			byFormat[format.Name], maps = append(byFormat[format.Name], entry.Name()), maps+1
		}
	}
	commonest := slices.MaxFunc(all, func(a, b *raster.Format) int { return len(byFormat[a.Name]) - len(byFormat[b.Name]) }).Name
	names := byFormat[commonest]
	if maps == 0 {
		return nil, errors.New("the folder has no file whose extension is that of a map")
	} else if len(names) < maps {
		o.Warn("its %d files of the format %s are the slices, and %d of other formats are left out", len(names), commonest, maps-len(names))
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(compareNaturally(a, b), strings.Compare(a, b)) })
	return names, nil
}

// compareNaturally puts z2 before Z10.
func compareNaturally(a, b string) int {
	const digits = "0123456789"
	for a, b = strings.ToLower(a), strings.ToLower(b); a != "" && b != ""; {
		restA, restB := strings.TrimLeft(a, digits), strings.TrimLeft(b, digits)
		order := cmp.Compare(a[0], b[0])
		if restA == a || restB == b {
			restA, restB = a[1:], b[1:]
		} else {
			x, y := strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
			order = cmp.Or(len(x)-len(y), strings.Compare(x, y))
		}
		if a, b = restA, restB; order != 0 {
			return order
		}
	}
	return len(a) - len(b)
}
