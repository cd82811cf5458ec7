package job

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"io"
	"strconv"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/si"
	"github.com/gridflood/gridflood/mapfile"
)

// options completes the options of an input.
func (r *run) options(in Input, spell func(field, value string) string) mapfile.Options {
	o := in.Options
	o.Window, o.Slices = r.Map.Options.Window, r.Map.Options.Slices
	o.MaxMemory, o.Workers, o.Warnings, o.Spell = r.MaxMemory, r.Workers, r.host.Warn, spell
	return o
}

// openMap reads the header of the job's map. progress may be nil.
func (r *run) openMap(progress func(done, total int64) error) (*mapfile.Reader, error) {
	if r.Map.AllPages && r.Map.Options.Page == 0 {
		return nil, errors.New("--page all is for regions, which makes one table of all pages")
	}
	o := r.options(r.Map, func(field, value string) string {
		if field == "Selector" && r.Select != (Choice{}) {
			return "" // The user needs no advice on what to select.
		}
		return Spell(field, value)
	})
	o.Progress, o.Scale = progress, true
	reader, err := r.host.OpenMap(r.Map.Name, o)
	if err != nil || reader.Depth == 0 {
		return reader, err
	}
	if err := r.checkVolume(); err != nil {
		reader.Close()
		return nil, refuseVolume(&reader.Header, err)
	}
	if reader.Depth == 1 && o.Slices == [2]int{} {
		r.hintf("%s is read as a volume of one slice, all of whose cells are on the border", reader.Name)
	}
	return reader, nil
}

// readMap reads the whole map, unless its header shows that it would not fit with
// what need says that the job will hold, and that its engine will take.
func (r *run) readMap(need func(*mapfile.Header) (held, engine int64)) (Result, error) {
	reader, err := r.openMap(nil)
	if err != nil {
		return Result{}, err
	}
	defer reader.Close()
	held, engine := need(&reader.Header)
	if err := r.takeWhole(&reader.Header, held, engine); err != nil {
		return Result{}, err
	}
	m, err := reader.ReadAll()
	if err != nil {
		return Result{}, err
	}
	result, err := r.resultOn(&m.Header)
	result.Map = m
	return result, err
}

// readingProgress returns a mapfile.Options.Progress that makes each pass over a
// map a task of its own, and stops the reading when the job is cancelled.
func (r *run) readingProgress() func(done, total int64) error {
	var report func(done, total int64)
	var end func()
	return func(done, total int64) error {
		if report == nil {
			report, end = r.host.Begin(Task{Name: "reading", Unit: "cells"})
		}
		if report(done, total); done == total {
			report = nil
			end()
		}
		return r.ctx.Err()
	}
}

