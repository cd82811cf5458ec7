package cli

import (
	"testing"

	"github.com/gridflood/gridflood/internal/picture"
)

func TestTerminalColours(t *testing.T) {
	for _, c := range []struct {
		term, colorTerm, noColor string
		want                     picture.Colours
	}{
		{"xterm-256color", "", "", picture.Colours256},
		{"xterm", "truecolor", "", picture.TrueColour},
		{"xterm", "24bit", "1", picture.NoColour},
		{"dumb", "truecolor", "", picture.NoColour},
	} {
		t.Setenv("TERM", c.term)
		t.Setenv("COLORTERM", c.colorTerm)
		t.Setenv("NO_COLOR", c.noColor)
		if got := terminalColours(); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
