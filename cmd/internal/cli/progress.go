package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/internal/si"
)

// progress is a line on standard error that says how far a long job has come.
// A nil one shows nothing.
type progress struct {
	w            io.Writer
	columns      int
	task, unit   string
	began, drawn time.Time
	visible      bool
}

const (
	progressDelay = 400 * time.Millisecond // a quicker job shows nothing
	progressEvery = 100 * time.Millisecond
)

// Begin shows a task as a line, if standard error is a terminal. A task with a unit
// gets its rate too.
func (s *session) Begin(task job.Task) (report func(done, total int64), end func()) {
	end = s.endProgress
	if task.Streams {
		undo := collectOften()
		end = func() { undo(); s.endProgress() }
	}
	return s.startProgress(task.Name, task.Unit), end
}

// startProgress returns the function that reports on a task, from any goroutine.
func (s *session) startProgress(task, unit string) (report func(done, total int64)) {
	columns := terminalWidth(s.stderr)
	if columns == 0 || task == s.quietTask {
		return func(int64, int64) {}
	}
	s.endProgress()
	p := &progress{w: s.stderr, columns: columns, task: task, unit: unit, began: time.Now()}
	s.errLock.Lock()
	defer s.errLock.Unlock()
	s.progress = p
	return func(done, total int64) {
		s.errLock.Lock()
		defer s.errLock.Unlock()
		if now := time.Now(); s.progress == p && now.Sub(p.began) >= progressDelay && now.Sub(p.drawn) >= progressEvery {
			p.drawn, p.visible = now, true
			fmt.Fprint(p.w, "\r", p.line(done, total, now.Sub(p.began)), "\x1b[K")
		}
	}
}

// endProgress takes the line away. Call it before printing results.
func (s *session) endProgress() {
	s.errLock.Lock()
	defer s.errLock.Unlock()
	s.progress.erase()
	s.progress = nil
}

func (p *progress) erase() {
	if p != nil && p.visible {
		fmt.Fprint(p.w, "\r\x1b[K")
		p.visible = false
	}
}

func (p *progress) line(done, total int64, elapsed time.Duration) string {
	const barWidth = 20
	share := min(1, float64(max(done, 0))/float64(max(total, 1)))
	filled := int(share * barWidth)
	line := fmt.Sprintf("%s [%s%s] %2.0f%%", p.task, strings.Repeat("=", filled), strings.Repeat(" ", barWidth-filled), 100*share)
	if p.unit != "" {
		line += fmt.Sprintf(", %s/s", si.Format(float64(done)/elapsed.Seconds(), p.unit))
	}
	if share > 0 {
		left := time.Duration(float64(elapsed) * (1 - share) / share)
		line += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	return line[:min(len(line), p.columns-1)]
}
