package travel

import (
	"image"
	"math"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/tiles"
	"github.com/gridflood/gridflood/travel/internal/bitmap"
	"github.com/gridflood/gridflood/travel/internal/route"
)

// The estimates add to what a search must have an allowance for its queues, which
// is enough on usual ground. What counts against Options.MaxMemory is what a search
// does allocate.

const (
	pointBytes  = int64(unsafe.Sizeof(image.Point{}))
	windowBytes = int64(unsafe.Sizeof(window{}))
	unevenBytes = int64(unsafe.Sizeof(unevenSteps{}))
	// leastBytes covers the first memory of every queue.
	leastBytes = 96 << 10
)

// StepsBytes estimates the memory that [Steps] allocates on a map of that size
// from so many source cells, the result included.
func StepsBytes(width, height, sources int, o Options) int64 {
	cells := float64(width) * float64(height)
	if o.Wrap != 0 || len(o.Links) > 0 {
		return budget.Bytes(float64(CostsBytes(width, height, sources, o)) + 4*cells)
	}
	bytes := fieldBytes(width, height, sources, o.Nearest) + 4*cells
	if o.Nearest {
		bytes += cells
	}
	visits := min(frontCells(width, height, sources)/2, float64((width+7)/8)*float64((height+7)/8)*2)
	return budget.Bytes(bytes + tiles.Bytes(width, height, o.Conn == grid.Eight && hasDiagonals(width, height)) + 128*visits)
}

// CostsBytes is [StepsBytes] for [Costs] and [Lengths].
func CostsBytes(width, height, sources int, o Options) int64 {
	cells, across, down := float64(width)*float64(height), float64(blocksAlong(width)), float64(blocksAlong(height))
	blocks := (across + 2) * (down + 2) * float64(unsafe.Sizeof(block{}))
	queue := 200 * min(across*down, frontCells(width, height, sources)/8)
	freeGround := cells/4 + 256*min(frontCells(width, height, 1), cells/32)
	workers := float64(fieldWorkers(width, height, o.Workers))
	windows := workers * float64(windowBytes)
	if !o.plain() || o.Toward {
		windows += workers * float64(unevenBytes)
	}
	if o.RowSizes != nil {
		windows += moves.RowBytes * float64(height)
	}
	return budget.Bytes(fieldBytes(width, height, sources, o.Nearest) + 9*cells + blocks + queue + freeGround + windows + o.linksBytes())
}

// fieldBytes is what all fields need.
func fieldBytes(width, height, sources int, nearest bool) float64 {
	bytes := leastBytes + bitmap.Bytes(width, height) + 12*float64(sources)
	if nearest {
		bytes += 4.25 * float64(width) * float64(height)
	}
	return bytes
}

// frontCells is about the longest that the front from scattered sources gets.
func frontCells(width, height, sources int) float64 {
	return 4*float64(min(width, height))*math.Sqrt(float64(sources)) + 4*float64(sources)
}

// RouterBytes estimates the memory of a [Router] on a mask with one query in
// progress, between so many starts and goals, less the route's cells. A query needs
// more if it has to queue over a fiftieth of the cells, as in a maze.
func RouterBytes(width, height, ends int, o Options) int64 {
	if !o.plain() {
		return budget.Bytes(1.2*float64(CostsBytes(width, height, ends, o)) + bitmap.Bytes(width, height))
	}
	nodes := float64(width)*float64(height)/50 + float64(ends)
	return budget.Bytes(leastBytes + bitmap.Bytes(width, height) + route.Bytes(width, height) + 100*nodes + o.linksBytes())
}

// linksBytes allows for the links, and for what they add to a queue.
func (o *Options) linksBytes() float64 { return (moves.LinkBytes + 200) * float64(len(o.Links)) }
