// Package engine is the playground's front end to package job. It turns the page's
// requests into jobs, and their results into layers that the page can draw.
// web/protocol.d.ts describes the same messages from the other side.
package engine

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

const (
	// MaxMemory is the budget of a job. Browsers grant a page little more.
	MaxMemory = 1 << 30
	maxCells  = 4096 * 4096
)

// Reply is the answer to a Request.
type Reply struct {
	// Error is the only field that counts, if it is set.
	Error string `json:"error,omitempty"`
	// Command asks the same of gridflood, which prints Notes and then Report.
	Command string   `json:"command"`
	Notes   []string `json:"notes,omitempty"`
	Report  string   `json:"report"`
	Summary string   `json:"summary"`

	Width  int `json:"width"`
	Height int `json:"height"`
	// Info is for "open", and Judged for "solve".
	Info   *mapInfo `json:"info,omitempty"`
	Judged *judged  `json:"judged,omitempty"`
	// Layers are arrays in the machine's byte order, or the "file" that was to be saved.
	Layers map[string][]byte `json:"-"`
}

// An answer is the ways in which a result can go out.
type answer struct {
	*job.Result
	summary string
	report  func(*report.Printer) error
	scene   func() *render.Scene
	raster  func() (job.Raster, error)
	layers  func() error
}

// session is one request, and the host of its jobs.
type session struct {
	*Request
	ctx      context.Context
	common   job.Request
	progress func(task string, share float64)
	lock     sync.Mutex // guards reply.Notes
	reply    Reply
}

// Ask answers a request. progress hears of the tasks that take long.
func Ask(ctx context.Context, req *Request, progress func(task string, share float64)) *Reply {
	s := &session{Request: req, ctx: ctx, progress: progress, reply: Reply{Command: req.command(), Layers: map[string][]byte{}}}
	err := s.ask()
	if errors.Is(err, grid.ErrTooLarge) || errors.Is(err, mapfile.ErrTooLarge) {
		// The job's own advice is of flags that the page lacks.
		err = fmt.Errorf("%s: this needs more than the 1 GB of memory that a browser gives; the gridflood command can use all that a machine has", req.Map)
	}
	if err != nil {
		return &Reply{Error: err.Error()}
	}
	return &s.reply
}

func (s *session) ask() (err error) {
	if s.common, err = s.jobRequest(); err != nil {
		return err
	}
	ask, ok := map[string]func() error{
		"open": s.open, "show": s.show, "solve": s.solve,
		"regions": s.regions, "fill": s.fill, "breach": s.breach, "escape": s.escape, "path": s.path,
	}[s.Question]
	if !ok {
		return fmt.Errorf("there is no question %q", s.Question)
	}
	return ask()
}

// deliver makes the file to save, or else all that the page shows.
func (s *session) deliver(a answer) (err error) {
	if s.Save != "" {
		var file bytes.Buffer
		err = s.save(&file, a)
		s.reply.Layers["file"] = file.Bytes()
		return err
	}
	var text bytes.Buffer
	if err := s.print(&text, report.Text, a); err != nil {
		return err
	}
	s.reply.Report, s.reply.Summary, s.reply.Width, s.reply.Height = text.String(), a.summary, a.Header.Width, a.Header.Height
	return a.layers()
}

func (s *session) print(w io.Writer, format report.Format, a answer) error {
	out := bufio.NewWriter(w)
	if err := a.report(&report.Printer{Out: out, Format: format, Suggests: true, Say: s.note}); err != nil {
		return err
	}
	return out.Flush()
}

func (s *session) save(w io.Writer, a answer) error {
	switch s.Save {
	case "json":
		return s.print(w, report.JSON, a)
	case "csv":
		return s.print(w, report.CSV, a)
	case "png":
		return a.scene().WritePNG(w)
	case "svg":
		return a.scene().WriteSVG(w)
	case "gif":
		return a.scene().WriteGIF(w)
	}
	return s.writeRaster(w, s.Save, a.raster)
}

func (s *session) writeRaster(w io.Writer, format string, offer func() (job.Raster, error)) error {
	raster, err := offer()
	if err != nil {
		return err
	}
	o := mapfile.Options{MaxMemory: MaxMemory, Warnings: s.Warn, Spell: job.Spell}
	if raster.Source != nil {
		return mapfile.Write(w, format, raster.Source, o)
	}
	writer, err := mapfile.NewWriter(w, format, raster.Header, raster.Values, o)
	if err != nil {
		return err
	}
	defer writer.Abort()
	if err := raster.Bands(writer.Write); err != nil {
		return err
	}
	return writer.Commit()
}

// OpenMap reads from the worker's file system, which holds the page's files.
func (s *session) OpenMap(name string, o mapfile.Options) (*mapfile.Reader, error) {
	r, err := mapfile.Open(name, o)
	if err == nil && int64(r.Width)*int64(r.Height) > maxCells {
		r.Close()
		return nil, tooManyCells(name, r.Width, r.Height)
	}
	return r, err
}

func tooManyCells(name string, width, height int) error {
	return fmt.Errorf("%s: %d×%d is too large for a browser, which takes as many cells as 4096×4096; the gridflood command takes more", name, width, height)
}

func (*session) OpenFile(name string) (io.ReadCloser, error) { return os.Open(name) }
func (*session) SameFile(a, b string) bool                   { return a == b }
func (s *session) Warn(line string)                          { s.note("warning: " + line) }
func (s *session) Hint(line string)                          { s.note("hint: " + line) }

func (s *session) note(line string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if !slices.Contains(s.reply.Notes, line) {
		s.reply.Notes = append(s.reply.Notes, line)
	}
}

func (s *session) Begin(task job.Task) (report func(done, total int64), end func()) {
	last := time.Now()
	return func(done, total int64) {
		if total > 0 && time.Since(last) > 100*time.Millisecond {
			last = time.Now()
			s.progress(task.Name, float64(done)/float64(total))
		}
	}, func() {}
}
