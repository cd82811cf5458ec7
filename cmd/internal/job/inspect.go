package job

import (
	"context"
	"image"
	"io"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// InspectRequest asks about a map itself: to describe it, draw it or write it.
// If it selects anything, a mask of those cells takes the map's place.
type InspectRequest struct {
	Request
	Describes bool
	// Copies is how often the caller will write a Raster.
	Copies int
}

// Inspection is the answer to an InspectRequest. It must be closed.
type Inspection struct {
	Result
	// Info is nil unless the request describes.
	Info *Info
	// Mask has the chosen cells, if the request chooses and draws.
	Mask *grid.Mask

	reader *mapfile.Reader
	hinted bool
}

// Info describes a map.
type Info struct {
	Format string `json:"format"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Depth  int    `json:"depth,omitempty"`
	Kind   string `json:"kind"`
	Type   string `json:"type"`
	// Selects says which cells the other jobs take by default.
	Selects string `json:"selects"`
	// Selected counts the cells that the request chooses.
	Selected *int64 `json:"selected,omitempty"`
	// NoData is a number, or text if JSON has no such number.
	NoData   mapfile.Value `json:"nodata,omitzero"`
	Missing  int64         `json:"missing"`
	Least    mapfile.Value `json:"min"`
	Greatest mapfile.Value `json:"max"`
	// If TooMany, Values has one entry: their range, as a selector.
	Values  []InfoValue `json:"values"`
	TooMany bool        `json:"too_many_values,omitempty"`
	World   *InfoWorld  `json:"world,omitempty"`
	Layers  []InfoLayer `json:"layers,omitempty"`

	Summary *mapfile.Summary `json:"-"`
}

// InfoValue says how many cells hold a value.
type InfoValue struct {
	Value mapfile.Value `json:"value"`
	Cells int64         `json:"cells"`
}

// InfoLayer is a mapfile.Layer.
type InfoLayer struct {
	Name    string   `json:"name"`
	Group   string   `json:"group,omitempty"`
	Kind    string   `json:"kind"`
	Objects []string `json:"objects,omitempty"`
}

// InfoWorld is a map's place in the world.
type InfoWorld struct {
	Unit string `json:"unit"`
	EPSG int    `json:"epsg,omitempty"`
	// CellSize has a depth, and Box has z, for a volume whose depth is known. Affine then replaces Transform.
	CellSize  []float64     `json:"cell_size"`
	Box       []float64     `json:"box"`
	Transform [6]float64    `json:"transform,omitzero"`
	Affine    [3][4]float64 `json:"affine,omitzero"`
}

// Inspect takes a pass over the map for each thing that is asked of it.
func Inspect(ctx context.Context, host Host, req InspectRequest) (_ *Inspection, err error) {
	req.World, req.Geodesic, req.HasFlatConn = false, false, false
	r := newRun(ctx, host, req.Request)
	r.allowVolume = func() error { return nil }
	res := new(Inspection)
	if res.reader, err = r.openMap(r.readingProgress()); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			res.Close()
		}
	}()
	h := &res.reader.Header
	if res.Result, err = r.resultOn(h); err != nil {
		return nil, err
	}
	if req.Draws {
		if err := r.takeWhole(h, maskBytes(h, 1+drawnMasks), 0); err != nil {
			return nil, err
		}
	}

	if res.Selection, err = r.choose("--of", res.reader, nil); err != nil {
		return nil, err
	}
	masks := !res.Selection.IsDefault
	if req.Copies > 1 || req.Draws && (req.Copies > 0 || req.Describes) || req.Describes && (req.Copies > 0 || masks) {
		res.reader.Keep()
	}

	if req.Draws {
		if res.Map, err = res.reader.ReadAll(); err != nil {
			return nil, err
		}
	}
	if req.Draws && masks {
		if res.Mask, err = res.Selection.mask(nil, res.Map); err != nil {
			return nil, err
		}
		res.hintOnce()
	}
	if req.Describes {
		err = res.describe()
	}
	return res, err
}

// Close frees the map's file.
func (res *Inspection) Close() { res.reader.Close() }

func (res *Inspection) hintOnce() {
	if !res.hinted {
		res.hinted = true
		res.run.hintAtExtremes(res.Selection, res.Header)
	}
}

// eachMask is a pass that hands over the chosen cells, a band at a time.
func (res *Inspection) eachMask(use func(*grid.Mask) error) (err error) {
	if err := res.reader.Rewind(); err != nil {
		return err
	}
	var band *mapfile.Map
	var mask *grid.Mask
	for {
		if band, err = res.reader.ReadBand(band, writtenBandRows(res.Header.Width)); err == io.EOF {
			res.hintOnce()
			return nil
		} else if err != nil {
			return err
		}
		if mask, err = res.Selection.mask(mask, band); err != nil {
			return err
		}
		if err := use(mask); err != nil {
			return err
		}
	}
}

// Raster offers the map or, if cells were chosen, a mask in which they are set.
func (res *Inspection) Raster(set uint8) Raster {
	if res.Selection.IsDefault {
		return Raster{Source: res.reader}
	}
	bands := func(write func(*mapfile.Map) error) error {
		var cells grid.Grid[uint8]
		return res.eachMask(func(mask *grid.Mask) error { return writeMask(write, mask, &cells, set) })
	}
	return Raster{Header: headerLike[uint8](res.Header), Bands: bands}
}

func (res *Inspection) describe() error {
	h := res.Header
	info := &Info{Format: h.Format, Width: h.Width, Height: h.SliceHeight(), Depth: h.Depth, Kind: h.Kind.String(), Type: h.Type(), Selects: h.DefaultSelector().String()}
	if !res.Selection.IsDefault {
		info.Selected = new(int64)
		if err := res.eachMask(func(mask *grid.Mask) error { *info.Selected += mask.Count(); return nil }); err != nil {
			return err
		}
	}
	summary, err := mapfile.Summarize(res.reader)
	if err != nil {
		return err
	}
	info.Summary, info.Missing, info.Least, info.Greatest = summary, summary.Missing, summary.Least, summary.Greatest
	if noData, ok := h.NoData(); ok {
		info.NoData = mapfile.Value{Text: noData.Text, IsNumber: noData.IsNumber}
	}
	info.Values = make([]InfoValue, len(summary.Counts))
	for i, count := range summary.Counts {
		info.Values[i] = InfoValue(count)
	}
	if info.TooMany = summary.Counts == nil && summary.WithData > 0; info.TooMany {
		info.Values = []InfoValue{{mapfile.Value{Text: summary.Least.Text + ".." + summary.Greatest.Text}, summary.WithData}}
	}
	if w := h.World; w != nil {
		width, height := w.CellSize()
		info.World = &InfoWorld{Unit: w.Unit(), EPSG: w.EPSG(), CellSize: []float64{width, height}}
		if slice, to := image.Rect(0, 0, h.Width, h.SliceHeight()), info.World; h.Depth > 0 && w.CellDepth() > 0 {
			to.CellSize, to.Box, to.Affine = append(to.CellSize, w.CellDepth()), new(VolumeBox(w, slice, 0, h.Depth))[:], w.Affine()
		} else {
			to.Box, to.Transform = new(WorldBox(w, slice))[:], w.Transform()
		}
	}
	for _, layer := range h.Layers() {
		info.Layers = append(info.Layers, InfoLayer(layer))
	}
	res.Info = info
	return nil
}
