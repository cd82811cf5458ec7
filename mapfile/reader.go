package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"

	"github.com/gridflood/gridflood/mapfile/internal/input"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/sidecar"
)

// ReadFile reads the whole map at path.
func ReadFile(path string, o Options) (*Map, error) { return readAll(Open(path, o)) }

// Read reads a whole map from r. See [NewReader] for name.
func Read(r io.Reader, name string, o Options) (*Map, error) { return readAll(NewReader(r, name, o)) }

func readAll(r *Reader, err error) (*Map, error) {
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.ReadAll()
}

// Reader gives a map's rows from the top, a band at a time. Its methods must
// not be called at the same time, but the bands that it gives stand alone.
type Reader struct {
	Header
	file     *os.File // if opened here
	input    *input.Input
	format   *raster.Format
	options  raster.Options
	rows     raster.Reader
	progress func(done, total int64) error
	beside   *sidecar.Beside // nil unless the map is a file that can have companions
	// window is the part of rows to give, cells gives it, and next is its row that is due.
	window image.Rectangle
	cells  *windowReader
	next   int
	// firstSlice is that of a volume at which the window starts.
	firstSlice int
	// mask, if set, makes some of the cells missing, and so does hidden.
	mask   *masking
	hidden *Selector
	err    error
}

// failure returns the error that has ended the reading, if any has.
func (r *Reader) failure() error {
	if r.input == nil {
		return errors.New("the Reader is not from Open or NewReader")
	}
	return r.err
}

// Open reads the header of the map at path, and any files beside it that give
// its place in the world. With Options.Volume the path may be a folder of slices.
func Open(path string, o Options) (*Reader, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	r, err := newReader(f, path, o, true)
	if err != nil {
		f.Close()
		return nil, err
	}
	r.file = f
	return r, nil
}

// NewReader reads the header of a map from r, which may be a pipe. name is for
// messages, though an extension of .csv or .tsv marks a table, and the image of
// a ROS map is looked for beside it.
func NewReader(r io.Reader, name string, o Options) (*Reader, error) {
	if r == nil {
		return nil, errors.New("the reader is nil")
	}
	return newReader(r, name, o, false)
}

func newReader(from io.Reader, name string, o Options, withSidecars bool) (*Reader, error) {
	options, err := o.forFormat(name)
	if err != nil {
		return nil, err
	}
	r := &Reader{Header: Header{Name: name}, input: input.New(from, name, options.MaxMemory), options: options, progress: o.Progress}
	if o.Volume && o.Page > 0 {
		err = fmt.Errorf("%s reads all pages, and %s only one", options.Setting("Volume", ""), options.Setting("Page", ""))
	} else if dir, isFolder := asFolder(from); !isFolder || !withSidecars {
		err = r.open(o, withSidecars)
	} else if r.rows, err = openFolder(dir, o, options); err == nil {
		err = r.prepare(o, "")
	}
	if err != nil {
		r.Close()
		return nil, r.errorf("%w", withoutPath(err))
	}
	return r, nil
}

func withoutPath(err error) error {
	if e, ok := err.(*fs.PathError); ok {
		return e.Err
	}
	return err
}

func (r *Reader) open(o Options, withSidecars bool) error {
	src, err := r.input.Source()
	if err != nil {
		return err
	}
	if r.format, err = formatToRead(src, o); err != nil {
		return err
	}
	if withSidecars {
		if r.beside, err = sidecar.Open(src.Name, r.format.Name, &r.options); err != nil {
			return err
		}
	}
	rows, err := r.format.Open(src, r.options)
	if err != nil {
		return err
	}
	r.rows = rows
	return r.prepare(o, r.format.Name)
}

