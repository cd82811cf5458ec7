package render

import (
	"image"
	"image/gif"
	"io"
	"math"
	"sort"
)

const (
	maxFrames = 60
	// Delays are in hundredths of a second.
	filmLength = 600
	lastDelay  = 200
)

var (
	filmBudget = budget{900, 1100}
	// flameRamp runs from the hazard's front to where it passed long ago.
	flameRamp = ramp{0xffd23f, 0xfb8b24, 0xe4502e, 0xc9452f, 0xab473c}
)

// A film draws a scene at any moment. Its view holds the hazard's arrivals.
type film struct {
	*page
	backdrop *bitmap // all that lies around the map
	calm     []rgb   // the blocks before the hazard comes
	end      float64
	frames   int // after the one at time 0
}

func (s *Scene) writeFilm(w io.Writer) error {
	f, err := newFilm(s)
	if err != nil {
		return err
	}
	now, before := newBitmap(f.size, f.fonts), newBitmap(f.size, f.fonts)
	counts := map[rgb]int{}
	for _, frame := range []int{0, f.frames / 3, 2 * f.frames / 3, f.frames} {
		f.drawMoment(now, frame)
		countColours(now, counts)
	}
	q := newQuantiser(counts)
	out := gif.GIF{Config: image.Config{ColorModel: q.palette, Width: f.size.X, Height: f.size.Y}}
	for frame := range f.frames + 1 {
		f.drawMoment(now, frame)
		if frame == 0 {
			out.Image = append(out.Image, q.changes(now, nil))
		} else {
			out.Image = append(out.Image, q.changes(now, before))
		}
		out.Delay = append(out.Delay, min(filmLength/f.frames, 50))
		out.Disposal = append(out.Disposal, gif.DisposalNone)
		now, before = before, now
	}
	out.Delay[0], out.Delay[f.frames] = lastDelay/3, lastDelay
	return gif.EncodeAll(w, &out)
}

func newFilm(s *Scene) (*film, error) {
	plain := *s
	plain.regions = nil
	p, err := newPage(&plain, filmBudget, s.hazard)
	if err != nil {
		return nil, err
	}
	f := &film{page: p}
	calm := newView(&plain, p.step, nil, p.maxMarks)
	f.calm = calm.colours()
	legend := calm.legend()
	for i := range legend {
		if legend[i].shape == line {
			legend[i].colours = []rgb{p.routeColour()}
		}
	}
	if p.low <= p.high {
		legend = append([]entry{{name: "hazard", colours: flameRamp}}, legend...)
	}
	p.arrange(legend)
	p.size.Y += clockHeight
	f.backdrop = newBitmap(p.size, p.fonts)
	p.drawFrame(f.backdrop)
	f.setDuration()
	return f, nil
}

// setDuration ends the film soon after the last person is out or caught, or, if
// nobody is, when the hazard stops.
func (f *film) setDuration() {
	for _, r := range f.routes {
		if last := r.timeAt(len(r.cells) - 1); last < math.MaxFloat64 {
			f.end = max(f.end, last+1)
		}
	}
	for _, set := range f.sets {
		if set.role == Trapped {
			f.eachBlock(set, func(block image.Point) {
				if at := f.index(block); f.cover[at] > 0 {
					f.end = max(f.end, f.value[at]+1)
				}
			})
		}
	}
	if f.end == 0 {
		f.end = f.high
	}
	f.end = min(max(f.end, 1e-300), 1e300) // so that a frame has a length
	f.frames = maxFrames
	if !f.fractional { // whole time units, so that the clock reads well
		tick := math.Ceil(f.end / maxFrames)
		f.frames = int(math.Ceil(f.end / max(tick, 1)))
		f.end = float64(f.frames) * max(tick, 1)
	}
}

func (r route) timeAt(i int) float64 {
	if r.times == nil {
		return float64(i)
	}
	return r.times[i]
}

func (f *film) drawMoment(b *bitmap, frame int) {
	time := f.end / float64(f.frames) * float64(frame)
	copy(b.Pix, f.backdrop.Pix)
	b.blocks(f.area, f.columns, f.thickened(f.coloursAt(time)))
	f.drawGrid(b)

	walked := make([]route, 0, len(f.routes))
	for _, r := range f.routes {
		steps := sort.Search(len(r.cells), func(i int) bool { return r.timeAt(i) > time })
		walked = append(walked, route{cells: r.cells[:max(steps, 1)]})
	}
	for at := range f.flags {
		f.flags[at] &^= onRoute
	}
	f.drawRoutes(b, f.trace(walked))
	f.drawMarks(b, func(role Role) bool { return role != Person || len(walked) == 0 })
	radius := f.markerRadius()
	if len(walked) > f.maxMarks {
		radius = 2
	}
	for i, r := range walked {
		whole := f.routes[i]
		isOut := frame > 0 && time > whole.timeAt(len(whole.cells)-1)
		if cell := r.cells[len(r.cells)-1]; f.holds(cell) && !isOut {
			drawMarker(b, disc, f.centre(f.blockOf(cell)), radius, looks[Person].colour)
		}
	}
	f.drawClock(b, time)
}

func (f *film) coloursAt(time float64) []rgb {
	colours := append([]rgb(nil), f.calm...)
	for at, arrival := range f.value {
		if f.cover[at] > 0 && arrival <= time && f.set[at] == 0 {
			age := banded(min((time-arrival)/max(f.end/3, 4*f.end/float64(f.frames)), 1), 8)
			colours[at] = f.bare[at].mix(flameRamp.at(age), f.cover[at])
		}
	}
	return colours
}

const clockHeight = 24

func (f *film) drawClock(b *bitmap, time float64) {
	y := f.size.Y - margin
	b.text(point{margin, float64(y)}, "time "+number(time), plainStyle, ink)
	track := image.Rect(margin+100, y-2, f.size.X-margin, y+2)
	b.rectangle(track, noData, 255)
	track.Max.X = track.Min.X + int(float64(track.Dx())*time/f.end)
	b.rectangle(track, quietInk, 255)
}
