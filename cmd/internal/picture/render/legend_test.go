package render

import (
	"fmt"
	"strings"
	"testing"
)

func TestARampNeverHasEqualEnds(t *testing.T) {
	grey := func(float64) rgb { return 0 }
	if e := rampEntry(Scale{Name: "cost"}, grey); e.isRamp() || e.name != "cost 0" {
		t.Errorf("got %+v", e)
	}
	if e := rampEntry(Scale{Low: 1000.2, High: 1000.4, Above: true}, grey); e.low != "1000.2" || e.high != "≥ 1000.4" {
		t.Errorf("got %+v", e)
	}
}

func TestOutliersDoNotTakeTheRamp(t *testing.T) {
	for outlier, clipped := range map[float64]bool{150: false, 1e6: true} {
		s := &Scene{Width: 100, Height: 100}
		s.AddField("", func(x, y int) float64 { return max(float64(x), outlier*float64(1-min(x+y, 1))) })
		if v := newView(s, 1, s.field, 0); v.rampLow != 0 || (v.rampHigh < 100) != clipped || v.rampHigh < 95 {
			t.Errorf("with %v, the ramp runs from %v to %v", outlier, v.rampLow, v.rampHigh)
		}
	}
}

func TestAScaleBarIsTrue(t *testing.T) {
	for cell, want := range map[float64]entry{30: {name: "2 km", pixels: 67}, 0.65e-6: {name: "100 µm", pixels: 154}} {
		p, err := newPage(&Scene{Width: 1280, Height: 9, Ruler: &Ruler{Cell: cell}}, stillBudget, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := p.scaleBar()[0]; got.name != want.name || got.pixels != want.pixels {
			t.Errorf("cells of %v m: got %+v", cell, got)
		}
	}
}

func TestPlainTextShowsSmallIDs(t *testing.T) {
	for factor, want := range map[uint32]string{4: "4.8\n1-8", 700: "1.2\n1-2 (in order)"} {
		s := &Scene{Width: 3, Height: 1}
		s.AddRegions("label", row[uint32](1, 0, 2)).ID = func(label uint32) string { return fmt.Sprint(factor * label) }
		var text strings.Builder
		if err := s.WriteText(&text, Terminal{}); err != nil || !strings.HasPrefix(text.String(), want) {
			t.Errorf("got %q, %v, want %q", text.String(), err, want)
		}
	}
}

func TestOutlinesLeaveTheBaseAndShowIDs(t *testing.T) {
	s := &Scene{Width: 3, Height: 1}
	regions := s.AddRegions("label", row[uint32](1, 0, 2))
	regions.Outlined, regions.ID = true, func(label uint32) string { return fmt.Sprint(700 * label) }
	var svg strings.Builder
	if err := s.WriteSVG(&svg); err != nil {
		t.Fatal(err)
	}
	if text := svg.String(); !strings.Contains(text, ">1400<") || !strings.Contains(text, "label 700 to 1400") || strings.Contains(text, fmt.Sprintf("%06x", regionColour(1))) {
		t.Error(text)
	}
}