// openSecond opens the raster that a flag such as --cost-map names. It must be of
// the map's size, and is cut to the same window.
func (r *run) openSecond(flag string, in Input, of *mapfile.Header) (*mapfile.Reader, error) {
	main, same := &r.Map.Options, r.host.SameFile(r.Map.Name, in.Name)
	if same && in.Options.Format == "" && in.Options.Text == (mapfile.TextOptions{}) {
		in.Options.Format, in.Options.Text = main.Format, main.Text // A file has one layout.
	}
	if same && in.Options.Layer == "" {
		in.Options.Layer = main.Layer
	}
	if in.Options.Volume = of.Depth > 0; in.AllPages {
		in.Options.Page = max(main.Page, 1)
	}
	second, err := r.host.OpenMap(in.Name, r.options(in, in.spell))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	if got, want := image.Pt(second.FullSize()), image.Pt(of.FullSize()); max(second.Depth, of.Depth) > 0 && (got != want || SizeOf(&second.Header) != SizeOf(of)) {
		second.Close()
		return nil, fmt.Errorf("%s: %s is not of the size of %s: they are read as %s and %s", flag, second.Name, of.Name, SizeOf(&second.Header), SizeOf(of))
	} else if got != want {
		second.Close()
		return nil, fmt.Errorf("%s: %s is %d×%d, but %s is %d×%d", flag, second.Name, got.X, got.Y, of.Name, want.X, want.Y)
	}
	if second.World != nil && main.CellSize == nil && (of.World.IsPlaced() && !liesOn(second.World, of.World, of.Width, of.SliceHeight()) || areApart(&second.Header, of)) {
		r.warnf("%s: %s does not lie where %s does; their cells are paired by position in the grid", flag, second.Name, of.Name)
	}
	notPassedOn := func(field, value string) {
		r.warnf("%s: %s is for the map alone; %s would read that file so too", flag, Spell(field, value), in.spell(field, value))
	}
	if r.Map.AllPages && in.Options.Page == 0 && second.Pages() > 1 {
		notPassedOn("Page", "all")
	} else if main.Page > 1 && in.Options.Page == 0 && second.Pages() > 1 {
		notPassedOn("Page", strconv.Itoa(main.Page))
	}
	if main.Time > 0 && in.Options.Time == 0 && second.Times() > 1 {
		notPassedOn("Time", strconv.Itoa(main.Time))
	}
	if main.Band > 0 && in.Options.Band == 0 && second.Bands() > 1 {
		notPassedOn("Band", strconv.Itoa(main.Band))
	}
	if main.NoData != "" && in.Options.NoData == "" && same {
		notPassedOn("NoData", main.NoData)
	}
	return second, nil
}

// readSecond is openSecond for the whole raster, which must leave room for an engine.
func (r *run) readSecond(flag string, in Input, of *mapfile.Header, engine int64) (*mapfile.Map, error) {
	second, err := r.openSecond(flag, in, of)
	if err != nil {
		return nil, err
	}
	defer second.Close()
	if err := r.takeFor(of, cellBytes(of, second.CellBytes()), engine); err != nil {
		return nil, err
	}
	return second.ReadAll()
}

// isMap reports whether a second raster is the job's map, read in the same way.
func (r *run) isMap(in Input) bool {
	a, b := &r.Map.Options, &in.Options
	return r.host.SameFile(r.Map.Name, in.Name) &&
		(b.Page == 0 || b.Page == max(a.Page, 1)) && (b.Band == 0 || b.Band == a.Band) &&
		(b.Layer == "" || b.Layer == a.Layer) && (b.NoData == "" || b.NoData == a.NoData)
}

// liesOn reports whether the corner cells of two maps are in the same places.
func liesOn(a, b *mapfile.World, width, height int) bool {
	for _, corner := range corners(width-1, height-1) {
		if b.Cell(a.Centre(corner)) != corner {
			return false
		}
	}
	return true
}

// areApart reports whether two volumes of one size have affines, and those differ.
func areApart(a, b *mapfile.Header) bool {
	if a.Format != "nifti" || b.Format != "nifti" || a.Depth == 0 || b.World == nil {
		return false
	}
	for _, corner := range corners(a.Width-1, a.SliceHeight()-1) {
		for _, z := range [...]int{0, a.Depth - 1} {
			if b.World.VolumeCell(a.World.VolumePoint(float64(corner.X), float64(corner.Y), float64(z))) != [3]int{corner.X, corner.Y, z} {
				return true
			}
		}
	}
	return false
}

func displayName(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// readText reads a file that is no raster. If wanted is set and says no to its
// start, that is all it returns. An error does not name the file.
func (r *run) readText(name string, wanted func(head []byte) bool) ([]byte, error) {
	// memoryPerByte is about the most that a byte of it comes to.
	const headBytes, memoryPerByte = 64 << 10, 40
	file, err := r.host.OpenFile(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	in := bufio.NewReaderSize(file, headBytes)
	if head, err := in.Peek(headBytes); wanted != nil && (err == nil || err == io.EOF) && !wanted(head) {
		return head, nil
	}
	limit := r.memory.Left() / memoryPerByte
	data, err := io.ReadAll(io.LimitReader(in, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%w: it has more than %s; raise --max-memory, or split it", grid.ErrTooLarge, si.Bytes(float64(limit)))
	}
	return data, err
}
