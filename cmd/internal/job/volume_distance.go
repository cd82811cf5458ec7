package job

import (
	"errors"
	"image"
	"math"
	"reflect"

	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/travel"
	"github.com/gridflood/gridflood/volume"
)

func (req *DistanceRequest) allowVolume() error {
	if req.Matrix {
		return noVolumeForm("--matrix")
	}
	return nil
}

func (req *DistanceRequest) allowVolumeSteps() error {
	switch {
	case !reflect.ValueOf(req.Moving).IsZero():
		return errors.New("every step in a volume costs the same, so the flags for costs, diagonals, clearance, links and wrapping have no form for one")
	case req.VolumeConn != volume.Six:
		return errors.New("a step in a volume goes to one of 6 neighbours, and --euclidean measures straight lines")
	}
	return req.allowVolume()
}

// volumeStepsBytes returns the memory of the steps, of the field that is made of them,
// and of the nearest sources.
func (req *DistanceRequest) volumeStepsBytes(h *mapfile.Header) int64 {
	each := 4 + 4
	if req.World {
		each += 4
	}
	if req.Nearest {
		each += 4
	}
	return cellBytes(h, each) + maskBytes(h, 1)
}

// startInVolume reads the sources, which are listed only if they are to be told apart:
// most cells of a volume may be one.
func (t *Terrain) startInVolume(req *DistanceRequest) (res *Distances, err error) {
	res = &Distances{Terrain: t}
	places := t.places()
	if req.Nearest {
		places = places.listed(func(int) int64 { return 0 })
	}
	from, err := places.read("--from", req.From)
	if err != nil {
		return nil, err
	}
	if res.SourceMask = t.maskOf(from); !req.Nearest {
		return res, nil
	}
	sources, err := t.sourcesOf(from, !req.KeepValues)
	if res.Sources = sources.Cells; err == nil {
		res.nearest, err = numberSources(t.Header, sources)
	}
	return res, t.Explain(err)
}

// addVolumePatches is travel.Sources.AddPatches for a volume.
func (r *Result) addVolumePatches(sources *travel.Sources, cells *grid.Mask) error {
	h := r.Header
	held := cellBytes(h, 4) + 2*pointBytes*cells.Count()
	if err := r.Memory.Take("the numbers of the sources", held); err != nil {
		return err
	}
	defer r.Memory.Return(held)
	labels := grid.New[uint32](h.Width, h.Height)
	count, err := volume.Label(r.run.ctx, volume.Volume{Depth: h.Depth, Mask: cells}, labels, volume.Options{Conn: r.run.VolumeConn, Workers: r.Workers, MaxMemory: r.Memory.Left()})
	if err != nil {
		return err
	}
	patches := make([][]image.Point, count)
	for cell := range cells.Cells() {
		patch := &patches[labels.At(cell.X, cell.Y)-1]
		*patch = append(*patch, cell)
	}
	for _, patch := range patches {
		sources.Add(patch...)
	}
	return nil
}

func (t *Terrain) volumeSteps(req *DistanceRequest) (*Distances, error) {
	h, side := t.Header, t.cellSides()
	if max(side.X, side.Y, side.Z) > min(side.X, side.Y, side.Z)*(1+1e-6) {
		return nil, errors.New(h.Name + ": its cells are no cubes, so steps differ in length; --euclidean measures with their sizes, and without --world and --cell-size steps are counted")
	}
	if err := t.run.takeFor(h, req.volumeStepsBytes(h), 0); err != nil {
		return nil, err
	}
	res, err := t.startInVolume(req)
	if err != nil {
		return nil, err
	}
	steps, o := grid.New[float32](h.Width, h.Height), volume.StepOptions{Nearest: res.nearest, MaxMemory: t.Memory.Left()}
	if req.Max != nil {
		o.Max = new(min(*req.Max/side.X*(1+1e-12), math.MaxFloat64))
	}
	if err := volume.Steps(t.run.ctx, volume.Volume{Depth: h.Depth, Mask: t.Open}, res.SourceMask, steps, o); err != nil {
		return nil, t.Explain(err)
	}
	if t.World != nil {
		err = keepDistances(res, scaled(steps, side.X, math.Inf(1)), math.Inf(1))
	} else {
		err = keepDistances(res, scaled[int32](steps, 1, -1), -1)
	}
	if res.Reached <= res.SourceCells() && res.Reached < res.OpenCells && req.Max == nil {
		res.hintAtZeros()
	}
	return res, err
}

// scaled returns the length of so many steps.
func scaled[T int32 | float64](steps *grid.Grid[float32], step, unreached T) *grid.Grid[T] {
	lengths := grid.New[T](steps.Width, steps.Height)
	for i, n := range steps.Cells {
		if lengths.Cells[i] = unreached; n <= math.MaxFloat32 {
			lengths.Cells[i] = T(n) * step
		}
	}
	return lengths
}

func (t *Terrain) volumeEuclidean(req *DistanceRequest, o edt.Options) (*Distances, error) {
	res, err := t.startInVolume(req)
	if err != nil {
		return nil, err
	}
	side, distances := t.cellSides(), grid.New[float64](t.Header.Width, t.Header.Height)
	o.Depth, o.CellWidth, o.CellHeight, o.CellDepth, o.MaxMemory = t.Header.Depth, side.X, side.Y, side.Z, t.Memory.Left()
	if res.IsEuclidean = true; req.Nearest {
		err = edt.Spread(t.run.ctx, res.SourceMask, res.nearest, distances, o)
	} else {
		err = edt.Transform(t.run.ctx, res.SourceMask, distances, o)
	}
	if err != nil {
		return nil, t.Explain(err)
	}
	return res, keepDistances(res, distances, math.Inf(1))
}

// SourceCells counts the cells from which the distances are measured.
func (res *Distances) SourceCells() int64 {
	if res.SourceMask != nil {
		return res.SourceMask.Count()
	}
	return int64(len(res.Sources))
}
