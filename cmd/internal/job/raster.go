package job

import (
	"encoding/binary"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/mapfile"
)

// Raster is a map that a result offers for writing: either a Source, or rows
// that are made as they are written.
type Raster struct {
	Source mapfile.Source

	// Header and Values are as mapfile.Create takes them.
	Header *mapfile.Header
	Values *mapfile.Range
	// Bands hands the rows to write, from the top. It can be called once.
	Bands func(write func(*mapfile.Map) error) error
}

// writtenBandCells keeps a band that is made for writing in the CPU's cache.
const writtenBandCells = 1 << 17

func writtenBandRows(width int) int { return max(1, writtenBandCells/max(1, width)) }

// gridRaster offers a grid that lies where the result's map does.
func gridRaster[T grid.Number](r *Result, cells *grid.Grid[T]) (Raster, error) {
	m, err := mapLike(r.Header, cells)
	return Raster{Source: m}, err
}

// maskRaster offers a mask as 0 and 1.
func maskRaster(r *Result, mask *grid.Mask) Raster {
	h := r.Header
	bands := func(write func(*mapfile.Map) error) error {
		var part grid.Mask
		var cells grid.Grid[uint8]
		for top, rows := 0, writtenBandRows(h.Width); top < h.Height; top += rows {
			if err := part.Reset(h.Width, min(rows, h.Height-top)); err != nil {
				return err
			}
			for y := range part.Height() {
				copy(part.Row(y), mask.Row(top+y))
			}
			if err := writeMask(write, &part, &cells, 1); err != nil {
				return err
			}
		}
		return nil
	}
	return Raster{Header: mapfile.HeaderOf[uint8](h.Width, h.Height, h.World), Values: &mapfile.Range{Greatest: 1}, Bands: bands}
}

// writeMask writes 0 and set, by way of cells.
func writeMask(write func(*mapfile.Map) error, mask *grid.Mask, cells *grid.Grid[uint8], set uint8) error {
	if err := mask.Paint(reshaped(cells, mask.Width(), mask.Height())); err != nil {
		return err
	}
	recolour(cells.Cells, 0, set)
	return writeGrid(write, cells)
}

func writeGrid[T grid.Number](write func(*mapfile.Map) error, cells *grid.Grid[T]) error {
	rows, err := mapfile.FromGrid(cells, nil)
	if err != nil {
		return err
	}
	return write(rows)
}

// reshaped gives g a size, and undefined cells.
func reshaped[T any](g *grid.Grid[T], width, height int) *grid.Grid[T] {
	*g = grid.Grid[T]{Cells: mem.Resize(g.Cells, width*height), Width: width, Height: height, Stride: width}
	return g
}

// recolour turns cells of 0 and 1 into wall and open, which must be the greater.
func recolour(cells []uint8, wall, open uint8) {
	const eachByte = 0x0101010101010101
	if wall == 0 && open == 1 {
		return
	}
	for ; len(cells) >= 8; cells = cells[8:] {
		binary.NativeEndian.PutUint64(cells, uint64(wall)*eachByte+binary.NativeEndian.Uint64(cells)*uint64(open-wall))
	}
	for i, cell := range cells {
		cells[i] = wall + cell*(open-wall)
	}
}

// SetValue returns what stands for a selected cell in a mask of some format, such
// as "png": white in a picture, and otherwise 1.
func SetValue(format string) uint8 {
	if slices.Contains([]string{"png", "pnm", "pbm", "pgm", "ppm"}, format) {
		return 255
	}
	return 1
}
