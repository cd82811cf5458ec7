package job

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/travel"
)

// Euclidean computes the straight-line distance to the nearest source. Every cell
// is open. With KeepValues the result offers NearestValuesRaster in place of
// NearestRaster, and of equally near cells the first that is listed wins.
func Euclidean(ctx context.Context, host Host, req DistanceRequest) (*Distances, error) {
	if err := req.checkEuclidean(); err != nil {
		return nil, err
	}
	r, o := newRun(ctx, host, req.Request), edt.Options{Max: req.Max, Workers: req.Workers}
	r.allowVolume = req.allowVolume
	t, err := r.readOpenGround(req.Nearest, o)
	if err != nil {
		return nil, err
	}
	h := t.Header
	if err := req.checkKeepValues(t.Map); err != nil {
		return nil, err
	}
	if t.IsVolume() {
		return t.volumeEuclidean(&req, o)
	}
	from, err := t.places().listed(func(int) int64 { return edt.Bytes(h.Width, h.Height, o) }).read("--from", req.From)
	if err != nil {
		return nil, err
	}
	sources, err := t.sourcesOf(from, req.Nearest && !req.KeepValues)
	if err != nil {
		return nil, t.Explain(err)
	}

	res, distances := &Distances{Terrain: t, Sources: sources.Cells, IsEuclidean: true}, grid.New[float64](h.Width, h.Height)
	o.CellWidth, o.CellHeight = t.World.CellSize()
	if req.Matrix {
		res.Matrix, err = t.matrixOf(from, func(sources travel.Sources) (*grid.Grid[float64], error) {
			return t.straightMatrix(sources, distances, o)
		})
		if err != nil {
			return nil, t.Explain(err)
		}
	}
	if o.MaxMemory = t.Memory.Left(); !req.Nearest {
		err = edt.Transform(ctx, t.maskOf(from), distances, o)
	} else if res.nearest, err = numberSources(h, sources); err == nil {
		err = edt.Spread(ctx, t.maskOf(from), res.nearest, distances, o)
	}
	if err != nil {
		return nil, t.Explain(err)
	}
	return res, keepDistances(res, distances, math.Inf(1))
}

func (req *DistanceRequest) checkEuclidean() error {
	switch {
	case req.Geodesic:
		return errors.New("--euclidean cannot be used with --geodesic, since its lines are straight on the grid and not on the earth; project the map first")
	case req.Select != Choice{}:
		return errors.New("--euclidean cannot be used with --open or --wall, since a straight line passes through walls")
	case !reflect.ValueOf(req.Moving).IsZero():
		return errors.New("--euclidean measures a straight line within the map, and takes no steps, so it cannot be used with flags that say where a step may go or what it costs")
	}
	return nil
}

// readOpenGround reads a map as a Terrain without walls, and takes the memory of its field.
func (r *run) readOpenGround(nearest bool, o edt.Options) (t *Terrain, err error) {
	t = new(Terrain)
	t.Result, err = r.readMap(func(h *mapfile.Header) (held, engine int64) {
		held = cellBytes(h, 8) + maskBytes(h, 3) // the open cells, the sources, and one to work in
		if nearest {
			held += cellBytes(h, 4)
		}
		if r.Draws {
			held += maskBytes(h, drawnMasks)
		}
		o.Depth = h.Depth
		return held, edt.Bytes(h.Width, h.Height, o)
	})
	if err != nil {
		return nil, err
	}
	r.warnOfDegrees(t.World, "lengths are in degrees")
	t.Open = grid.NewMask(t.Header.Width, t.Header.Height)
	t.Open.Invert()
	t.Passable, t.options = t.Open, travel.Options{Conn: r.Conn, Workers: r.Workers}
	t.Selection, err = r.choose("--open", t.Map, t.Map.WithData())
	return t, err
}

// numberSources returns a grid with the lowest number of each source cell: its
// group's, or without groups its own place in the list, from 1.
func numberSources(h *mapfile.Header, sources travel.Sources) (*grid.Grid[int32], error) {
	if len(sources.Cells) > math.MaxInt32 {
		return nil, fmt.Errorf("%w: at most %d source cells can be numbered", grid.ErrTooLarge, math.MaxInt32)
	}
	numbers := grid.New[int32](h.Width, h.Height)
	for i := len(sources.Cells) - 1; i >= 0; i-- {
		p, number := sources.Cells[i], int32(i+1)
		if sources.Groups != nil {
			number = sources.Groups[i]
		}
		numbers.Set(p.X, p.Y, number)
	}
	return numbers, nil
}

// NearestValuesRaster offers the map with the value of each cell's nearest source
// cell. A cell that none reaches is 0, unless it is no-data or a symbol, which stay.
// The numbers of the nearest sources must be their places in Sources, from 1.
func (res *Distances) NearestValuesRaster() (Raster, error) {
	switch samples := res.Map.Samples().(type) {
	case *grid.Grid[uint8]:
		return nearestValues(res, samples)
	case *grid.Grid[int8]:
		return nearestValues(res, samples)
	case *grid.Grid[uint16]:
		return nearestValues(res, samples)
	case *grid.Grid[int16]:
		return nearestValues(res, samples)
	case *grid.Grid[uint32]:
		return nearestValues(res, samples)
	case *grid.Grid[int32]:
		return nearestValues(res, samples)
	case *grid.Grid[uint64]:
		return nearestValues(res, samples)
	case *grid.Grid[int64]:
		return nearestValues(res, samples)
	case *grid.Grid[float32]:
		return nearestValues(res, samples)
	default:
		return nearestValues(res, samples.(*grid.Grid[float64]))
	}
}

func nearestValues[T grid.Number](res *Distances, samples *grid.Grid[T]) (Raster, error) {
	h := res.Header
	hasData, err := h.WithData().Mask(nil, res.Map)
	bands := func(write func(*mapfile.Map) error) error {
		var band grid.Grid[T]
		zeroes := !HoldsSymbols(h)
		for top, rows := 0, writtenBandRows(h.Width); top < h.Height; top += rows {
			for y := range reshaped(&band, h.Width, min(rows, h.Height-top)).Height {
				values := band.Row(y)
				copy(values, samples.Row(top+y))
				for x, number := range res.nearest.Row(top + y) {
					if number != 0 {
						source := res.Sources[number-1]
						values[x] = samples.Cells[source.Y*samples.Stride+source.X]
					} else if zeroes && hasData.At(x, top+y) {
						values[x] = 0
					}
				}
			}
			part, err := mapfile.FromGrid(&band, nil)
			if err != nil {
				return err
			}
			part.Header = *h // for its palette or symbols
			if err := write(part); err != nil {
				return err
			}
		}
		return nil
	}
	return Raster{Header: h, Bands: bands}, err
}
