package tiff

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/gridflood/gridflood/internal/lazy"
)

var imageJCount = lazy.Regexp(`^(?s)ImageJ=.*?\nimages=(\d+)`)

// stackedPages returns how many pages a file's only directory stands for. ImageJ,
// above 4 GiB, and tifffile put the cells of the others right after its own.
func (f *file) stackedPages(d directory) int {
	if f.number(d, tagCompression, uncompressed) != uncompressed {
		return 1
	}
	var shaped struct {
		Shape     []float64
		Truncated bool
	}
	pages, description := 1.0, f.remark(d, tagDescription)
	if match := imageJCount().FindStringSubmatch(description); match != nil {
		pages, _ = strconv.ParseFloat(match[1], 64)
	} else if json.Unmarshal([]byte(description), &shaped) == nil && shaped.Truncated {
		for _, side := range shaped.Shape {
			pages *= side
		}
		size := f.size(d)
		pages /= float64(size[0]) * float64(size[1]) * float64(f.number(d, tagSamplesPerPixel, 1))
	}
	// A page that was cut out of a stack may still carry its description.
	size, bits := f.size(d), f.number(d, tagBitsPerSample, 1)*f.number(d, tagSamplesPerPixel, 1)
	room := float64(f.Size()) - float64(f.number(d, tagStripOffsets, math.MaxInt64))
	if !(pages > 1 && pages <= math.MaxInt32) || room < 2*float64(size[0])*float64(size[1])*float64(bits)/8 {
		return 1
	}
	return int(pages)
}

// moveToSlice makes the blocks those of the chosen page of such a stack.
func (p *page) moveToSlice(f *file, rowBytes float64) {
	if f.slice == 0 {
		return
	}
	skip := float64(f.slice) * rowBytes * float64(p.height) * float64(p.storedPlanes)
	if skip > float64(f.Size()) {
		f.broken("cut short: page %d lies beyond its end", f.slice+1)
		return
	}
	for i := range p.offsets {
		p.offsets[i] += uint64(skip)
	}
}
