package grid

import (
	"fmt"

	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/simd"
)

// NonZero returns the mask of the cells of g that are not 0, or nil if g fails
// [Grid.Validate]. A large grid is packed on all cores.
func NonZero(g *Grid[uint8]) *Mask {
	m := new(Mask)
	if m.SetNonZero(g) != nil {
		return nil
	}
	return m
}

// SetNonZero is [NonZero] into m, which takes the size of g. It allocates
// nothing once m has held a mask as large.
func (m *Mask) SetNonZero(g *Grid[uint8]) error {
	if m == nil {
		return errNilMask
	}
	if err := g.Validate(); err != nil {
		return err
	}
	m.resize(g.Width, g.Height)
	m.convert(g, toBits)
	return nil
}

// Paint writes 1 for a set cell and 0 for any other into dst, which must be of
// m's size.
func (m *Mask) Paint(dst *Grid[uint8]) error {
	if m == nil {
		return errNilMask
	}
	if err := dst.Validate(); err != nil {
		return err
	}
	if dst.Width != m.width || dst.Height != m.height {
		return fmt.Errorf("the grid is %d×%d but the mask is %d×%d", dst.Width, dst.Height, m.width, m.height)
	}
	// A view has a packer of its own, so that goroutines can paint one mask at once.
	view := Mask{words: m.words, width: m.width, height: m.height, stride: m.stride}
	view.convert(dst, toBytes)
	return nil
}

type direction bool

const (
	toBits  direction = false
	toBytes direction = true
)

// cellsPerTask is enough work to repay waking another core.
const cellsPerTask = 1 << 20

func (m *Mask) convert(g *Grid[uint8], to direction) {
	if len(m.words) == 0 {
		return
	}
	tasks := min(m.height, m.width*m.height/cellsPerTask)
	if tasks < 2 {
		convertRows(m, g, to, 0, m.height)
		return
	}
	if m.packer == nil {
		m.packer = new(packer)
	}
	p := m.packer
	p.mask, p.grid, p.to, p.tasks = *m, *g, to, tasks
	p.pool.Run(parallel.Workers(0), tasks, p)
	p.grid.Cells = nil
}

// packer is the job of converting a large grid, a slice of rows to a task.
type packer struct {
	pool  parallel.Pool
	mask  Mask
	grid  Grid[uint8]
	to    direction
	tasks int
}

func (p *packer) Do(_, task int) {
	y0, y1 := parallel.Split(p.mask.height, p.tasks, task)
	convertRows(&p.mask, &p.grid, p.to, y0, y1)
}

func convertRows(m *Mask, g *Grid[uint8], to direction, y0, y1 int) {
	rows := 1
	if m.width%64 == 0 && g.Stride == g.Width {
		rows = y1 - y0 // Neither side has padding, so the rows are one long row.
	}
	bypass := to == toBytes && simd.WorthBypassing(g.Width*g.Height, rows*g.Width)
	for y := y0; y < y1; y += rows {
		words, cells := m.words[y*m.stride:][:rows*m.stride], g.Cells[y*g.Stride:][:rows*g.Width]
		switch {
		case bypass:
			unpackPastCache(cells, words)
		case to == toBytes:
			unpack(cells, words)
		default:
			simd.PackRange(words, cells, 1, 255)
		}
	}
	if bypass {
		simd.FinishBypass()
	}
}