// prepare makes the header of the rows that have been opened.
func (r *Reader) prepare(o Options, format string) (err error) {
	stored := *r.rows.Header()
	if named, ok := r.rows.(interface{ FormatName() string }); ok {
		format = named.FormatName()
	}
	if stored.Layout != nil && (o.Band > 1 || o.Page > 1) {
		return errors.New("a text map has only one band and one page")
	}
	if stored.Layers == nil && o.Layer != "" {
		return fmt.Errorf("%s is for Tiled maps, and this one is %s", r.options.Setting("Layer", ""), format)
	}
	// Rows take time and memory even if they have no cells, which no limit counts.
	if min(stored.Width, stored.Height) == 0 && max(stored.Width, stored.Height) > 1<<16 {
		return fmt.Errorf("%w: a map of %d×%d, which has no cells", ErrUnsupported, stored.Width, stored.Height)
	}
	stored.Geo = r.beside.Place(stored.Geo)
	if err := r.planVolume(&stored, o); err != nil {
		return err
	}
	if stored.Geo != nil && !(&World{stored.Geo}).isSound() {
		r.options.Warn("its place in the world is ignored, as it gives cells no size")
		stored.Geo = nil
	}
	switch size := o.CellSize; {
	case size != nil && stored.Depth > 0:
		stored.Geo, err = size.resizeVolume(stored.Geo, r.options)
	case size != nil && size.Depth != 0:
		err = fmt.Errorf("%s: a third size is that of a volume (%s), and a map has two", r.options.Setting("CellSize", ""), r.options.Setting("Volume", ""))
	case size != nil:
		stored.Geo, err = size.resize(stored.Geo, r.options)
	case stored.Geo == nil && o.Scale:
		stored.Geo = stored.Scale
	}
	uncut := image.Pt(stored.Width, stored.Height)
	if err := cmp.Or(err, r.planWindow(&stored, o)); err != nil {
		return err
	}
	if err := r.start(); err != nil {
		return err
	}
	if err := r.planMask(&stored); err != nil {
		return err
	}
	if r.hidden, err = planNoData(&stored, format, o.NoData, r.options); err != nil {
		return err
	}
	r.Header = newHeader(r.Name, format, stored, o.Workers)
	r.uncut = uncut
	return nil
}

// planWindow makes h the header of the part that o asks for.
func (r *Reader) planWindow(h *raster.Header, o Options) error {
	r.window = image.Rect(0, 0, h.Width, h.SliceHeight())
	if w := o.Window; w != (image.Rectangle{}) {
		if w.Empty() || !w.In(r.window) {
			return fmt.Errorf("the window %d,%d,%d,%d is not a part of the map, which is %d×%d", w.Min.X, w.Min.Y, w.Dx(), w.Dy(), h.Width, h.SliceHeight())
		}
		r.window = w
	}
	if from, to := o.Slices[0], o.Slices[1]; from != 0 || to != 0 {
		if from < 0 || from >= to || to > h.Depth {
			return fmt.Errorf("the slices %d to %d are not a part of the volume, which has 0 to %d", from, to-1, h.Depth-1)
		}
		r.firstSlice, h.Depth = from, to-from
	}
	h.Width, h.Height, h.Geo = r.window.Dx(), r.window.Dy()*max(h.Depth, 1), h.Geo.MovedInDepth(r.window.Min.X, r.window.Min.Y, r.firstSlice)
	return nil
}

// Files returns the paths of the files that the map is read from: the one given
// to [Open], those beside it that count, the image of a ROS map and a folder's slices. Ask before Close.
func (r *Reader) Files() (paths []string) {
	if r.file != nil {
		paths = append(paths, r.file.Name())
	}
	if r.beside != nil {
		paths = append(paths, r.beside.Read...)
	}
	if more, ok := r.rows.(interface{ Files() []string }); ok {
		paths = append(paths, more.Files()...)
	}
	return paths
}

// start prepares rows that have just been opened or rewound.
func (r *Reader) start() error {
	r.next, r.cells = 0, newWindowReader(r.rows, r.window, r.firstSlice, r.options)
	mask, err := r.openMask()
	if mask != nil {
		r.mask = cmp.Or(r.mask, new(masking))
		r.mask.rows = newWindowReader(mask, r.window, r.firstSlice, r.options)
	}
	return err
}

// Keep allows [Reader.Rewind] on a pipe, and must come before the first row is
// read. The pipe is copied as it is read: some of it to memory, and the rest to
// a temporary file that has no name and so cannot be left behind.
func (r *Reader) Keep() {
	if r.input != nil {
		r.input.Keep()
	}
}

// ReadBand returns the next rows, or as many as are left, and then io.EOF. It
// reuses the memory of dst, an earlier band, unless that is nil.
func (r *Reader) ReadBand(dst *Map, rows int) (*Map, error) {
	switch {
	case r.failure() != nil:
		return nil, r.failure()
	case rows < 1:
		return nil, r.errorf("a band needs at least one row, not %d", rows)
	case r.next == r.stored.Height:
		return nil, io.EOF
	}
	return r.read(dst, min(rows, r.stored.Height-r.next))
}

