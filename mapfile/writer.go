package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"sync"

	"github.com/gridflood/gridflood/internal/atomicfile"
	"github.com/gridflood/gridflood/mapfile/internal/input"
	"github.com/gridflood/gridflood/mapfile/internal/npy"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/sidecar"
)

// WriteFile stores src at path, in the format that the extension names. A
// further .gz or .zst compresses it. The file appears only when it is whole. A
// place in the world that the format cannot hold goes into files beside it.
//
// A map that was read from a file keeps its type if the format has it. Integers
// from a grid take the narrowest type that holds them. A value that the format
// cannot hold is an error that names a format that can.
func WriteFile(path string, src Source, o Options) error {
	h, err := headerOf(src)
	if err != nil {
		return err
	}
	w, err := create(path, h, func() (*Range, error) { return rangeOf(src) }, o)
	return writeAll(w, src, err)
}

// Write is [WriteFile] to dst. The format is one of [Formats] or an extension.
// With "" it writes text: a text map in the layout that it came in, and any
// other as numbers with spaces between them.
func Write(dst io.Writer, format string, src Source, o Options) error {
	h, err := headerOf(src)
	if err != nil {
		return err
	}
	w, err := newWriter(dst, format, h, func() (*Range, error) { return rangeOf(src) }, o)
	return writeAll(w, src, err)
}

func writeAll(w *Writer, src Source, err error) error {
	if err != nil {
		return err
	}
	defer w.Abort()
	if m, ok := src.(*Map); ok {
		err = w.Write(m)
	} else {
		err = src.eachBand(false, w.Write)
	}
	if err != nil {
		return err
	}
	return w.Commit()
}

// CheckOutput returns the error that [Create] would give for the extension of
// path, so that a long job can fail before it starts.
func CheckOutput(path string) error {
	name, _ := input.SplitCompression(path)
	if _, err := formatOfFile(name); err != nil {
		return writeError(path, err)
	}
	return nil
}

// Writer stores a map a band at a time. End it with Commit or Abort.
type Writer struct {
	name       string
	conversion conversion
	file       *atomicfile.File // nil if the caller gave an io.Writer
	batch      *Batch           // the caller's, or nil
	output     *output
	rows       raster.Writer
	next       int
	err        error
}

var errZeroWriter = errors.New("the Writer is not from Create or NewWriter")

// Create starts the file at path, as [WriteFile] would, for a map with the
// header h: that of a [Reader] or a [Fill], or one from [HeaderOf].
//
// With values, which the cells must keep to, it chooses the narrowest type and
// refuses an unfit format at once. With nil it keeps h's type if it can, and
// refuses a value when it comes.
func Create(path string, h *Header, values *Range, o Options) (*Writer, error) {
	return create(path, h, known(h, values), o)
}

// NewWriter is [Create] on dst, with a format as for [Write].
func NewWriter(dst io.Writer, format string, h *Header, values *Range, o Options) (*Writer, error) {
	return newWriter(dst, format, h, known(h, values), o)
}

func known(h *Header, values *Range) func() (*Range, error) {
	return func() (*Range, error) { return cmp.Or(values, h.values), nil }
}

func create(path string, h *Header, values func() (*Range, error), o Options) (_ *Writer, err error) {
	defer func() {
		if err != nil && o.Batch != nil {
			o.Batch.files.Fail(err)
		}
	}()
	name, compression := input.SplitCompression(path)
	format, err := formatOfFile(name)
	if err != nil {
		return nil, writeError(path, err)
	}
	w, err := planWriter(path, format, h, values, o)
	if err != nil {
		return nil, err
	}
	if format.Name == "text" && h.IsText() && isTableName(h.Name) {
		w.conversion.to.Layout = nil
	}
	w.batch = o.Batch
	if w.file, err = atomicfile.Create(path); err != nil {
		return nil, err
	}
	return w.start(w.file, !w.file.InPlace(), compression)
}

func newWriter(dst io.Writer, name string, h *Header, values func() (*Range, error), o Options) (*Writer, error) {
	const label = "the map"
	if dst == nil || h == nil {
		return nil, errors.New("the writer or the header is nil")
	}
	format, err := formatToWrite(name, h)
	if err != nil {
		return nil, writeError(label, err)
	}
	w, err := planWriter(label, format, h, values, o)
	if err != nil {
		return nil, err
	}
	return w.start(dst, false, "")
}

