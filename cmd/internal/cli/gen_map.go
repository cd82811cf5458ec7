package cli

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/mapfile"
)

// genBandCells is enough work for all cores, in little memory.
const genBandCells = 4 << 20

func (s *session) genMap(kind gen.Kind, f *genFlags) error {
	if f.output != "" && f.format != "" {
		return errors.New("--to is for standard output; a file takes the format that its extension names")
	}
	if err := checkRasterOutput(f.output); err != nil {
		return err
	}
	format := f.formatName()
	isPicture := slices.Contains([]string{"png", "pnm", "pbm", "pgm", "ppm"}, format)
	if f.output == "" && terminalWidth(s.stdout) > 0 && (isPicture || slices.Contains([]string{"tif", "tiff", "npy"}, format)) {
		return fmt.Errorf("--to %s is not for a terminal; send it to a pipe, or use -o FILE", f.format)
	}
	eachBand, err := s.genBands(kind, f)
	if err != nil {
		return err
	}
	if kind.Max == 1 && slices.Contains([]string{"", "txt", "text", "map", "movingai"}, format) {
		return s.genDrawing(f, func(w io.Writer) error {
			return eachBand(func(band *grid.Grid[uint8]) error { return drawBand(w, band) })
		})
	}

	values, whiten := &mapfile.Range{Greatest: float64(kind.Max)}, kind.Max == 1 && isPicture
	if whiten {
		values.Greatest = 255
	}
	w, err := s.createMap(f.target(), mapfile.HeaderOf[uint8](f.Width, f.Height, nil), values, &f.limits)
	if err != nil {
		return err
	}
	defer w.Abort()
	err = eachBand(func(band *grid.Grid[uint8]) error {
		if whiten {
			recolour(band.Cells, 0, 255)
		}
		m, err := mapfile.FromGrid(band, nil)
		if err != nil {
			return err
		}
		return w.Write(m)
	})
	if err != nil {
		return err
	}
	return w.Commit()
}

// genDrawing writes a map of # and dots. mapfile makes a map of characters only
// by reading one, so anything but the bare drawing goes by way of a pipe.
func (s *session) genDrawing(f *genFlags, draw func(io.Writer) error) error {
	if format := f.formatName(); format != "map" && format != "movingai" && !isCompressed(f.output) {
		return s.writeTo(f.output, draw)
	}
	drawing, pen := io.Pipe()
	defer drawing.Close()
	go func() { pen.CloseWithError(draw(pen)) }()
	o := s.fileOptions(&f.limits)
	o.Format, o.Text.Separator = "text", "none"
	r, err := mapfile.NewReader(drawing, "the map", o)
	if err != nil {
		return err
	}
	defer r.Close()
	return s.writeMap(f.target(), r, &f.limits)
}

func (f *genFlags) target() target { return target{cmp.Or(f.output, "-"), f.format} }

func isCompressed(path string) bool {
	return slices.Contains([]string{".gz", ".zst"}, strings.ToLower(filepath.Ext(path)))
}

// formatName returns --to or the output's extension, without a dot.
func (f *genFlags) formatName() string {
	name := f.format
	if path := f.output; isCompressed(path) {
		name = filepath.Ext(strings.TrimSuffix(path, filepath.Ext(path)))
	} else if path != "" {
		name = filepath.Ext(path)
	}
	return strings.ToLower(strings.TrimPrefix(name, "."))
}

// genBands returns the function that hands a map to write, from the top. Each
// band has no gaps between its rows, and write may change it.
func (s *session) genBands(kind gen.Kind, f *genFlags) (func(write func(*grid.Grid[uint8]) error) error, error) {
	if !kind.Banded() {
		if err := f.checkFits(4 * float64(f.Width) * float64(f.Height)); err != nil {
			return nil, err
		}
		whole, err := kind.Make(f.Options)
		return func(write func(*grid.Grid[uint8]) error) error { return write(whole) }, err
	}
	if err := f.checkFits(16 * float64(f.Width)); err != nil {
		return nil, err
	}
	bands, err := kind.Bands(f.Options)
	return func(write func(*grid.Grid[uint8]) error) error {
		progress := func(int64, int64) {}
		if f.output != "" { // In a pipeline, the line is the reader's to draw.
			progress = s.startProgress("making", "cells")
		}
		rows := min(f.Height, max(1, genBandCells/f.Width))
		band := grid.New[uint8](f.Width, rows)
		for top := 0; top < f.Height; top += band.Height {
			band.Height = min(rows, f.Height-top)
			band.Cells = band.Cells[:band.Height*f.Width]
			if err := errors.Join(s.ctx.Err(), bands.Fill(band, top)); err != nil {
				return err
			}
			if err := write(band); err != nil {
				return err
			}
			progress(int64(top+band.Height)*int64(f.Width), int64(f.Height)*int64(f.Width))
		}
		return nil
	}, err
}

// recolour turns cells of 0 and 1 into wall and open, which must be the greater.
func recolour(cells []uint8, wall, open uint8) {
	const eachByte = 0x0101010101010101
	for ; len(cells) >= 8; cells = cells[8:] {
		binary.NativeEndian.PutUint64(cells, uint64(wall)*eachByte+binary.NativeEndian.Uint64(cells)*uint64(open-wall))
	}
	for i, cell := range cells {
		cells[i] = wall + cell*(open-wall)
	}
}

func drawBand(w io.Writer, band *grid.Grid[uint8]) error {
	recolour(band.Cells, '#', '.')
	for y := range band.Height {
		if _, err := w.Write(band.Row(y)); err != nil {
			return err
		}
		if _, err := io.WriteString(w, "\n"); err != nil {
			return err
		}
	}
	return nil
}
