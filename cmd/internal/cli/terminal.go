package cli

import (
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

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

// harmless returns w or, if that is a terminal, a writer that escapes what would act on it.
func harmless(w io.Writer) io.Writer {
	if terminalWidth(w) == 0 {
		return w
	}
	return &escapingWriter{w: w}
}

// An escapingWriter passes on what is printable, tabs and the ends of lines.
type escapingWriter struct {
	w io.Writer
	// pending is the start of a character, or a CR that may begin a line's end.
	pending []byte
}

func (e *escapingWriter) Write(b []byte) (int, error) {
	var safe []byte
	text := append(e.pending, b...)
	for utf8.FullRune(text) && string(text[:min(2, len(text))]) != "\r" {
		r, size := utf8.DecodeRune(text)
		if r >= ' ' && r <= '~' || r == '\n' || r == '\t' || r == '\r' && text[1] == '\n' {
			safe = append(safe, text[0])
		} else {
			safe = append(safe, words.Printable(string(text[:size]))...)
		}
		text = text[size:]
	}
	e.pending = slices.Clone(text)
	if _, err := e.w.Write(safe); err != nil {
		return 0, err
	}
	return len(b), nil
}

func terminalOf(w io.Writer) render.Terminal {
	t := render.Terminal{Columns: terminalWidth(w)}
	if t.Columns > 0 && obeysEscapeCodes(w) {
		t.Colours = terminalColours()
	}
	return t
}

func terminalColours() render.Colours {
	switch colorTerm := os.Getenv("COLORTERM"); {
	case os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb":
		return render.NoColour
	case colorTerm == "truecolor" || colorTerm == "24bit":
		return render.TrueColour
	}
	return render.Colours256
}