func planWriter(name string, format *raster.Format, h *Header, values func() (*Range, error), o Options) (*Writer, error) {
	if err := checkHeader(h, format); err != nil {
		return nil, writeError(name, err)
	}
	options, err := o.forFormat(name)
	if err != nil {
		return nil, err
	}
	var readErr error
	w := &Writer{name: name, conversion: conversion{from: h.stored, format: format, options: options}}
	w.conversion.values = sync.OnceValues(func() (r *Range, _ error) {
		r, readErr = values()
		return r, readErr
	})
	if err := w.conversion.plan(h.Format == ""); readErr != nil {
		return nil, readErr
	} else if err != nil {
		return nil, writeError(name, err)
	}
	if err := w.conversion.planMemory(); err != nil {
		return nil, writeError(name, err)
	}
	w.conversion.warnOfMeaning()
	return w, nil
}

// checkHeader refuses a map that could not be read back.
func checkHeader(h *Header, format *raster.Format) error {
	if h == nil {
		return errors.New("the header is nil")
	}
	switch width, height := h.stored.Width, h.stored.Height; {
	case min(width, height) < 0 || max(width, height) > math.MaxInt32:
		return fmt.Errorf("the size %d×%d is negative, or has a side above %d", width, height, math.MaxInt32)
	case h.stored.Depth > 1 && !traitsOf[format.Name].volumes:
		return fmt.Errorf("%s cannot hold a volume; .tif, .npy and .nii can", format.Extensions[0])
	case min(width, height) == 0 && format != npy.Format:
		return fmt.Errorf("%s cannot hold a map of %d×%d cells; .npy can", format.Extensions[0], width, height)
	}
	return nil
}

func (w *Writer) start(dst io.Writer, canSeek bool, compression string) (_ *Writer, err error) {
	c := &w.conversion
	if w.output, err = newOutput(dst, canSeek, traitsOf[c.format.Name].seeks, compression, c.options); err == nil {
		w.rows, err = c.format.Create(w.output, &c.to, c.options)
	}
	if err != nil {
		return nil, w.fail(err)
	}
	return w, nil
}

func writeError(name string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == name {
		return e
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}

func (w *Writer) fail(err error) error {
	w.err = writeError(w.name, err)
	w.Abort()
	return w.err
}

// Write adds the rows of band, which has the width and the type of the header.
// It neither changes nor keeps the band. An error aborts the file.
func (w *Writer) Write(band *Map) error {
	c := &w.conversion
	switch {
	case w.err != nil || w.rows == nil:
		return cmp.Or(w.err, errZeroWriter)
	case band == nil:
		return w.fail(errNilMap)
	case band.band.Width != c.from.Width || !sameCells(&band.stored, &c.from):
		return w.fail(errors.New("a band differs from the header in its width or its type"))
	case band.band.Rows > c.from.Height-w.next:
		return w.fail(fmt.Errorf("more rows came than the %d of the header", c.from.Height))
	}
	var err error
	if c.changesCells() {
		whole := Map{Header: band.with(c.from), band: band.band}
		err = whole.eachBand(false, w.writeConverted)
	} else if band.band.Rows > 0 {
		err = w.rows.WriteRows(band.band)
		w.next += band.band.Rows
	}
	if err != nil {
		return w.fail(err)
	}
	return nil
}

func (w *Writer) writeConverted(part *Map) error {
	converted, err := w.conversion.convert(part, w.next)
	if err != nil {
		return err
	}
	w.next += converted.Rows
	return w.rows.WriteRows(converted)
}

// Commit ends the file, which must have all its rows, and puts it in its place
// or hands it to Options.Batch.
func (w *Writer) Commit() error {
	c := &w.conversion
	if w.err != nil || w.rows == nil {
		return cmp.Or(w.err, errZeroWriter)
	}
	if w.next != c.from.Height {
		return w.fail(fmt.Errorf("only %d of its %d rows came", w.next, c.from.Height))
	}
	if err := w.rows.Close(); err != nil {
		return w.fail(err)
	}
	if err := w.output.finish(); err != nil {
		return w.fail(err)
	}
	defer w.Abort()
	if w.file == nil {
		return nil
	}
	batch := cmp.Or(w.batch, new(Batch))
	if !w.file.InPlace() {
		if err := sidecar.Write(&batch.files, w.name, c.format.Name, c.to.Geo, c.options); err != nil {
			batch.files.Fail(w.fail(err))
		}
	}
	if w.err == nil {
		w.err, w.file = batch.files.Add(w.file), nil
	}
	if w.batch == nil {
		return batch.Commit()
	}
	return w.err
}

// Abort drops the file, and leaves an earlier one as it was. A batch that
// the file was for can no longer be committed. After Commit it does nothing, so
// it can be deferred.
func (w *Writer) Abort() {
	if w.err == nil {
		w.err = writeError(w.name, fs.ErrClosed)
	}
	if w.output != nil {
		w.output.release()
	}
	if w.file != nil {
		w.file.Abort()
		if w.batch != nil {
			w.batch.files.Fail(w.err)
		}
	}
}
