// Package job is the layer under every front end. For each question it has a
// plain request, a plain result, and one function that opens the map, selects
// its cells and computes. The algorithms are those of the public packages.
//
// A job reaches the world only through its [Host], and changes no setting of the
// process. Its messages name the parts of a request by their flags.
package job

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/volume"
)

// Host is what a front end lends to a job. Any goroutine may call it.
type Host interface {
	// OpenMap reads the header of a raster.
	OpenMap(name string, o mapfile.Options) (*mapfile.Reader, error)
	// OpenFile opens any other input.
	OpenFile(name string) (io.ReadCloser, error)
	// SameFile reports whether two names lead to one input.
	SameFile(a, b string) bool
	// Warn takes a line about something that may make the answer wrong.
	Warn(line string)
	// Hint takes a line about what the user may have meant.
	Hint(line string)
	// Begin starts a task, and returns the functions that follow it and end it.
	Begin(Task) (report func(done, total int64), end func())
}

// Task is a stage of a job that may take long.
type Task struct {
	// Name is as "labelling". Unit is what it counts, as "cells", or "".
	Name, Unit string
	// Streams says that it makes much garbage beside a small heap.
	Streams bool
}

// Limits say how much of the machine a job may use. The zero value works.
type Limits struct {
	// MaxMemory is in bytes, and 0 stands for mapfile.DefaultMaxMemory.
	MaxMemory int64
	// Workers is 0 for all cores.
	Workers int
}

// Request is the part that all requests about a map share.
type Request struct {
	Map    Input
	Select Choice
	Limits
	Conn grid.Conn
	// VolumeConn counts if the map is a volume, which HasFlatConn forbids: it says that
	// the user chose Conn.
	VolumeConn  volume.Conn
	HasFlatConn bool
	// World gives positions and lengths in the map's own units.
	World bool
	// Geodesic is World for a map in longitude and latitude, with lengths in metres.
	Geodesic bool
	// Draws asks that the result hold all that a picture of it needs.
	Draws bool
	// Reserve, if set, returns the memory that the caller will need beside the
	// result, for a map of some size.
	Reserve func(width, height int) int64
}

// Result is the part that all results about a map share.
type Result struct {
	Header *mapfile.Header
	// Map is nil if it was streamed.
	Map *mapfile.Map
	// World is the map's place if the request asked for it, and otherwise nil,
	// which measures in cells.
	World *mapfile.World
	// Sizes is nil unless the request is geodesic. Its lengths then replace those of World.
	Sizes     grid.RowSizes
	Conn      grid.Conn
	Selection *Selection
	Workers   int
	// Memory has what the result leaves for its reports.
	Memory *budget.Budget

	run *run
}

// Err returns an error once the job has been cancelled, for a long report to heed.
func (r *Result) Err() error { return r.run.ctx.Err() }

// Explain gives an error that came of computing on the map the map's name, and
// says what to do if it is about memory.
func (r *Result) Explain(err error) error { return r.run.explain(r.Header, err) }

func (r *run) explain(h *mapfile.Header, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*grid.MemoryError](err); ok {
		// The call was given only a part of the limit.
		err = r.tooLarge("with "+e.What+" this needs", e.Need+max(0, r.MaxMemory-e.Limit))
	}
	return fmt.Errorf("%s: %w", h.Name, err)
}

// run is a job in progress.
type run struct {
	Request
	ctx    context.Context
	host   Host
	memory *budget.Budget
	// allowVolume is set by a job that takes volumes, and refuses the parts that do not.
	allowVolume func() error
}

func newRun(ctx context.Context, host Host, req Request) *run {
	if req.MaxMemory == 0 {
		req.MaxMemory = mapfile.DefaultMaxMemory()
	}
	return &run{Request: req, ctx: ctx, host: host, memory: budget.New(req.MaxMemory)}
}

// resultOn starts the result about a map.
func (r *run) resultOn(h *mapfile.Header) (Result, error) {
	result := Result{Header: h, Conn: r.Conn, Workers: r.Workers, Memory: r.memory, run: r}
	var err error
	if r.Geodesic {
		if result.Sizes, err = h.World.Geodesic(h.Height); err != nil {
			return result, fmt.Errorf("--geodesic: %s: %w", h.Name, err)
		}
	}
	if r.World && h.Depth > 0 && (h.World == nil || h.World.CellDepth() == 0) {
		return result, fmt.Errorf("--world: %s does not give the three sizes of a cell; --cell-size does, as 0.5,0.5,2um", h.Name)
	}
	if r.World || r.Geodesic {
		if result.World = h.World; h.World == nil {
			return result, fmt.Errorf("--world: %s has no place in the world; GeoTIFF, ESRI ASCII and ROS maps have one, and --cell-size gives a scale", h.Name)
		}
		if isSheared(h) {
			r.warnf("the axes of %s are not at right angles; positions and areas are true, but lengths and shapes are measured as if they were", h.Name)
		}
	}
	if r.Geodesic && h.World.Unit() == "" { // The flag says what the file does not.
		result.World, err = mapfile.NewWorld(h.World.Transform(), "degree", 0)
	}
	return result, err
}

func (r *run) warnf(format string, args ...any) { r.host.Warn(fmt.Sprintf(format, args...)) }
func (r *run) hintf(format string, args ...any) { r.host.Hint(fmt.Sprintf(format, args...)) }

// warnOfDegrees warns if what, such as "areas are in square degrees", is so.
func (r *run) warnOfDegrees(w *mapfile.World, what string) {
	if w.Unit() == "degree" && !r.Geodesic {
		r.warnf("the map is in longitude and latitude, so %s, whose size on the ground varies; --geodesic gives metres", what)
	}
}
