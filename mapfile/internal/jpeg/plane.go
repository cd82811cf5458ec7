package jpeg

import "image"

// plane holds the samples of one component, which may be fewer than the cells.
type plane struct {
	// samples has rows that are stride apart. After its last comes its first again.
	samples  []byte
	stride   int
	size     image.Point // in samples
	scale    image.Point // the cells to a sample
	enlarged []byte
}

func newPlane(samples []byte, stride int, cells, scale image.Point) *plane {
	p := &plane{samples: samples, stride: stride, scale: scale}
	p.size = image.Pt(ceilDiv(cells.X, scale.X), ceilDiv(cells.Y, scale.Y))
	p.enlarged = make([]byte, p.size.X*scale.X)
	return p
}

// stored returns a row of samples, or the nearest that the picture has.
func (p *plane) stored(y int) []byte {
	y = min(max(y, 0), p.size.Y-1) % (len(p.samples) / p.stride)
	return p.samples[y*p.stride:][:p.size.X]
}

// row returns a sample for each cell of a row. It follows libjpeg in which scales
// are interpolated, and in rounding up and down by turns.
func (p *plane) row(y int) []byte {
	near, wide := p.stored(y/p.scale.Y), p.size.X > 2
	far := func() []byte { return p.stored(y/2 - 1 + y%2*2) }
	switch {
	case p.scale == image.Pt(2, 2) && wide:
		doubleRow(p.enlarged, near, far(), 8, 7)
	case p.scale == image.Pt(2, 1) && wide:
		doubleRow(p.enlarged, near, near, 4, 8)
	case p.scale == image.Pt(1, 2):
		for x, other := range far() {
			p.enlarged[x] = byte((3*int(near[x]) + int(other) + 1 + y&1) >> 2)
		}
	case p.scale.X == 1:
		return near
	default:
		for first := range p.scale.X {
			for x, sample := range near {
				p.enlarged[first+x*p.scale.X] = sample
			}
		}
	}
	return p.enlarged
}

// pixelsOf returns what gives the rows of one grey plane, or of Y, Cb and Cr as RGBA.
func pixelsOf(planes []*plane, width int) func(y int) []byte {
	if len(planes) == 1 {
		return planes[0].row
	}
	pixels := make([]byte, 4*width)
	return func(y int) []byte {
		fromYCbCr(pixels, planes[0].row(y)[:width], planes[1].row(y), planes[2].row(y))
		return pixels
	}
}
