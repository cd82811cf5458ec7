package escape

import (
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/tiles"
)

// RaceBytes estimates the memory that a [Race] needs on a map of that size: the
// arrival times, the margins, and the searches for so many people's routes. Long
// detours can need more, and a crowd is quicker with more.
func RaceBytes(width, height, people int) int64 {
	cells := float64(width) * float64(height)
	// On a narrow map every cell can be a way out, or make a front of its own.
	queues := 112 * min(cells, 2*float64(width+height))
	size := max(24*cells+queues, 20*cells+2*tiles.Bytes(width, height, false)+64*float64(max(width, height)))
	if people > 0 {
		size = max(size, 60*cells+queues) + bytesPerPerson*float64(people)
	}
	return budget.Bytes(size + leastBytes)
}

const (
	// bytesPerPerson is for a Route, and a person's place in the lists of a crowd.
	bytesPerPerson = 270
	// leastBytes is for the smallest queues.
	leastBytes = 1 << 18
)

// begin starts a call's budget, of which only what the race keeps is taken.
// Routes that it has returned are the caller's.
func (r *Race) begin() {
	r.memory = budget.New(r.options.Moves.MaxMemory)
	_ = r.memory.Take("the race", r.keptBytes()) // It was taken within the same limit.
}

func (r *Race) keptBytes() int64 {
	bytes := 8*int64(len(r.arrival)+len(r.margins)) + int64(len(r.allowed)) + moves.LinkBytes*int64(len(r.options.Moves.Links))
	if r.options.Moves.RowSizes != nil {
		bytes += moves.RowBytes * int64(r.height)
	}
	if c := r.options.Costs; c != nil && c.Stride != r.width {
		bytes += r.bytes(8)
	}
	if r.options.closesCells() {
		bytes += 8 * int64((r.width+63)/64) * int64(r.height)
	}
	return bytes
}

// beginIfFits is begin for a call that goes over the whole map.
func (r *Race) beginIfFits(people int) error {
	r.begin()
	return budget.New(r.options.Moves.MaxMemory).Take("the race", RaceBytes(r.width, r.height, people))
}

func (g *terrain) bytes(perCell int) int64 { return int64(perCell) * int64(g.cells()) }

// scratch opens an account for memory that one step needs, and then releases.
func (r *Race) scratch(what string) *budget.Account {
	return &budget.Account{What: what, From: r.memory}
}

func release(a *budget.Account) { a.Return(a.Held()) }
