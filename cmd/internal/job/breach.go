package job

import (
	"context"
	"fmt"
	"image"

	"github.com/gridflood/gridflood/breach"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// BreachRequest asks for the cheapest doors to open so that places are joined.
type BreachRequest struct {
	Request
	Doors []Door
	// CostMap prices the doors that have no cost. Without Doors, all but walls are doors.
	CostMap *Input
	// CostTable names a file with a cost for each value of the CostMap, or else of the map.
	CostTable string
	// To defaults to the border, unless the places are to be joined Together.
	From, To            Places
	Together, Heuristic bool
}

// Door says that some cells can be opened.
type Door struct {
	Cells string
	// Cost is nil for 1, or for what the request's CostMap says.
	Cost *float64
}

// Breached is the answer to a BreachRequest.
type Breached struct {
	*Building
	Plan    *breach.Plan
	Request BreachRequest
	// To is nil for the border alone.
	From, To []image.Point
	// Stretches number the places as a [DistanceRequest] does its sources.
	Stretches []breach.Stretch
}

// Breach finds the doors.
func Breach(ctx context.Context, host Host, req BreachRequest) (*Breached, error) {
	r := newRun(ctx, host, req.Request)
	b, err := r.readBuilding(&req)
	if err != nil {
		return nil, err
	}
	doors := b.Doors.Count()
	searchBytes := breach.Memory(b.Map.Width, b.Map.Height, doors, req.Conn)
	if err := r.takeEach(doors, "door", 0, searchBytes); err != nil {
		return nil, b.Explain(err)
	}

	const placeBytes = 24
	p := places{Result: &b.Result, world: b.World, open: b.usable, whyClosed: b.whyClosed}
	p = p.listed(func(cells int) int64 { return searchBytes + placeBytes*int64(cells) })
	from, err := p.readAll("--from", req.From)
	if err != nil {
		return nil, err
	}
	sources, err := b.numberPlaces(from)
	if err != nil {
		return nil, b.Explain(err)
	}
	res := &Breached{Building: b, Request: req, From: sources.Cells}
	if !req.To.withoutBorder().IsEmpty() { // The border alone may be all wall.
		to, err := p.readGoals("--to", req.To)
		if err != nil {
			return nil, err
		}
		res.To = cellsOf(to)
	}

	if err := res.search(sources.Groups); err != nil {
		return nil, b.Explain(err)
	}
	if !res.Plan.Found && len(req.Doors) == 0 {
		r.hintf("walls stay shut unless --door names them, as in --door %s", anyWall(b.Map))
	}
	if res.Plan.OutOfMemory {
		r.hintf("the exact search ran out of memory; a larger --max-memory or a --window may let it finish")
	}
	return res, nil
}

func (res *Breached) search(numbers []int32) (err error) {
	r, req := res.run, &res.Request
	report, end := r.host.Begin(Task{Name: "searching"})
	defer end()
	o := breach.Options{
		Conn: req.Conn, To: res.To, Together: req.Together, Heuristic: req.Heuristic,
		Workers: req.Workers, MaxTotalMemory: r.memory.Left(), Progress: func(done float64) { report(int64(1000*done), 1000) },
	}
	if res.Costs == nil {
		res.Plan, err = breach.Doors(r.ctx, res.open, res.Kinds, res.From, o)
	} else {
		o.Walls = res.Walls
		res.Plan, err = breach.Costs(r.ctx, res.Costs, res.From, o)
	}
	if err == nil {
		res.Stretches, err = res.Plan.Stretches(res.open, res.From, numbers, o)
	}
	return err
}

// anyWall returns the selector of the walls that a map has by default.
func anyWall(m *mapfile.Map) string {
	switch m.Kind {
	case mapfile.Characters, mapfile.Words:
		return "'#'"
	case mapfile.Occupancy:
		return "occupied"
	}
	return "0"
}

// Summary is the answer in a few words.
func (res *Breached) Summary() string {
	if !res.Plan.Found {
		return "no way: " + words.Counted(len(res.Plan.CutOff), "place") + " cut off"
	}
	return fmt.Sprintf("%s to open, cost %s", words.Counted(len(res.Plan.Doors), "door"), words.Rounded(res.Plan.Cost))
}

func (res *Breached) opened() *grid.Mask {
	opened := grid.NewMask(res.Map.Width, res.Map.Height)
	for _, door := range res.Plan.Doors {
		opened.Set(door.X, door.Y, true)
	}
	return opened
}

// Raster offers a mask of the doors to open.
func (res *Breached) Raster() (Raster, error) { return maskRaster(&res.Result, res.opened()), nil }

// CostOfAll returns what it costs to open a stretch.
func (res *Breached) CostOfAll(s breach.Stretch) (cost float64) {
	for _, door := range s.Doors {
		cost += res.CostOf(door)
	}
	return cost
}

// StretchLabels returns a grid with the number of each stretch, from 1.
func (res *Breached) StretchLabels() (*grid.Grid[uint32], error) {
	if err := res.run.takeFor(res.Header, cellBytes(res.Header, 4), 0); err != nil {
		return nil, err
	}
	labels := grid.New[uint32](res.Header.Width, res.Header.Height)
	for i, s := range res.Stretches {
		for _, door := range s.Doors {
			labels.Set(door.X, door.Y, uint32(i+1))
		}
	}
	return labels, nil
}
