package render

import (
	"fmt"
	"image"
	"io"
	"math"
	"sort"
)

const (
	maxFrames = 60 // under 64, the bits of a word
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

	// For each block, if there are routes: a bit for each frame in which somebody
	// stands there, and the number of frames that show each of its steps.
	people    []uint64
	stepShown [][len(stepWays)]uint8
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
	for frame := range f.frames + 1 {
		f.drawMoment(now, frame)
		delay, previous := min(filmLength/f.frames, 50), before
		switch frame {
		case 0:
			delay, previous = lastDelay/3, nil
		case f.frames:
			delay = lastDelay
		}
		if err := writeFrame(w, q.changes(now, previous), f.size, delay, frame == 0); err != nil {
			return err
		}
		now, before = before, now
	}
	_, err = io.WriteString(w, gifTrailer)
	return err
}

func newFilm(s *Scene) (*film, error) {
	plain := *s
	plain.regions, plain.field = nil, nil // The hazard could not be told from them.
	plain.Corners = nil
	p, err := newPage(&plain, filmBudget, s.hazard)
	if err != nil {
		return nil, err
	}
	f := &film{page: p}
	unrouted := plain
	unrouted.routes = nil // They are traced already.
	calm := newView(&unrouted, p.step, nil, p.maxMarks)
	calm.Scene, calm.routeCount, calm.routeName = &plain, p.routeCount, p.routeName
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
	if err := f.setDuration(); err != nil {
		return nil, err
	}
	f.followPeople()
	return f, nil
}

// setDuration ends the film soon after the last person is out or caught, or, if
// nobody is, when the hazard stops.
func (f *film) setDuration() (err error) {
	f.eachRoute(func(cells []image.Point, layer *routeLayer, route int) {
		if times := layer.timesOf(route, len(cells)); len(times) != len(cells) {
			err = fmt.Errorf("a route has %d cells but %d times", len(cells), len(times))
		} else if last := times[len(times)-1]; last < math.MaxFloat64 {
			f.end = max(f.end, last+1)
		}
	})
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
	return err
}

func (l *routeLayer) timesOf(route, cells int) []float64 {
	if l.times != nil {
		return l.times(route)
	}
	times := make([]float64, cells)
	for i := range times {
		times[i] = float64(i)
	}
	return times
}

func (f *film) timeOf(frame int) float64 { return f.end / float64(f.frames) * float64(frame) }

// followPeople notes what each frame shows of the routes, in one pass over them.
func (f *film) followPeople() {
	f.people, f.stepShown = make([]uint64, len(f.steps)), make([][len(stepWays)]uint8, len(f.steps))
	f.eachRoute(func(cells []image.Point, layer *routeLayer, route int) {
		times, frame := layer.timesOf(route, len(cells)), 0
		f.follow(cells, func(cell, at, way int) {
			for cell > 0 && frame <= f.frames && f.timeOf(frame) < times[cell] {
				frame++
			}
			f.stepShown[at][way] = max(f.stepShown[at][way], uint8(f.frames+1-frame))
		})
		for frame := 0; frame == 0 || frame <= f.frames && f.timeOf(frame) <= times[len(times)-1]; frame++ {
			reached := sort.Search(len(cells), func(i int) bool { return times[i] > f.timeOf(frame) })
			if cell := cells[max(reached, 1)-1]; f.holds(cell) {
				f.people[f.index(f.blockOf(cell))] |= 1 << frame
			}
		}
	})
}

func (f *film) drawMoment(b *bitmap, frame int) {
	time := f.timeOf(frame)
	copy(b.Pix, f.backdrop.Pix)
	b.blocks(f.area, f.columns, f.thickened(f.coloursAt(time)))
	f.drawGrid(b)

	for at, shown := range f.stepShown {
		f.steps[at] = 0
		for way, frames := range shown {
			if frame+int(frames) > f.frames {
				f.steps[at] |= 1 << way
			}
		}
	}
	f.drawLinks(b)
	f.drawRoutes(b, f.strokes)
	f.drawMarks(b, func(role Role) bool { return role != Person || f.routeCount == 0 })
	radius := f.markerRadius()
	if f.routeCount > f.maxMarks {
		radius = 2
	}
	for at, frames := range f.people {
		if frames>>frame&1 != 0 {
			drawMarker(b, disc, f.centre(image.Pt(at%f.columns, at/f.columns)), radius, looks[Person].colour)
		}
	}
	f.drawClock(b, "time "+number(time), time/f.end)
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

// drawClock takes the part of the film that has passed.
func (p *page) drawClock(b *bitmap, text string, passed float64) {
	y := p.size.Y - margin
	b.text(point{margin, float64(y)}, text, plainStyle, ink)
	track := image.Rect(margin+100, y-2, p.size.X-margin, y+2)
	b.rectangle(track, noData, 255)
	track.Max.X = track.Min.X + int(float64(track.Dx())*passed)
	b.rectangle(track, quietInk, 255)
}
