package job

import (
	"cmp"
	"errors"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/spill"
	"github.com/gridflood/gridflood/region"
)

// This file finds what needs the regions' final numbers: shapes and contacts in a
// further pass, and core area and isolation on the whole label image.

const (
	// surveyShare is the part of the memory that shapes and contacts get.
	surveyShare = 3
	// bytesPerShape is what an unfinished region takes, and shapeWords a finished one.
	bytesPerShape = 512
	shapeWords    = 9
)

// survey is the pass for shapes and contacts, in so many bytes.
func (res *Regions) survey(bytes int64) (err error) {
	req, h := &res.Request, res.Header
	defer func() {
		if e, ok := errors.AsType[*grid.MemoryError](err); ok {
			err = res.Explain(&grid.MemoryError{What: e.What, Need: surveyShare * (e.Need + bytes - e.Limit), Limit: surveyShare * bytes})
		}
	}()
	if res.IsVolume() {
		return res.surveyVolume(bytes)
	}
	memory := budget.New(bytes)
	var kept error
	shapes := region.ShapeMeter{Sizes: res.cellSizes(), Scattered: req.Labels, Complete: func(number int, shape region.Shape) {
		kept = cmp.Or(kept, res.keepShape(int64(number), shape))
	}}
	if req.Shape {
		open, table := res.Count, min(bytes/4, res.bands.keptBytes)
		if !req.Labels {
			open = min(open, 2*int64(h.Width))
		}
		if err := memory.Take("the shapes", open*bytesPerShape+table); err != nil {
			return err
		}
		res.shapes = spill.NewTable(shapeWords, table)
	}
	contacts := region.ContactCounter{Width: h.Width, Height: h.Height, Wrap: req.Filters.Wrap, MaxMemory: max(1, memory.Left())}
	err = res.bands.revisit("measuring", func(next *band, pieces *region.Set, numbers []uint64) error {
		for run := range pieces.Runs() {
			if run.Y, run.Region = run.Y+next.top, int(numbers[run.Region]); run.Region == 0 {
				continue
			}
			if req.Shape {
				shapes.Add(run)
			}
			if req.Contacts {
				contacts.Add(run)
			}
		}
		return kept
	})
	if err == nil {
		res.Contacts, err = contacts.Contacts()
	}
	if err == nil {
		err = shapes.Close()
	}
	return cmp.Or(err, kept)
}

// cellSizes returns the size of the cells in the result's units.
func (res *Regions) cellSizes() grid.RowSizes {
	if res.Sizes != nil {
		return res.Sizes
	}
	width, height := res.World.CellSize()
	return func(int) grid.CellSize { return grid.CellSize{Width: width, Height: height} }
}

func floatsOf(s *region.Shape) [shapeWords - 1]*float64 {
	return [...]*float64{&s.MajorAxis, &s.MinorAxis, &s.Orientation, &s.Eccentricity, &s.ConvexArea, &s.Solidity, &s.Crofton, &s.Circularity}
}

func (res *Regions) keepShape(number int64, s region.Shape) error {
	record, err := res.shapes.Change(number)
	if err != nil {
		return err
	}
	record[0] = uint64(s.Euler)
	for i, field := range floatsOf(&s) {
		record[1+i] = math.Float64bits(*field)
	}
	return nil
}

// describe completes a region that has its number.
func (res *Regions) describe(r *Region) error {
	if res.cores != nil {
		r.Core = res.cores[r.Number-1]
	}
	if res.isolations != nil {
		r.Isolation = res.isolations[r.Number-1]
	}
	if res.shapes == nil {
		return nil
	}
	record, err := res.shapes.Read(r.Number)
	if err != nil {
		return err
	}
	r.Shape.Euler = int64(record[0])
	for i, field := range floatsOf(&r.Shape) {
		*field = math.Float64frombits(record[1+i])
	}
	return nil
}

// measureDistances finds core area and isolation, once the labels are held.
func (res *Regions) measureDistances() (err error) {
	req, ctx, count := &res.Request, res.run.ctx, int(res.Count)
	_, end := res.run.host.Begin(Task{Name: "measuring distances"})
	defer end()
	// What is kept of each region: its core, its isolation and its class.
	if err := res.Memory.Take("the regions", res.Count*(16+16+4)); err != nil {
		return res.Explain(err)
	}
	o := region.DistanceOptions{RowSizes: res.Sizes, Workers: res.Workers, MaxMemory: max(1, res.Memory.Left())}
	o.CellWidth, o.CellHeight = res.World.CellSize()
	if req.Core != nil {
		if res.cores, err = region.Cores(ctx, res.Labels, count, *req.Core, o); err != nil {
			return res.Explain(err)
		}
		for _, core := range res.cores {
			res.addCore(core)
		}
	}
	var classes []uint32
	if req.ByValue {
		if classes, err = res.classify(); err != nil {
			return err
		}
	}
	if req.Isolation {
		res.isolations, err = region.Isolations(ctx, res.Labels, count, classes, o)
	}
	return res.Explain(err)
}

// classify numbers the values from 0, returns that of each region, and adds the
// cores to the table of values.
func (res *Regions) classify() ([]uint32, error) {
	classes, numbers := make([]uint32, 0, res.Count), map[any]uint32{}
	err := res.bands.labeller.Each(res.run.ctx, func(number int64, r *region.Region) error {
		key := classKey(r.Value)
		class, seen := numbers[key]
		if !seen {
			if err := res.Memory.Take("the table of values", 64); err != nil {
				return res.Explain(err)
			}
			class = uint32(len(numbers))
			numbers[key] = class
		}
		classes = append(classes, class)
		if c := res.classes[key]; c != nil && res.cores != nil {
			c.addCore(res.cores[number-1])
		}
		return nil
	})
	return classes, err
}
