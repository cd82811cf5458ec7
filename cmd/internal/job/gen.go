package job

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/gridflood/gridflood/cmd/internal/casegen"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/internal/si"
	"github.com/gridflood/gridflood/mapfile"
)

// GenMapRequest asks for a seeded map.
type GenMapRequest struct {
	Kind gen.Kind
	gen.Options
	MaxMemory int64
}

// Generated is a map that is made anew whenever it is written.
type Generated struct {
	req GenMapRequest
	run *run
	// whole is nil for a kind that is made band by band.
	whole *grid.Grid[uint8]
	bands *gen.Bands
}

// GenMap checks the request, and does what cannot wait for the writing.
func GenMap(ctx context.Context, host Host, req GenMapRequest) (res *Generated, err error) {
	res = &Generated{req: req, run: newRun(ctx, host, Request{Limits: Limits{MaxMemory: req.MaxMemory}})}
	if req.Kind.Banded() {
		if err = res.run.checkGenerated(16 * float64(req.Width)); err == nil {
			res.bands, err = req.Kind.Bands(req.Options)
		}
	} else if err = res.run.checkGenerated(4 * float64(req.Width) * float64(req.Height)); err == nil {
		res.whole, err = req.Kind.Make(req.Options)
	}
	return res, err
}

func (r *run) checkGenerated(need float64) error {
	if limit := float64(r.MaxMemory); need > limit {
		return fmt.Errorf("%w: this needs about %s of memory, and the limit is %s (--max-memory)", grid.ErrTooLarge, si.Bytes(need), si.Bytes(limit))
	}
	return nil
}

// Making names the task of writing a generated map.
const Making = "making"

// each hands over the map from the top. A band has no gaps between its rows, and
// use may change it.
func (res *Generated) each(use func(*grid.Grid[uint8]) error) error {
	const bandCells = 4 << 20 // enough work for all cores, in little memory
	width, height := res.req.Width, res.req.Height
	report, end := res.run.host.Begin(Task{Name: Making, Unit: "cells"})
	defer end()
	var band grid.Grid[uint8]
	for top := 0; top < height; top += band.Height {
		reshaped(&band, width, min(max(1, bandCells/width), height-top))
		if res.whole != nil {
			copy(band.Cells, res.whole.Cells[top*width:])
		} else if err := res.bands.Fill(&band, top); err != nil {
			return err
		}
		if err := cmp.Or(use(&band), res.run.ctx.Err()); err != nil {
			return err
		}
		report(int64(top+band.Height)*int64(width), int64(height)*int64(width))
	}
	return nil
}

// Raster offers the map as numbers. Open ground is set, in a map that has no other values.
func (res *Generated) Raster(set uint8) Raster {
	greatest, isMask := res.req.Kind.Max, res.req.Kind.Max == 1
	if isMask {
		greatest = set
	}
	bands := func(write func(*mapfile.Map) error) error {
		return res.each(func(band *grid.Grid[uint8]) error {
			if isMask {
				recolour(band.Cells, 0, set)
			}
			return writeGrid(write, band)
		})
	}
	return Raster{Header: mapfile.HeaderOf[uint8](res.req.Width, res.req.Height, nil), Values: &mapfile.Range{Greatest: float64(greatest)}, Bands: bands}
}

// Draw writes a map of walls and open ground as # and dots.
func (res *Generated) Draw(w io.Writer) error {
	return res.each(func(band *grid.Grid[uint8]) error {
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
	})
}

// GenInputRequest asks for a valid input of a contest problem.
type GenInputRequest struct {
	Problem              judge.Problem
	Shape                string
	Width, Height, Cases int
	Seed                 uint64
	MaxMemory            int64
}

// GenInput returns the text of the input.
func GenInput(ctx context.Context, host Host, req GenInputRequest) ([]byte, error) {
	r, p := newRun(ctx, host, Request{Limits: Limits{MaxMemory: req.MaxMemory}}), req.Problem
	shape, err := casegen.LookupShape(p, req.Shape)
	if err != nil {
		return nil, err
	}
	if min(req.Width, req.Height) < p.MinSide {
		return nil, fmt.Errorf("--size %dx%d: a side of %s is at least %d", req.Width, req.Height, p.Name, p.MinSide)
	}
	// All cases and their text are held at once, and some shapes list a map's cells.
	cells := float64(req.Width) * float64(req.Height)
	if err := r.checkGenerated(float64(req.Cases)*(8*cells+100) + 40*cells); err != nil {
		return nil, err
	}
	if max(req.Width, req.Height) > p.MaxSide {
		r.warnf("the judge allows a side of %d at most, so solve --strict will refuse this input", p.MaxSide)
	}
	if p.MaxCases > 0 && req.Cases > p.MaxCases {
		r.warnf("the judge allows %d cases at most, so solve --strict will refuse this input", p.MaxCases)
	}
	rng := rand.New(rand.NewPCG(req.Seed, 0))
	cases := make([]*judge.Map, req.Cases)
	for i := range cases {
		cases[i] = shape.Draw(p, rng, req.Width, req.Height)
	}
	return p.Format(cases), nil
}
