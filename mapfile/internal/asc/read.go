package asc

import (
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

// reader takes the cells as one run of numbers, since rows may wrap anywhere.
// A first scan finds the narrowest type.
type reader struct {
	src     *raster.Source
	options raster.Options
	header  raster.Header
	noData  float64 // NaN if there is none
	snapped bool    // some cell has been taken for it
	lines   *text.Lines
	numbers text.Numbers
	// values are those of the present line that have not been given yet.
	values []float64
}

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	r := &reader{src: src, options: o}
	f, err := r.restart()
	if err != nil {
		return nil, err
	}
	if r.header, err = f.header(); err != nil {
		return nil, err
	}
	if h := &r.header; src.Size >= 0 && int64(h.Width)*int64(h.Height) > src.Size {
		return nil, raster.Broken(name, "the header says %d×%d cells, but the file has only %d bytes", h.Width, h.Height, src.Size)
	}
	if err := r.scan(); err != nil {
		return nil, err
	}
	return r, r.Rewind()
}

func (r *reader) restart() (fields, error) {
	stream, err := r.src.Again()
	if err == nil {
		stream, err = text.Decode(stream, nil)
	}
	if err != nil {
		return nil, err
	}
	r.lines = text.NewLines(stream, r.options)
	r.lines.Pieces = true
	f, rest, err := readFields(r.lines)
	if err != nil {
		return nil, err
	}
	var ok bool
	if r.noData, ok = f["nodata"]; !ok {
		r.noData = math.NaN()
	}
	r.numbers.Separator, r.numbers.Decimal = ' ', '.'
	return f, r.parse(rest)
}

func (r *reader) Rewind() error {
	_, err := r.restart()
	return err
}

func (r *reader) parse(line []byte) error {
	// A grid saved under a comma locale has decimal commas, and never thousands marks.
	for i := bytes.IndexByte(line, ','); i >= 0 && i < len(line); i++ {
		if line[i] == ',' && i+1 < len(line) && line[i+1]-'0' <= 9 {
			line[i] = '.'
		}
	}
	if word := r.numbers.Parse(line); word != nil {
		return raster.Broken(name, "line %d: %s is not a number", r.lines.Number, text.Excerpt(word))
	}
	if r.numbers.HasLongIntegers() {
		r.options.Warn("integers beyond 2^53 are rounded, since an ASCII grid is read as floats")
	}
	r.values = r.numbers.Values
	// A whole number may have gone through a float32, but is otherwise exact.
	if tolerance := raster.NoDataTolerance(r.noData); tolerance > 0 {
		for i, v := range r.values {
			if math.Abs(v-r.noData) <= tolerance && (r.noData != math.Trunc(r.noData) || math.Abs(v) >= 1<<53 || v == float64(float32(r.noData))) {
				r.values[i], r.snapped = r.noData, true
			}
		}
	}
	return nil
}

func (r *reader) nextLine() error {
	line, err := r.lines.Next()
	if err != nil {
		return err
	}
	return r.parse(line)
}

// lineSizes finds the fault that the total cannot show: lines that are rows,
// but not of the header's width.
type lineSizes struct {
	lines, line, cells int
	oddLine, oddCells  int
	allOfHeight        bool
}

func (s *lineSizes) add(h *raster.Header, line, cells int) {
	if line != s.line && s.cells > 0 {
		s.allOfHeight = (s.allOfHeight || s.lines == 0) && s.cells == h.Height
		if s.lines++; s.cells != h.Width && s.oddLine == 0 {
			s.oddLine, s.oddCells = s.line, s.cells
		}
		s.cells = 0
	}
	s.line, s.cells = line, s.cells+cells
}

func (r *reader) scan() error {
	h := &r.header
	var extent text.Extent
	var sizes lineSizes
	var err error
	cells, want := int64(0), int64(h.Width)*int64(h.Height)
	for ; err == nil && cells <= want; err = r.nextLine() {
		extent.Add(r.values)
		sizes.add(h, r.lines.Number, len(r.values))
		cells += int64(len(r.values))
	}
	sizes.add(h, -1, 0)
	uneven := sizes.oddLine != 0 && sizes.lines == h.Height
	switch {
	case err != nil && err != io.EOF:
		return err
	case uneven && cells != want:
		return raster.Broken(name, "line %d has %d cells, but ncols is %d", sizes.oddLine, sizes.oddCells, h.Width)
	case cells > want:
		return raster.Broken(name, "there are more than the %d×%d cells of the header", h.Width, h.Height)
	case cells < want:
		return raster.Broken(name, "the file ends after %d of its %d×%d cells", cells, h.Width, h.Height)
	case sizes.allOfHeight && sizes.oddLine != 0 && h.Width > 1 && h.Height > 1:
		r.options.Warn("each line has nrows cells: ncols and nrows may be swapped")
	case uneven:
		r.options.Warn("line %d has %d cells, but ncols is %d; the rows are taken to wrap", sizes.oddLine, sizes.oddCells, h.Width)
	}
	if h.HasNoData = r.noData == r.noData && (r.noData != doubleNoData || r.snapped); h.HasNoData {
		extent.Add([]float64{r.noData})
	}
	if h.Type = extent.Type(); h.HasNoData {
		h.NoData = h.Type.Sample(r.noData)
	}
	return nil
}

func (r *reader) Header() *raster.Header { return &r.header }

func (r *reader) ReadRows(dst raster.Band) error {
	for len(dst.Bytes) > 0 {
		if len(r.values) == 0 {
			if err := r.nextLine(); err == io.EOF {
				return errors.New("the file changed while it was being read")
			} else if err != nil {
				return err
			}
		}
		n := min(len(r.values), len(dst.Bytes)/dst.Type.Size())
		raster.FromFloats(dst, r.values[:n])
		dst.Bytes, r.values = dst.Bytes[n*dst.Type.Size():], r.values[n:]
	}
	return nil
}
