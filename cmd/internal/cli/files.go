package cli

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/mapfile"
)

// files are the outputs of a run, which appear together or not at all.
type files struct {
	s       *session
	batch   mapfile.Batch
	options mapfile.Options
	// printed is the format of a raster on standard output.
	printed string
	stdout  io.Writer
}

// writeFiles commits all that write makes. Where some of that goes to standard
// output, the report moves to standard error.
func (s *session) writeFiles(write func(*files) error) error {
	out := &files{s: s, stdout: s.text}
	defer out.batch.Abort()
	out.options = mapfile.Options{Batch: &out.batch, Warnings: s.Warn, Spell: job.Spell}
	held := &patientWriter{w: s.text}
	if s.releasePipes != nil {
		out.stdout = held
	}
	if err := cmp.Or(write(out), s.ctx.Err()); err != nil {
		return err
	}
	if err := out.batch.Commit(); err != nil || s.releasePipes == nil {
		return err
	}
	s.releasePipes()
	return held.retry()
}

// protectFiles sees that a reader of standard output or error that leaves, as head
// does, cannot end the process before the files among outputs are in their places.
func (s *session) protectFiles(outputs []output) {
	if slices.ContainsFunc(outputs, func(o output) bool { return !isStandardOutput(o.name) }) {
		caught := make(chan os.Signal, 1)
		signal.Notify(caught, syscall.SIGPIPE)
		s.releasePipes = func() { signal.Stop(caught) }
	}
}

// A patientWriter drops all that comes after a failure, and keeps that for later.
type patientWriter struct {
	w      io.Writer
	err    error
	failed byte // the first that could not be written
}

func (p *patientWriter) Write(b []byte) (int, error) {
	if p.err == nil && len(b) > 0 {
		var n int
		n, p.err = p.w.Write(b)
		p.failed = b[min(n, len(b)-1)]
	}
	return len(b), nil
}

// retry returns the failure. One of a broken pipe ends the process quietly, as it
// would have at first.
func (p *patientWriter) retry() error {
	if errors.Is(p.err, syscall.EPIPE) {
		p.w.Write([]byte{p.failed})
	}
	return p.err
}

// takeStdout returns standard output, and moves the report out of its way.
func (out *files) takeStdout() io.Writer {
	out.s.out.Reset(harmless(out.s.stderr))
	return out.stdout
}

// write adds a file that is no raster.
func (out *files) write(name string, write func(io.Writer) error) error {
	if !isStandardOutput(name) {
		return out.batch.Add(name, write)
	}
	w := bufio.NewWriterSize(out.takeStdout(), 1<<16)
	return cmp.Or(write(w), w.Flush())
}

func (out *files) writeBytes(data []byte, names ...string) error {
	for _, name := range names {
		if err := out.write(name, func(w io.Writer) error { _, err := w.Write(data); return err }); err != nil {
			return err
		}
	}
	return nil
}

// writeRaster writes a raster under each name. It asks for it only if there is one.
func (out *files) writeRaster(offer func() (job.Raster, error), names ...string) error {
	if len(names) == 0 {
		return nil
	}
	raster, err := offer()
	if err != nil {
		return err
	}
	if raster.Source == nil {
		return out.writeBands(raster, names)
	}
	for _, name := range names {
		if isStandardOutput(name) {
			err = mapfile.Write(out.takeStdout(), out.printed, raster.Source, out.options)
		} else {
			err = mapfile.WriteFile(name, raster.Source, out.options)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeBands makes each band once, for all the files.
func (out *files) writeBands(raster job.Raster, names []string) (err error) {
	writers, o := make([]*mapfile.Writer, len(names)), out.options
	o.MaxMemory /= int64(len(names))
	for i, name := range names {
		if isStandardOutput(name) {
			writers[i], err = mapfile.NewWriter(out.takeStdout(), out.printed, raster.Header, raster.Values, o)
		} else {
			writers[i], err = mapfile.Create(name, raster.Header, raster.Values, o)
		}
		if err != nil {
			return err
		}
		defer writers[i].Abort()
	}
	forEach := func(do func(*mapfile.Writer) error) error {
		for _, w := range writers {
			if err := do(w); err != nil {
				return err
			}
		}
		return nil
	}
	err = raster.Bands(func(band *mapfile.Map) error {
		return cmp.Or(forEach(func(w *mapfile.Writer) error { return w.Write(band) }), out.s.ctx.Err())
	})
	if err != nil {
		return err
	}
	return forEach((*mapfile.Writer).Commit)
}
