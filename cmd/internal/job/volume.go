package job

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/volume"
)

// A volume is a tall map, so a job names its cell x, y, z as the point
// x, z*SliceHeight + y. This file puts such cells into the user's terms.

// checkVolume refuses a volume, unless the job and all its parts have a form for one.
func (r *run) checkVolume() error {
	switch {
	case r.allowVolume == nil:
		return errors.New("this command is for maps, and only regions, fill, distance, info, show and convert take one")
	case r.Geodesic:
		return noVolumeForm("--geodesic")
	case r.HasFlatConn:
		return errors.New("--conn 4 and 8 are for maps, and a cell of a volume has 6, 18 or 26 neighbours")
	}
	return r.allowVolume()
}

func noVolumeForm(what string) error { return fmt.Errorf("%s has no form for a volume", what) }

// refuseVolume adds a way out to the cause, if the slices are a file's pages.
func refuseVolume(h *mapfile.Header, cause error) error {
	wayOut := ""
	if h.Pages() > 1 && h.Format != "nifti" {
		wayOut = "; --page N, in place of --volume, reads one slice as a map"
	} else if h.Pages() > 1 {
		wayOut = "; --page N reads one slice as a map"
	}
	return fmt.Errorf("%s is read as a volume: %w%s", h.Name, cause, wayOut)
}

// IsVolume reports whether the result is about a volume.
func (r *Result) IsVolume() bool { return r.Header.Depth > 0 }

// Neighbours returns how many a cell has.
func (r *Result) Neighbours() int {
	if r.IsVolume() {
		return [...]int{volume.Six: 6, volume.Eighteen: 18, volume.TwentySix: 26}[r.run.VolumeConn]
	}
	return [...]int{grid.Four: 4, grid.Eight: 8}[r.Conn]
}

// SizeOf writes the size of a map or a volume for people.
func SizeOf(h *mapfile.Header) string {
	if h.Depth > 0 {
		return fmt.Sprintf("%d×%d×%d", h.Width, h.SliceHeight(), h.Depth)
	}
	return fmt.Sprintf("%d×%d", h.Width, h.Height)
}

// coordinates returns x, y and, in a volume, z.
func coordinates(h *mapfile.Header, cell image.Point) []int {
	if h.Depth > 0 {
		return []int{cell.X, cell.Y % h.SliceHeight(), cell.Y / h.SliceHeight()}
	}
	return []int{cell.X, cell.Y}
}

// worldCoordinates returns where the centre of a cell lies.
func (r *Result) worldCoordinates(cell image.Point) []float64 {
	if at := coordinates(r.Header, cell); r.IsVolume() {
		point := r.World.VolumePoint(float64(at[0]), float64(at[1]), float64(at[2]))
		return point[:]
	}
	x, y := r.World.Centre(cell)
	return []float64{x, y}
}

// cellName writes a cell as its position is typed.
func cellName(h *mapfile.Header, cell image.Point) string {
	return joined(coordinates(h, cell), strconv.Itoa)
}

func joined[T any](numbers []T, format func(T) string) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = format(n)
	}
	return strings.Join(texts, ",")
}

// axesOf names the parts of a position.
func axesOf(h *mapfile.Header) string {
	if h.Depth > 0 {
		return "X,Y,Z"
	}
	return "X,Y"
}

// VolumeBox is [WorldBox] for the cells of some slices, of which to is the one after the last.
func VolumeBox(w *mapfile.World, cells image.Rectangle, from, to int) (box [6]float64) {
	for i := range 3 {
		box[i], box[3+i] = math.Inf(1), math.Inf(-1)
	}
	for _, corner := range corners(cells.Dx(), cells.Dy()) {
		for _, z := range [...]int{from, to} {
			for i, v := range w.VolumePoint(float64(cells.Min.X+corner.X)-0.5, float64(cells.Min.Y+corner.Y)-0.5, float64(z)-0.5) {
				box[i], box[3+i] = min(box[i], v), max(box[3+i], v)
			}
		}
	}
	return box
}

// cellSides returns the size of a volume's cells in the result's units.
func (r *Result) cellSides() volume.Vector {
	width, height := r.World.CellSize()
	return volume.Vector{X: width, Y: height, Z: r.World.CellDepth()}
}

// cellInVolume is cellAt for a position of three numbers.
func (p places) cellInVolume(point [3]float64) (cell image.Point, err error) {
	h, at := p.Header, p.world.VolumeCell(point)
	if p.world == nil && (point[0] != math.Floor(point[0]) || point[1] != math.Floor(point[1]) || point[2] != math.Floor(point[2])) {
		return cell, fmt.Errorf("a cell's position is three whole numbers%s", p.worldHint())
	}
	switch isOff := min(at[0], at[1], at[2]) < 0 || at[0] >= h.Width || at[1] >= h.SliceHeight() || at[2] >= h.Depth; {
	case isOff && p.world == nil:
		return cell, fmt.Errorf("it is %w, whose cells run from 0,0,0 to %s%s", grid.ErrOffMap, cellName(h, image.Pt(h.Width-1, h.Height-1)), p.worldHint())
	case isOff:
		box := VolumeBox(p.world, image.Rect(0, 0, h.Width, h.SliceHeight()), 0, h.Depth)
		return cell, fmt.Errorf("it is %w, which lies within %s and %s", grid.ErrOffMap, joined(box[:3], words.Rounded), joined(box[3:], words.Rounded))
	}
	if cell = image.Pt(at[0], at[2]*h.SliceHeight()+at[1]); !p.isOpen(cell) {
		return cell, p.closedError(cell)
	}
	return cell, nil
}

// position reads text as the position of an open cell, if it has as many numbers as the map has axes.
func (p places) position(text string) (cell image.Point, isPosition bool, err error) {
	if !p.IsVolume() {
		x, y, ok := parsePosition(text)
		if ok {
			cell, err = p.cellAt(x, y)
		}
		return cell, ok, err
	}
	first, rest, _ := strings.Cut(text, ",")
	x, notNumber := strconv.ParseFloat(strings.TrimSpace(first), 64)
	y, z, ok := parsePosition(rest)
	if ok = ok && notNumber == nil && x-x == 0; ok {
		cell, err = p.cellInVolume([3]float64{x, y, z})
	}
	return cell, ok, err
}

// borderStep returns the distance between the cells of a row that are on the border.
func borderStep(h *mapfile.Header, row int) int {
	each := h.SliceHeight()
	if y, z := row%each, row/each; y == 0 || y == each-1 || h.Depth > 0 && (z == 0 || z == h.Depth-1) {
		return 1
	}
	return max(1, h.Width-1)
}

// headerLike returns the header of numbers that lie where the cells of h do.
func headerLike[T grid.Number](h *mapfile.Header) *mapfile.Header {
	like := mapfile.HeaderOf[T](h.Width, h.Height, h.World)
	_ = like.SetDepth(h.Depth) // It suits h.
	return like
}

// mapLike is headerLike for a grid.
func mapLike[T grid.Number](h *mapfile.Header, cells *grid.Grid[T]) (*mapfile.Map, error) {
	m, err := mapfile.FromGrid(cells, h.World)
	if err != nil {
		return nil, err
	}
	return m, m.SetDepth(h.Depth)
}

// sheetBytes returns what a picture of a volume copies of its slices.
func sheetBytes(h *mapfile.Header) int64 {
	const mostSlices, bytesPerCell = 64, 6
	return cellBytes(h, bytesPerCell) / int64(cmp.Or(h.Depth, 1)) * int64(min(h.Depth, mostSlices))
}
