package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// session is one run of the program.
type session struct {
	ctx   context.Context
	stdin io.Reader
	// out takes the results. Run flushes it, and reports a failure to write.
	out            *bufio.Writer
	stdout, stderr io.Writer

	stdinTaken bool
	warned     sync.Map
	errLock    sync.Mutex // guards stderr and progress
	progress   *progress
}

func newSession(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *session {
	return &session{ctx: ctx, stdin: stdin, out: bufio.NewWriterSize(stdout, 1<<16), stdout: stdout, stderr: stderr}
}

// printf adds to the results. Text from users goes through printable first.
func (s *session) printf(format string, args ...any) { fmt.Fprintf(s.out, format, args...) }

// warnf writes a line about something that may make the answer wrong, unless it
// has been written before.
func (s *session) warnf(format string, args ...any) {
	line := "warning: " + fmt.Sprintf(format, args...)
	if _, again := s.warned.LoadOrStore(line, true); !again {
		s.say(line)
	}
}

// hintf writes a line about what the user may have meant.
func (s *session) hintf(format string, args ...any) { s.say("hint: " + fmt.Sprintf(format, args...)) }

// say writes one line to standard error. Any goroutine may call it.
func (s *session) say(line string) {
	s.errLock.Lock()
	defer s.errLock.Unlock()
	s.progress.erase()
	fmt.Fprintln(s.stderr, printable(line))
}

// printable escapes what would act on a terminal, or break a line.
func printable(text string) string {
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		}
		text = text[size:]
	}
	return safe.String()
}

// terminalWidth returns the columns of w, or 0 if it is no terminal.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
		return columns
	}
	return 80
}
