package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
)

func TestTerminalColours(t *testing.T) {
	for _, c := range []struct {
		term, colorTerm, noColor string
		want                     render.Colours
	}{
		{"xterm-256color", "", "", render.Colours256},
		{"xterm", "truecolor", "", render.TrueColour},
		{"xterm", "24bit", "1", render.NoColour},
		{"dumb", "truecolor", "", render.NoColour},
	} {
		t.Setenv("TERM", c.term)
		t.Setenv("COLORTERM", c.colorTerm)
		t.Setenv("NO_COLOR", c.noColor)
		if got := terminalColours(); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestNothingActsOnATerminal(t *testing.T) {
	const text, want = "a,\x1b[2J\t地\r\n\r\u009b\xff\n", "a,\\x1b[2J\t地\r\n\\r\\u009b\\xff\n"
	for cut := range len(text) {
		var got strings.Builder
		w := &escapingWriter{w: &got}
		io.WriteString(w, text[:cut])
		if io.WriteString(w, text[cut:]); got.String() != want {
			t.Errorf("cut at %d: got %q, want %q", cut, got.String(), want)
		}
	}
}
