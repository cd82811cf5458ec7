package rastertest

import (
	"image"
	"image/color/palette"
	"image/draw"
	"math/rand/v2"
)

// Pictures returns the same noise as grey, with a palette, and in colour.
func Pictures(width, height int) []image.Image {
	area := image.Rect(0, 0, width, height)
	colour := image.NewNRGBA(area)
	rand.NewChaCha8([32]byte{}).Read(colour.Pix)
	for i := 3; i < len(colour.Pix); i += 4 {
		colour.Pix[i] = 255
	}
	grey, indexed := image.NewGray(area), image.NewPaletted(area, palette.WebSafe)
	draw.Draw(grey, area, colour, image.Point{}, draw.Src)
	draw.Draw(indexed, area, colour, image.Point{}, draw.Src)
	return []image.Image{grey, indexed, colour}
}
