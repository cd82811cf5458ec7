package job

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/travel"
)

// DistanceRequest asks how far every cell is from the nearest source.
type DistanceRequest struct {
	Request
	Moving
	From Places
	// Max, if set, leaves the cells that are farther unreached.
	Max *float64
	// Nearest asks for the number of each cell's nearest source.
	Nearest bool
	// KeepValues makes that the value of its nearest source cell.
	KeepValues bool
	// Matrix asks for the cost from each source to each other.
	Matrix bool
}

// Distances is the answer to a DistanceRequest.
type Distances struct {
	*Terrain  `json:"-"`
	Width     int             `json:"width"`
	Height    int             `json:"height"`
	Depth     int             `json:"depth,omitempty"`
	OpenCells int64           `json:"open"`
	Reached   int64           `json:"reached"`
	Max       float64         `json:"max"`
	Farthest  []int           `json:"farthest"`
	InWorld   *DistancesWorld `json:"world,omitempty"`

	// FarthestCell is Farthest, for [Result.Position].
	FarthestCell image.Point   `json:"-"`
	Sources      []image.Point `json:"-"`
	// SourceMask is set for a volume, whose Sources may then be nil.
	SourceMask *grid.Mask `json:"-"`
	// IsEuclidean says that the distances are straight lines.
	IsEuclidean bool `json:"-"`
	// Matrix is nil unless it was asked for.
	Matrix *Matrix `json:"-"`
	// At returns a cell's distance, which is negative or +Inf if it was not reached.
	At func(x, y int) float64 `json:"-"`

	field   *mapfile.Map
	nearest *grid.Grid[int32]
}

// DistancesWorld is a [Distances] in the map's own units.
type DistancesWorld struct {
	Unit     string    `json:"unit"`
	Reached  float64   `json:"reached"`
	Farthest []float64 `json:"farthest"`
}

// countsSteps reports whether every step between neighbours costs 1, so that distances are whole.
func (req *DistanceRequest) countsSteps() bool {
	return !req.HasCosts() && !req.World && req.Elevation == nil && (req.Conn == grid.Four || req.Diagonal == 1)
}

func (req *DistanceRequest) searchBytes(h *mapfile.Header, sources int) int64 {
	if h.Depth > 0 {
		return req.volumeStepsBytes(h)
	}
	o := req.estimated(&req.Request)
	if o.Nearest = req.Nearest; req.countsSteps() && !req.Matrix {
		return travel.StepsBytes(h.Width, h.Height, sources, o)
	}
	return travel.CostsBytes(h.Width, h.Height, sources, o)
}

func (req *DistanceRequest) checkKeepValues(m *mapfile.Map) error {
	if _, isColours := m.Classes().(*grid.Grid[uint32]); req.KeepValues && isColours && m.Kind == mapfile.Picture && m.Bands() > 1 {
		return fmt.Errorf("--keep-values: %s is in true colour, so a cell has no one value; choose a band with --band", m.Name)
	}
	return nil
}

// Distance computes a field.
func Distance(ctx context.Context, host Host, req DistanceRequest) (*Distances, error) {
	r := newRun(ctx, host, req.Request)
	r.allowVolume = req.allowVolumeSteps
	t, err := r.readTerrain(req.Moving, func(h *mapfile.Header) int64 { return req.searchBytes(h, 1) })
	if err != nil {
		return nil, err
	}
	if err := req.checkKeepValues(t.Map); err != nil {
		return nil, err
	}
	if t.IsVolume() {
		return t.volumeSteps(&req)
	}

	from, err := t.readStarts(t.places().listed(func(cells int) int64 { return req.searchBytes(t.Header, cells) }), req.From)
	if err != nil {
		return nil, err
	}
	sources, err := t.sourcesOf(from, req.Nearest && !req.KeepValues)
	if err != nil {
		return nil, t.Explain(err)
	}

	res := &Distances{Terrain: t, Sources: sources.Cells}
	t.options.Max, t.options.Nearest, t.options.Groups = req.Max, req.Nearest, sources.Groups
	if req.Max != nil && t.World != nil {
		// Three steps of 0.05 add up to a little more than 0.15.
		t.options.Max = new(*req.Max * (1 + 1e-12))
	}
	if req.Matrix {
		if res.Matrix, err = t.matrixOf(from, t.costMatrix); err != nil {
			return nil, t.Explain(err)
		}
	}
	o := t.moves()
	if req.countsSteps() && t.linksAreSteps() {
		field, err := new(travel.Searcher).Steps(ctx, t.Open, res.Sources, o)
		if err != nil {
			return nil, t.Explain(err)
		}
		return res, keepField(res, field, -1)
	}
	field, err := t.costs.field(ctx, res.Sources, o)
	if err != nil {
		return nil, t.Explain(err)
	}
	return res, keepField(res, field, math.Inf(1))
}

// sourcesOf lists places, and may number them.
func (t *Terrain) sourcesOf(list []place, numbered bool) (travel.Sources, error) {
	if numbered {
		return t.numberPlaces(list)
	}
	return travel.Sources{Cells: cellsOf(list)}, nil
}

// keepField keeps the result of a search in res, and takes its memory.
func keepField[T grid.Number](res *Distances, field *travel.Field[T], unreached T) error {
	if err := keepDistances(res, field.Grid(), unreached); err != nil {
		return err
	}
	if res.Reached <= int64(len(res.Sources)) && res.Reached < res.OpenCells && res.options.Max == nil {
		res.hintAtZeros()
	}
	held := cellBytes(res.Header, res.field.CellBytes())
	if res.nearest = field.Nearest(); res.nearest != nil {
		held += cellBytes(res.Header, 4)
	}
	return res.run.takeFor(res.Header, held, 0)
}

// keepDistances sums up a field in res.
func keepDistances[T grid.Number](res *Distances, distances *grid.Grid[T], unreached T) (err error) {
	cells, width := distances.Cells, distances.Width
	farthest, greatest := 0, T(0)
	area := 0.0
	for y := range distances.Height {
		before := res.Reached
		for x, d := range distances.Row(y) {
			if d == unreached {
				continue
			}
			if res.Reached++; d > greatest || res.Reached == 1 {
				farthest, greatest = y*width+x, d
			}
		}
		if res.Sizes != nil {
			area += float64(float64(res.Reached-before) * res.Sizes(y).Area)
		}
	}
	if res.Sizes == nil {
		area = res.WorldArea(res.Reached)
	}
	at := image.Pt(farthest%width, farthest/width)
	res.Width, res.Height, res.Depth = width, res.Header.SliceHeight(), res.Header.Depth
	res.OpenCells, res.Max, res.Farthest, res.FarthestCell = res.Open.Count(), float64(greatest), coordinates(res.Header, at), at
	if res.World != nil {
		res.InWorld = &DistancesWorld{res.UnitName(), area, res.worldCoordinates(at)}
	}
	res.At = func(x, y int) float64 { return float64(cells[y*width+x]) }

	if res.field, err = mapLike(res.Header, distances); err != nil || res.Reached == int64(len(cells)) {
		return err
	}
	return res.field.SetNoData(float64(unreached))
}

// Raster offers the distances, with no-data where none was reached.
func (res *Distances) Raster() (Raster, error) { return Raster{Source: res.field}, nil }

// NearestRaster offers the number of each cell's nearest source, with 0 for none.
func (res *Distances) NearestRaster() (Raster, error) { return gridRaster(&res.Result, res.nearest) }
