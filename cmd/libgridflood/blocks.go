package main

import (
	"fmt"
	"iter"
	"math"

	"github.com/gridflood/gridflood/grid"
	compare "github.com/gridflood/gridflood/internal/cells"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

// These are the tasks of a Dask graph: see [region.Block].
func init() {
	register("summarize_block", briefScan, summarizeBlock)
	register("merge_blocks", briefSearch, mergeBlocks)
	register("count_regions", briefScan, countRegions)
	register("resolve_blocks", briefSearch, resolveBlocks)
	register("paint_block", briefScan, paintBlock)
}

// bytesPerPiece is what a piece of a block takes, with room for its list to grow.
// A summary takes up to decodedBytes for each of its own while it is merged.
const bytesPerPiece, decodedBytes = 96, 64

// block reads a chunk and where it lies, and labels it by itself.
func (c *call) block() (a *array, b region.Block, p region.BlockPieces) {
	a = c.mapOrVolume("a")
	selected, o := c.nonZero(a), c.regionOptions()
	b = region.Block{Axes: c.axes, Reach: c.integer("connectivity"), Wrap: o.Wrap}
	box := gridOf[int64](c.array("box"))
	for axis := range 3 {
		b.Size[axis], b.Min[axis], b.Max[axis] = int(box.At(axis, 0)), int(box.At(axis, 1)), int(box.At(axis, 2))
	}
	height, byValue := b.Max[1]-b.Min[1], c.flag("by_value") && !a.isBool()
	if byValue {
		values := a.cells.(interface{ key(x, y int) uint64 })
		p.Key = func(x, y, z int) uint64 { return values.key(x, z*height+y) }
	}
	var count int
	if o.Wrap = 0; c.axes == 3 {
		labels := gridLike[uint32](c, "the labels", a)
		count = must(volume.Label(c.ctx, volumeOf(a, selected, byValue), labels, c.inVolume(o)))
		p.Runs = runsOf(labels, height)
	} else {
		set := c.find(new(region.Finder), a, selected, byValue, o)
		count, p.Runs = set.Len(), func(yield func(int, region.Run) bool) {
			set.Runs()(func(r region.Run) bool { return yield(0, r) })
		}
	}
	check(c.memory.Take("the pieces", int64(count)*bytesPerPiece))
	return a, b, p
}

func (v view[T]) key(x, y int) uint64 { return compare.Key(v.At(x, y)) }

// runsOf yields the runs of a label image whose slices have so many rows.
func runsOf(labels *grid.Grid[uint32], height int) iter.Seq2[int, region.Run] {
	return func(yield func(int, region.Run) bool) {
		last := labels.Width - 1
		goesOn := make([]uint64, simd.Words(last))
		for y := range labels.Height {
			row, z := labels.Row(y), y/height
			compare.Equal(goesOn, row[:last], row[1:])
			for start, end := 0, 0; start <= last; start = end {
				end = compare.NextBit(goesOn, start, last, math.MaxUint64) + 1
				if row[start] != 0 && !yield(z, region.Run{Y: y - z*height, X0: start, X1: end, Region: int(row[start])}) {
					return
				}
			}
		}
	}
}

func summarizeBlock(c *call) error {
	_, b, pieces := c.block()
	returnArray(c, "summary", must(b.Summarize(pieces)))
	return nil
}

// summaries reads the arguments "0", "1" and so on.
func (c *call) summaries() (parts []region.BlockSummary) {
	for i := 0; c.has(fmt.Sprint(i)); i++ {
		parts = append(parts, c.bytes(fmt.Sprint(i)))
		check(c.memory.Take("the summaries of the chunks", int64(len(parts[i]))*decodedBytes))
	}
	return parts
}

func mergeBlocks(c *call) error {
	returnArray(c, "summary", must(region.MergeBlocks(c.summaries()...)))
	return nil
}

func countRegions(c *call) error {
	c.returnInteger("count", int(must(region.BlockSummary(c.bytes("summary")).Count())))
	return nil
}

func resolveBlocks(c *call) error {
	for i, outcome := range must(region.ResolveBlocks(c.bytes("outcome"), c.summaries()...)) {
		returnArray(c, fmt.Sprint(i), outcome)
	}
	return nil
}

// paintBlock marks the cells of the regions that pass some filters in an array of
// zeros: with their number, with the index of their first cell counted from 1, or with 1.
func paintBlock(c *call) error {
	a, b, pieces := c.block()
	wholes := must(b.Wholes(pieces, c.bytes("outcome")))
	mark, enclosed, atSeam, maxArea := c.choice("mark", "number", "first", "one"), c.flag("enclosed"), c.flag("at_seam"), int64(math.MaxInt64)
	if c.has("max_area") {
		maxArea = int64(c.integer("max_area"))
	}
	marks := make([]int64, len(wholes)+1)
	for i, w := range wholes {
		if w.Area <= maxArea && (w.Enclosed || !enclosed) && (w.AtSeam || !atSeam) {
			marks[i+1] = [...]int64{w.Number, w.First + 1, 1}[mark]
		}
	}
	c.arrayLike("out", a).cells.(piecePainter).paintPieces(pieces, b.Max[1]-b.Min[1], marks)
	return nil
}

type piecePainter interface {
	paintPieces(p region.BlockPieces, height int, marks []int64)
}

func (v view[T]) paintPieces(p region.BlockPieces, height int, marks []int64) {
	for z, run := range p.Runs {
		if mark := T(marks[run.Region]); mark != 0 {
			cells := v.Row(z*height + run.Y)[run.X0:run.X1]
			for x := range cells {
				cells[x] = mark
			}
		}
	}
}
