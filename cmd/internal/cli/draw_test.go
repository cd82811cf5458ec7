package cli

import (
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
