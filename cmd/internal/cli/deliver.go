package cli

import (
	"fmt"
	"io"
	"sync"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
)

// An answer is the ways in which a result can go out. Those that no flag asks for
// are not called, and may be nil.
type answer struct {
	*job.Result
	raster  func() (job.Raster, error)
	geoJSON func(io.Writer) error
	// others writes any further files.
	others func(*files) error
	scene  func() *render.Scene
	report func(*report.Printer) error
	isNo   bool
}

// deliver commits the files, and only then prints.
func (s *session) deliver(f *outputFlags, a answer) error {
	if f.picture != "" && s.isInput(f.picture) {
		return fmt.Errorf("--picture %s: the drawing would replace an input; give it another name", f.picture)
	}
	scene := sync.OnceValue(a.scene)
	if err := s.writeFiles(func(out *files) error { return out.writeAnswer(f, a, scene) }); err != nil {
		return err
	}

	if f.show {
		if err := scene().WriteText(s.stdout, terminalOf(s.stdout)); err != nil {
			return err
		}
		if a.report != nil {
			s.out.WriteByte('\n')
		}
	}
	if a.report != nil {
		p := &report.Printer{Out: s.out, Format: f.format(), Suggests: len(f.outputs()) == 0 && !f.draws(), Say: s.say}
		if err := a.report(p); err != nil {
			return err
		}
	}
	if a.isNo {
		return errNo
	}
	return nil
}

func (out *files) writeAnswer(f *outputFlags, a answer, scene func() *render.Scene) error {
	// A writer can always have the few megabytes that a row of any usual map needs.
	const leastBytes = 4 << 20
	out.options.Workers, out.options.MaxMemory, out.printed = a.Workers, max(a.Memory.Left(), leastBytes), f.printed
	if a.raster != nil {
		if err := out.writeRaster(a.raster, f.rasters()...); err != nil {
			return err
		}
	}
	if a.others != nil {
		if err := a.others(out); err != nil {
			return err
		}
	}
	for _, name := range f.files {
		if !isGeoJSON(name) {
			continue
		}
		if err := out.write(name, a.geoJSON); err != nil {
			return err
		}
		if doubt := report.DoubtAboutPlace(a.Result, name); doubt != "" {
			out.s.Warn(doubt)
		}
	}
	if f.picture == "" {
		return nil
	}
	return out.write(f.picture, func(w io.Writer) error { return pictureWriterOf(f.picture)(scene(), w) })
}