// ReadAll returns all the rows that are left, if they fit in Options.MaxMemory.
func (r *Reader) ReadAll() (*Map, error) {
	if err := r.failure(); err != nil {
		return nil, err
	}
	return r.read(nil, r.stored.Height-r.next)
}

func (r *Reader) read(dst *Map, rows int) (*Map, error) {
	stored := bandOf(r.stored, r.next, rows)
	size := float64(stored.Width) * float64(rows) * float64(stored.CellBytes())
	if stored.Cache = 0; rows < r.stored.Height || r.mask != nil {
		size += float64(r.stored.Cache)
	}
	if err := r.options.Reserve(size, fmt.Sprintf("a map of %d×%d cells", stored.Width, rows)); err != nil {
		return nil, r.errorf("%w", err)
	}
	if dst == nil {
		dst = new(Map)
	}
	dst.Header = r.with(stored)
	dst.band.Resize(&stored, rows)
	r.input.Release()
	if err := r.fill(dst.band); err != nil {
		r.err = r.errorf("%w", withoutPath(err))
		return nil, r.err
	}
	return dst, nil
}

func (r *Reader) fill(dst raster.Band) (err error) {
	switch {
	case len(dst.Bytes) == 0:
	case r.mask != nil:
		err = r.mask.read(dst, r.cells, r.mask.mark)
	default:
		err = r.cells.ReadRows(dst)
	}
	if err == nil && r.hidden != nil {
		hide(dst, r.stored.NoData, r.hidden, dst)
	}
	r.next += dst.Rows
	if err == nil && r.window.Min.Y+r.next == r.rows.Header().Height {
		err = r.input.Verify()
	}
	if err == nil && r.next == r.stored.Height && r.stored.Caveat != "" {
		r.options.Warn("%s", r.stored.Caveat)
	}
	if width := int64(dst.Width); err == nil && r.progress != nil {
		err = r.progress(width*int64(r.next), width*int64(r.stored.Height))
	}
	return err
}

// bandRows returns the height of a band that stays in the CPU's cache.
func bandRows(h *raster.Header) int {
	const bandBytes = 1 << 20
	return max(1, min(h.Height, bandBytes/h.CellBytes()/max(1, h.Width)))
}

// Rewind goes back to the first row. A pipe needs [Reader.Keep] first.
func (r *Reader) Rewind() error {
	if err := r.failure(); err != nil || r.next == 0 {
		return err
	}
	if err := r.restart(); err != nil {
		r.err = r.errorf("%w", withoutPath(err))
	}
	return r.err
}

func (r *Reader) restart() error {
	if err := r.reopen(); err != nil {
		return err
	}
	return r.start()
}

func (r *Reader) reopen() error {
	if rewinder, ok := r.rows.(raster.Rewinder); ok {
		return rewinder.Rewind()
	}
	was := *r.rows.Header()
	r.closeRows()
	src, err := r.input.Source()
	if err != nil {
		return err
	}
	rows, err := r.format.Open(src, r.options)
	if err != nil {
		return err
	}
	r.rows = rows
	if h := rows.Header(); h.Width != was.Width || h.Height != was.Height || h.Type != was.Type || h.Coloured != was.Coloured {
		return errors.New("the file changed while it was being read")
	}
	return nil
}

func (r *Reader) eachBand(again bool, visit func(*Map) error) (err error) {
	if again {
		r.Keep()
	}
	if err := r.Rewind(); err != nil {
		return err
	}
	var band *Map
	for r.next < r.stored.Height {
		if band, err = r.ReadBand(band, bandRows(&r.stored)); err != nil {
			return err
		}
		if err := visit(band); err != nil {
			return err
		}
	}
	if again {
		return r.Rewind()
	}
	return nil
}

func (r *Reader) closeRows() {
	if closer, ok := r.rows.(io.Closer); ok {
		closer.Close()
	}
	r.rows = nil
}

// Close frees the reader, and closes the file if [Open] opened it.
func (r *Reader) Close() error {
	if r.input == nil {
		return r.failure()
	}
	r.closeRows()
	r.input.Close()
	r.beside.Close()
	r.err = r.errorf("%w", fs.ErrClosed)
	if f := r.file; f != nil {
		r.file = nil
		return f.Close()
	}
	return nil
}
