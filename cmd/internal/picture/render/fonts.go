package render

import (
	"fmt"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
)

type textStyle struct {
	size          int
	bold, centred bool
}

var (
	titleStyle = textStyle{size: 21, bold: true}
	plainStyle = textStyle{size: 14}
)

// drop is how far the baseline lies below the middle of a capital.
func (s textStyle) drop() float64 { return 0.36 * float64(s.size) }

// fonts sets text in the Go fonts, which cover Latin, Greek and Cyrillic.
type fonts struct {
	regular, bold *opentype.Font
	faces         map[textStyle]font.Face
}

func loadFonts() (*fonts, error) {
	regular, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, fmt.Errorf("the built-in font: %w", err)
	}
	bold, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return nil, fmt.Errorf("the built-in bold font: %w", err)
	}
	return &fonts{regular, bold, map[textStyle]font.Face{}}, nil
}

func (f *fonts) face(style textStyle) font.Face {
	if f.faces[style] == nil {
		outlines := f.regular
		if style.bold {
			outlines = f.bold
		}
		// NewFace only stores its arguments; it cannot fail.
		f.faces[style], _ = opentype.NewFace(outlines, &opentype.FaceOptions{Size: float64(style.size), DPI: 72})
	}
	return f.faces[style]
}

func (f *fonts) width(text string, style textStyle) int {
	return font.MeasureString(f.face(style), text).Ceil()
}

// shorten cuts text to a width, and marks the cut.
func (f *fonts) shorten(text string, style textStyle, width int) string {
	if f.width(text, style) <= width {
		return text
	}
	kept := ""
	for end := range text {
		if f.width(text[:end]+"…", style) > width {
			break
		}
		kept = text[:end]
	}
	return kept + "…"
}
