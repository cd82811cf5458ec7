package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/mapfile"
)

// session is one run of the program, and the host of its job.
type session struct {
	ctx   context.Context
	stdin io.Reader
	// stdout is standard output as it is. text is the same for what may hold users'
	// text, which must not act on a terminal.
	stdout, text, stderr io.Writer
	// out takes the report. Run flushes it, and reports a failure to write.
	out *bufio.Writer

	inputLock  sync.Mutex // guards stdinTaken and inputs
	stdinTaken bool
	// inputs are the files that have been opened.
	inputs   []os.FileInfo
	warned   sync.Map
	errLock  sync.Mutex // guards stderr and progress
	progress *progress
	// quietTask is one that gets no progress line.
	quietTask string
	// releasePipes is set by protectFiles.
	releasePipes func()
}

func newSession(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *session {
	s := &session{ctx: ctx, stdin: stdin, stdout: stdout, text: harmless(stdout), stderr: stderr}
	s.out = bufio.NewWriterSize(s.text, 1<<16)
	if terminalWidth(stdout) > 0 {
		s.quietTask = job.Listing // Its line would tear the list.
	}
	return s
}

// Warn writes a line unless it has been written before.
func (s *session) Warn(line string) {
	if _, again := s.warned.LoadOrStore(line, true); !again {
		s.say("warning: " + line)
	}
}

func (s *session) Hint(line string) { s.say("hint: " + line) }

// say writes one line to standard error. Any goroutine may call it.
func (s *session) say(line string) {
	s.errLock.Lock()
	defer s.errLock.Unlock()
	s.progress.erase()
	fmt.Fprintln(s.stderr, words.Printable(line))
}

// OpenMap takes "-" for standard input.
func (s *session) OpenMap(name string, o mapfile.Options) (r *mapfile.Reader, err error) {
	if name != "-" {
		r, err = mapfile.Open(name, o)
	} else if err = s.takeStdin(); err == nil {
		r, err = mapfile.NewReader(s.stdin, "standard input", o)
	}
	if err != nil {
		return nil, err
	}
	for _, file := range r.Files() {
		s.noteInput(os.Stat(file))
	}
	return r, nil
}

// OpenFile takes "-" for standard input. Its error leaves the naming to the caller.
func (s *session) OpenFile(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(s.stdin), s.takeStdin()
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	s.noteInput(file.Stat())
	return file, nil
}

func (s *session) takeStdin() error {
	s.inputLock.Lock()
	wasTaken := s.stdinTaken
	s.stdinTaken = true
	if s.inputLock.Unlock(); wasTaken {
		return errors.New("only one file can come from standard input")
	}
	if file, ok := s.stdin.(*os.File); ok {
		s.noteInput(file.Stat())
	}
	return nil
}

func (s *session) noteInput(info os.FileInfo, err error) {
	s.inputLock.Lock()
	defer s.inputLock.Unlock()
	if err == nil && info.Mode().IsRegular() {
		s.inputs = append(s.inputs, info)
	}
}

func (s *session) isInput(name string) bool {
	info, err := os.Stat(name)
	return err == nil && slices.ContainsFunc(s.inputs, func(input os.FileInfo) bool { return os.SameFile(input, info) })
}

func (*session) SameFile(a, b string) bool { return sameFile(a, b) }

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
