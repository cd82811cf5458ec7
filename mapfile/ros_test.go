package mapfile_test

import (
	"image"
	"image/color"
	"strings"
	"testing"
)

func TestROSFollowsJazzy(t *testing.T) {
	grey, blue, faint := color.NRGBA{205, 205, 205, 255}, color.NRGBA{0, 0, 255, 255}, color.NRGBA{50, 50, 50, 254}
	for _, c := range []struct {
		picture, settings, want string
		// older is how ROS 1 and Humble read the first pixel on which they differ.
		older string
	}{
		{"P2 3 1 255 0 205 255 ", "free_thresh 0 occupied_thresh 1", "occupied unknown free", "unknown"},
		{"P2 3 1 255 0 205 255 ", "free_thresh 0 occupied_thresh 1 negate 1", "free unknown occupied", "unknown"},
		{"P2 3 1 255 51 52 153 ", "free_thresh 0.2 occupied_thresh 0.6 negate 1", "free unknown occupied", "unknown"},
		{"P2 1 1 255 128 ", "free_thresh 0.7 occupied_thresh 0.3", "free", "occupied"},
		{"P2 3 1 255 0 128 255 ", "mode scale free_thresh 0.25 occupied_thresh 0.75", "occupied 50 free", ""},
		{"P2 3 1 65535 0 52685 65535 ", "", "occupied unknown free", ""},
		{"P2 2 1 255 7 200 ", "mode raw negate 1", "7 unknown", ""},
		{trueColour(t, black, grey, white), "", "occupied unknown free", ""},
		{trueColour(t, green, blue), "", "unknown occupied", "occupied"},
		{paletted(t, green, blue), "", "unknown occupied", "occupied"},
		{trueColour(t, blue), "mode raw", "29", "85"},
		{trueColour(t, white, transparent), "", "free unknown", "occupied"},
		{paletted(t, white, transparent), "", "free unknown", "occupied"},
		{trueColour(t, white, faint), "mode scale", "free unknown", ""},
		{trueColour(t, faint), "mode raw", "50", ""},
		// An opaque alpha channel makes unknown grey lighter in older releases.
		{trueColour(t, grey, faint), "", "unknown unknown", "free"},
	} {
		m, heard, err := rosMap(t, c.picture, strings.Fields(c.settings)...)
		check(t, err)
		_, older, _ := strings.Cut(strings.TrimSpace(heard), "ROS 1 and Humble read them as ")
		if draw(m) != c.want || older != c.older || c.older == "" && heard != "" {
			t.Errorf("%.30q, %s: got %q and heard %q, want %q and %q", c.picture, c.settings, draw(m), heard, c.want, c.older)
		}
	}
}

func TestROSYawThatIsNoNumber(t *testing.T) {
	for _, yaw := range []string{"-nan", "nan", ".NaN"} {
		m, heard, err := rosMap(t, "P2 1 2 255 0 0 ", "origin", "[10, 20, "+yaw+"]")
		check(t, err)
		near(t, m, image.Pt(0, 0), 10.5, 21.5)
		equal(t, strings.Contains(heard, "is taken as 0"), true)
	}
	_, _, err := rosMap(t, "P2 1 1 255 0 ", "origin", "[-nan, 20, 0]")
	wantError(t, err, "origin needs a number")
}
