package job

import (
	"errors"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/si"
	"github.com/gridflood/gridflood/mapfile"
)

// A job takes from its budget what it holds itself. An engine is given the rest
// as its limit, and its estimate serves only to refuse a map before it is read.

// drawnMasks is how many masks a picture makes of its map.
const drawnMasks = 3

// cellBytes returns the memory of so many bytes for each cell of a map.
func cellBytes(h *mapfile.Header, each int) int64 {
	return budget.Bytes(float64(h.Width) * float64(h.Height) * float64(each))
}

// maskBytes returns the memory of so many masks. A row takes whole words.
func maskBytes(h *mapfile.Header, masks int) int64 {
	return budget.Bytes(float64((int64(h.Width)+63)/64) * 8 * float64(h.Height) * float64(masks))
}

// takeWhole takes the memory of a whole map, of the caller's reserve, and of
// what the job will hold beside them. It fails unless an engine's fits too.
func (r *run) takeWhole(h *mapfile.Header, held, engine int64) error {
	if r.Reserve != nil {
		side := int(math.Sqrt(float64(h.Width) * float64(h.Height)))
		if h.Depth > 0 { // Its slices are laid out in about a square.
			held += r.Reserve(side, side)
		} else {
			held += r.Reserve(h.Width, h.Height)
		}
	}
	if r.Draws {
		held += sheetBytes(h)
	}
	return r.takeFor(h, held+cellBytes(h, h.CellBytes()), engine)
}

// takeFor is takeWhole for held alone.
func (r *run) takeFor(h *mapfile.Header, held, engine int64) error {
	if err := r.take(fmt.Sprintf("this needs the whole %s map in", SizeOf(h)), held, engine); err != nil {
		return fmt.Errorf("%s: %w", h.Name, err)
	}
	return nil
}

// takeEach is takeFor for so many things of some bytes each.
func (r *run) takeEach(count int64, thing string, bytesEach, engine int64) error {
	return r.take("with "+words.Counted(count, thing)+" this needs", count*bytesEach, engine)
}

func (r *run) take(needs string, held, engine int64) error {
	if e, ok := errors.AsType[*grid.MemoryError](r.memory.Take(needs, held+engine)); ok {
		return r.tooLarge(needs, e.Need)
	}
	r.memory.Return(engine)
	return nil
}

func (r *run) tooLarge(needs string, bytes int64) error {
	return fmt.Errorf("%w: %s about %s of memory, and the limit is %s; raise --max-memory, or take a part with --window",
		grid.ErrTooLarge, needs, si.Bytes(float64(bytes)), si.Bytes(float64(r.MaxMemory)))
}
