package region

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/progress"
)

// Isolation says how far a region is from the next.
type Isolation struct {
	// Nearest is the nearest other region, and of equally near ones the lowest. If
	// there is none it is 0, and Distance is +Inf.
	Nearest int
	// Distance is between the centres of the two regions' closest cells.
	Distance float64
}

// IsolationsBytes returns the memory that [Isolations] allocates for so many regions
// at least. It needs about 15 bytes more for each cell on the edge of a region.
func IsolationsBytes(width, height, count int) int64 {
	return budget.Bytes(isolationBytes(width, height, count) + parallelRowBytes*float64(height))
}

func isolationBytes(width, height, count int) float64 {
	return 8*float64((int64(width)+63)/64)*float64(height) + 32*float64(count) + 1024
}

// Isolations returns the nearest other region to each. labels holds the regions 1 to
// count, which need not be connected, and 0 for none. Region n is at index n-1.
// Unless classes is nil it has a class for each region, from 0 to count, and only
// regions of one class are compared.
//
// Only cells on the edges of regions can be closest. Those of each class are packed
// into a tree in O(cells) time, however many regions and classes there are. Each then
// searches its tree, as a rule in O(log n) time, for a cell that is nearer than the
// best that its region has.
func Isolations(ctx context.Context, labels *grid.Grid[uint32], count int, classes []uint32, o DistanceOptions) ([]Isolation, error) {
	memory := budget.New(o.MaxMemory)
	s, err := spacingFor(ctx, labels, count, o, memory)
	if err != nil {
		return nil, err
	}
	if classes != nil && len(classes) != count {
		return nil, fmt.Errorf("there are %d classes for %d regions", len(classes), count)
	}
	lastClass := uint32(0)
	for i, class := range classes {
		if lastClass = max(lastClass, class); int64(class) > int64(count) {
			return nil, fmt.Errorf("the class of region %d is %d, and must be at most %d, the number of regions", i+1, class, count)
		}
	}
	if err := memory.Take("the isolation", budget.Bytes(isolationBytes(labels.Width, labels.Height, count))); err != nil {
		return nil, err
	}
	cells, ends, err := edgesByClass(ctx, labels, classes, int(lastClass)+1, memory)
	if err != nil {
		return nil, err
	}

	// Distances are squares until the end. No two classes share a region, so they can be searched at once.
	found := make([]Isolation, count)
	for i := range found {
		found[i].Distance = math.Inf(1)
	}
	cellsOf := func(class int) []edgeCell { return cells[ends[class]:ends[class+1]] }
	boxes := 0
	for class := range len(ends) - 1 {
		boxes += boxesFor(len(cellsOf(class)))
	}
	if err := memory.Take("the edges of the regions", int64(boxes)*edgeBoxBytes); err != nil {
		return nil, err
	}
	room, used := mem.Make[edgeBox](boxes), atomic.Int64{}
	parallel.For(parallel.Workers(o.Workers), len(ends)-1, func(_, class int) {
		tree := edgeTree{spacing: s, cells: cellsOf(class)}
		n := int64(boxesFor(len(tree.cells)))
		tree.pack(room[used.Add(n)-n:])
		work := progress.New(ctx, nil)
		for leaf := 0; leaf < len(tree.levels[0]) && work.Add(leafCells*leafCells) == nil; leaf++ {
			tree.improve(found, leaf)
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for i := range found {
		found[i].Distance = math.Sqrt(found[i].Distance) * s.scale
	}
	return found, nil
}

// edgesByClass lists the cells that share a side with another label. Those of class c
// are cells[ends[c]:ends[c+1]], along a Hilbert curve. It is a counting sort.
func edgesByClass(ctx context.Context, labels *grid.Grid[uint32], classes []uint32, classCount int, memory *budget.Budget) (cells []edgeCell, ends []int, err error) {
	classOf := func(label uint32) int {
		if classes == nil {
			return 0
		}
		return int(classes[label-1])
	}
	edges, work := grid.NewMask(labels.Width, labels.Height), progress.New(ctx, nil)
	ends = make([]int, classCount+2)
	for y := 0; y < labels.Height && work.Add(labels.Width) == nil; y++ {
		row, above, below, words := labels.Row(y), labels.Row(max(y-1, 0)), labels.Row(min(y+1, labels.Height-1)), edges.Row(y)
		for x, label := range row {
			if label != 0 && (label^above[x])|(label^below[x])|(label^row[max(x-1, 0)])|(label^row[min(x+1, len(row)-1)]) != 0 {
				words[x>>6] |= 1 << (x & 63)
				ends[classOf(label)+2]++
			}
		}
	}
	for i := 1; i < len(ends); i++ {
		ends[i] += ends[i-1]
	}
	total := ends[len(ends)-1]
	if err := memory.Take("the edges of the regions", int64(total)*edgeCellBytes); err != nil {
		return nil, nil, err
	}

	cells = mem.Make[edgeCell](total)
	hilbertTiles(labels.Bounds(), func(tile image.Point) bool {
		for y := tile.Y; y < min(tile.Y+hilbertTile, labels.Height); y++ {
			for word := edges.Row(y)[tile.X>>6] >> (tile.X & 63) & (1<<hilbertTile - 1); word != 0; word &= word - 1 {
				x := tile.X + bits.TrailingZeros64(word)
				label := labels.At(x, y)
				next := &ends[classOf(label)+1]
				cells[*next] = edgeCell{int32(x), int32(y), label}
				*next++
			}
		}
		return work.Add(hilbertTile*hilbertTile) == nil
	})
	return cells, ends[:classCount+1], work.Err()
}

const hilbertTile = 4

// hilbertTiles visits the first cells of the tiles of a map along a Hilbert curve, until visit returns false.
func hilbertTiles(bounds image.Rectangle, visit func(tile image.Point) bool) {
	// A square's quarters, with x in bit 0 and y in bit 1, and the way the curve lies in each.
	quarters := [4][4]int{{0, 2, 3, 1}, {0, 1, 3, 2}, {3, 2, 0, 1}, {3, 1, 0, 2}}
	turns := [4][4]int{{1, 0, 0, 2}, {0, 1, 1, 3}, {3, 2, 2, 0}, {2, 3, 3, 1}}
	var walk func(corner image.Point, level, turn int) bool
	walk = func(corner image.Point, level, turn int) bool {
		if level == 0 {
			return visit(corner)
		}
		half := hilbertTile << (level - 1)
		for i, quarter := range quarters[turn] {
			if p := corner.Add(image.Pt(quarter&1*half, quarter>>1*half)); p.In(bounds) && !walk(p, level-1, turns[turn][i]) {
				return false
			}
		}
		return true
	}
	if !bounds.Empty() {
		walk(image.Point{}, bits.Len(uint(max(bounds.Dx(), bounds.Dy())-1)/hilbertTile), 0)
	}
}
