package render

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"slices"
)

// WriteGIF plays the spread of the scene's hazard and the people on their
// routes, or goes through the slices of a volume. Any other scene gives a still.
func (s *Scene) WriteGIF(w io.Writer) error {
	if s.Depth > 0 {
		return s.writeSlices(w)
	}
	if s.hazard != nil || slices.ContainsFunc(s.routes, func(r *routeLayer) bool { return r.times != nil }) {
		return s.writeFilm(w)
	}
	p, err := s.stillPage()
	if err != nil {
		return err
	}
	b := newBitmap(p.size, p.fonts)
	p.draw(b)
	counts := map[rgb]int{}
	countColours(b, counts)
	return gif.Encode(w, newQuantiser(counts).changes(b, nil), nil)
}

// writeFrame adds a frame to a GIF that loops, and leaves its trailer to the
// caller. Package gif holds all the frames of a film, so each is encoded as a file
// of its own, and cut out of that.
func writeFrame(w io.Writer, frame *image.Paletted, size image.Point, delay int, isFirst bool) error {
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &gif.GIF{
		Image: []*image.Paletted{frame}, Delay: []int{delay}, Disposal: []byte{gif.DisposalNone},
		Config: image.Config{ColorModel: frame.Palette, Width: size.X, Height: size.Y},
	})
	if err != nil {
		return err
	}
	const screenBytes, paletteSizeAt, loopForever = 13, 10, "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	header := file.Next(screenBytes + 3*2<<(file.Bytes()[paletteSizeAt]&7))
	if isFirst {
		if _, err := fmt.Fprintf(w, "%s%s", header, loopForever); err != nil {
			return err
		}
	}
	_, err = w.Write(file.Next(file.Len() - len(gifTrailer)))
	return err
}

const gifTrailer = ";"

func countColours(b *bitmap, counts map[rgb]int) {
	for at, n := 0, len(b.Pix)/4; at < n; {
		c, start := b.pixel(at), at
		for at < n && b.pixel(at) == c {
			at++
		}
		counts[c] += at - start
	}
}

// A quantiser maps colours to a GIF's palette. Its last entry is transparent.
type quantiser struct {
	colours []rgb
	palette color.Palette
	known   map[rgb]uint8
}

// newQuantiser takes the commonest colour, and then again and again the one
// whose pixels are worst served so far. Flat areas so keep their exact colour.
func newQuantiser(counts map[rgb]int) *quantiser {
	candidates := slices.SortedFunc(maps.Keys(counts), func(a, b rgb) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	candidates = candidates[:min(len(candidates), 1<<14)]
	weights, errs := make([]int64, len(candidates)), make([]int64, len(candidates))
	for i, c := range candidates {
		weights[i] = int64(counts[c])
		errs[i] = weights[i] << 20
	}
	q := &quantiser{known: map[rgb]uint8{}}
	for next := 0; len(q.colours) < 255 && errs[next] > 0; {
		chosen := candidates[next]
		q.colours, q.palette = append(q.colours, chosen), append(q.palette, chosen.nrgba())
		for i, c := range candidates {
			errs[i] = min(errs[i], weights[i]*int64(c.distance(chosen)))
		}
		next = slices.Index(errs, slices.Max(errs))
	}
	q.palette = append(q.palette, color.NRGBA{})
	return q
}

func (q *quantiser) index(c rgb) uint8 {
	best, ok := q.known[c]
	if !ok {
		for i, candidate := range q.colours {
			if c.distance(candidate) < c.distance(q.colours[best]) {
				best = uint8(i)
			}
		}
		q.known[c] = best
	}
	return best
}

// changes returns the frame that turns before, which may be nil, into now.
func (q *quantiser) changes(now, before *bitmap) *image.Paletted {
	box, width := now.Rect, now.Rect.Dx()
	if before != nil {
		box = changedBox(now, before)
	}
	frame := image.NewPaletted(box, q.palette)
	last, index := unset, uint8(0)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := frame.Pix[frame.PixOffset(box.Min.X, y):][:box.Dx()]
		for i := range row {
			at := y*width + box.Min.X + i
			c := now.pixel(at)
			if before != nil && c == before.pixel(at) {
				row[i] = uint8(len(q.colours))
				continue
			}
			if c != last {
				last, index = c, q.index(c)
			}
			row[i] = index
		}
	}
	return frame
}

// changedBox is never empty, since a frame cannot be.
func changedBox(now, before *bitmap) image.Rectangle {
	var box image.Rectangle
	width := now.Rect.Dx()
	for y := range now.Rect.Dy() {
		from, to := 0, width
		for from < to && now.pixel(y*width+from) == before.pixel(y*width+from) {
			from++
		}
		for from < to && now.pixel(y*width+to-1) == before.pixel(y*width+to-1) {
			to--
		}
		box = box.Union(image.Rect(from, y, to, y+1))
	}
	if box.Empty() {
		return image.Rect(0, 0, 1, 1)
	}
	return box
}
