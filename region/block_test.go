package region

import (
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

// space is a map or volume of small values, of which 0 is background.
type space struct {
	Block
	cells []uint8
}

func randomSpace(rng *rand.Rand) space {
	s := space{Block: Block{Axes: 1 + rng.IntN(3), Size: [3]int{1, 1, 1}}}
	for axis := range s.Axes {
		s.Size[axis] = 1 + rng.IntN(30/s.Axes)
	}
	if s.Max, s.Reach = s.Size, 1+rng.IntN(s.Axes); s.Axes < 3 {
		s.Wrap = Wrap(rng.IntN(1 << s.Axes))
	}
	density, values := rng.Float64(), 1+rng.IntN(2)
	s.cells = make([]uint8, s.Size[0]*s.Size[1]*s.Size[2])
	for i := range s.cells {
		if rng.Float64() < density {
			s.cells[i] = uint8(1 + rng.IntN(values))
		}
	}
	return s
}

func (s space) index(p [3]int) int { return (p[2]*s.Size[1]+p[1])*s.Size[0] + p[0] }

func eachCell(b Block, visit func(p [3]int)) {
	for z := b.Min[2]; z < b.Max[2]; z++ {
		for y := b.Min[1]; y < b.Max[1]; y++ {
			for x := b.Min[0]; x < b.Max[0]; x++ {
				visit([3]int{x, y, z})
			}
		}
	}
}

// flood labels a block of s by a plain flood fill.
func (s space) flood(b Block, wrap Wrap) (labels []int, regions []Whole) {
	labels = make([]int, len(s.cells))
	var fill func(p [3]int)
	fill = func(p [3]int) {
		w := &regions[len(regions)-1]
		labels[s.index(p)] = len(regions)
		w.Area++
		eachCell(Block{Min: [3]int{-1, -1, -1}, Max: [3]int{2, 2, 2}}, func(d [3]int) {
			if d[0]*d[0]+d[1]*d[1]+d[2]*d[2] > s.Reach {
				return
			}
			q := p
			for axis := range s.Axes {
				if q[axis] += d[axis]; wrap>>axis&1 != 0 {
					q[axis] = (q[axis] + s.Size[axis]) % s.Size[axis]
				} else if q[axis] < b.Min[axis] || q[axis] >= b.Max[axis] {
					w.Enclosed = false
					return
				}
			}
			if labels[s.index(q)] == 0 && s.cells[s.index(q)] == s.cells[s.index(p)] {
				fill(q)
			}
		})
	}
	eachCell(b, func(p [3]int) {
		if i := s.index(p); s.cells[i] != 0 && labels[i] == 0 {
			regions = append(regions, Whole{Number: int64(len(regions) + 1), First: int64(i), Enclosed: true})
			fill(p)
		}
	})
	return labels, regions
}

// pieces gives each cell of a block as a run.
func (s space) pieces(b Block) BlockPieces {
	labels, _ := s.flood(b, 0)
	return BlockPieces{
		Runs: func(yield func(int, Run) bool) {
			more := true
			eachCell(b, func(p [3]int) {
				if x, label := p[0]-b.Min[0], labels[s.index(p)]; more && label != 0 {
					more = yield(p[2]-b.Min[2], Run{Y: p[1] - b.Min[1], X0: x, X1: x + 1, Region: label})
				}
			})
		},
		Key: func(x, y, z int) uint64 {
			return uint64(s.cells[s.index([3]int{b.Min[0] + x, b.Min[1] + y, b.Min[2] + z})])
		},
	}
}

type blockTree struct {
	Block
	summary BlockSummary
	parts   []BlockSummary
	below   []blockTree
}

func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// cut makes a random tree over a block.
func (s space) cut(rng *rand.Rand, b Block, depth int) blockTree {
	t := blockTree{Block: b}
	if depth > 0 && rng.IntN(6) < depth {
		t.summary = sure(b.Summarize(s.pieces(b)))
		return t
	}
	axis := rng.IntN(s.Axes)
	for part := b; part.Min[axis] < b.Max[axis]; part.Min[axis] = part.Max[axis] {
		part.Max[axis] = part.Min[axis] + 1 + rng.IntN(b.Max[axis]-part.Min[axis])
		below := s.cut(rng, part, depth+1)
		t.below, t.parts = append(t.below, below), append(t.parts, below.summary)
	}
	t.summary = sure(MergeBlocks(t.parts...))
	return t
}

func (t blockTree) eachLeaf(o BlockOutcome, visit func(Block, BlockOutcome)) {
	if t.below == nil {
		visit(t.Block, o)
		return
	}
	for i, own := range sure(ResolveBlocks(o, t.parts...)) {
		t.below[i].eachLeaf(own, visit)
	}
}

func TestBlocksAgreeWithAFloodFill(t *testing.T) {
	rng := rand.New(rand.NewPCG(18, 18))
	for range 1000 {
		s := randomSpace(rng)
		labels, regions := s.flood(s.Block, s.Wrap)
		tree := s.cut(rng, s.Block, 0)
		if count := sure(tree.summary.Count()); count != int64(len(regions)) {
			t.Fatalf("%+v: %d regions, want %d", s, count, len(regions))
		}
		tree.eachLeaf(nil, func(b Block, o BlockOutcome) {
			pieces := s.pieces(b)
			wholes := sure(b.Wholes(pieces, o))
			for z, run := range pieces.Runs {
				got, want := wholes[run.Region-1], regions[labels[b.cell(run.X0, run.Y, z)]-1]
				if got.AtSeam = false; got != want {
					t.Fatalf("%+v, block %+v, run %+v: %+v, want %+v", s, b, run, got, want)
				}
			}
		})
	}
}

func piecesOf(m *grid.Mask) BlockPieces {
	set := sure(Find(m, Options{}))
	return BlockPieces{Runs: func(yield func(int, Run) bool) {
		set.Runs()(func(r Run) bool { return yield(0, r) })
	}}
}

func maskOf(width, height int, cells ...image.Point) *grid.Mask {
	m := grid.NewMask(width, height)
	for _, p := range cells {
		m.Set(p.X, p.Y, true)
	}
	return m
}

// halves are the two blocks of a map of 2×side by side cells.
func halves(side int) (left, right Block) {
	left = Block{Axes: 2, Reach: 1, Size: [3]int{2 * side, side, 1}, Max: [3]int{side, side, 1}}
	right = left
	right.Min[0], right.Max[0] = side, 2*side
	return left, right
}

func TestInnerRegionsStayInTheirBlock(t *testing.T) {
	const side = 200
	left, _ := halves(side)
	m := grid.NewMask(side, side)
	for i := range (side/2 - 1) * (side / 2) {
		m.Set(i/(side/2)*2, i%(side/2)*2, true)
	}
	summary := sure(left.Summarize(piecesOf(m)))
	if count := sure(summary.Count()); count != m.Count() || len(summary) > 2*side {
		t.Errorf("%d regions in %d bytes, want %d in at most %d", count, len(summary), m.Count(), 2*side)
	}
}

func TestBlocksRefuseWhatDoesNotFit(t *testing.T) {
	left, right := halves(3)
	dot, other := piecesOf(maskOf(3, 3, image.Pt(2, 1))), piecesOf(maskOf(3, 3, image.Pt(2, 2)))
	a, b := sure(left.Summarize(dot)), sure(right.Summarize(dot))
	outcomes := sure(ResolveBlocks(nil, a, b))
	if _, err := left.Wholes(other, outcomes[0]); !errors.Is(err, errChanged) {
		t.Errorf("other cells: %v", err)
	}
	second := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"no parts":           second(MergeBlocks()),
		"out of order":       second(MergeBlocks(b, a)),
		"twice":              second(MergeBlocks(a, a)),
		"cut short":          second(MergeBlocks(a[:len(a)-1], b)),
		"no outcome":         second(ResolveBlocks(nil, a)),
		"another's outcome":  second(left.Wholes(dot, outcomes[1])),
		"no block":           second(Block{}.Summarize(dot)),
		"no runs":            second(left.Summarize(BlockPieces{})),
		"a run outside":      second(left.Summarize(piecesOf(maskOf(4, 3, image.Pt(3, 0))))),
		"an outcome of none": second(left.Wholes(dot, nil)),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func FuzzBlockSummary(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		s := randomSpace(rng)
		parts := s.cut(rng, s.Block, 0).parts
		f.Add([]byte(parts[0]), []byte(parts[len(parts)-1]), []byte(sure(ResolveBlocks(nil, parts...))[0]))
	}
	f.Fuzz(func(t *testing.T, a, b, o []byte) {
		if s, err := BlockSummary(a).decode(); err == nil {
			if again := s.encode(); !slices.Equal(sure(again.decode()).encode(), again) {
				t.Error("a summary changes as it is read and written")
			}
		}
		_, _ = ResolveBlocks(nil, a, b)
		_, _ = ResolveBlocks(o, a)
	})
}
