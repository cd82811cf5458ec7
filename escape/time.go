package escape

import (
	"context"
	"image"

	"github.com/gridflood/gridflood/grid"
)

// Time returns the earliest time at which a person who starts at from is safely
// out, or +Inf if there is no safe route over the cells that are set in open.
//
// With no options but Hazard and Exits it works on bits alone, takes under a
// byte of memory a cell, and stops as soon as the person is out or trapped.
func Time(ctx context.Context, open *grid.Mask, from image.Point, o Options) (float64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	r, err := NewRace(open, o)
	if err != nil {
		return 0, err
	}
	if err := checkPerson(from, r.walkable); err != nil {
		return 0, err
	}
	if r.ticksEvenly() && r.moves.Length[0] == 1 && r.options.Pace == 1 && o.Delay == 0 &&
		o.Moves.Open == nil && (o.Exits == nil || !o.Border) {
		return r.timeByTiles(ctx, from)
	}
	routes, err := r.Quickest(ctx, []image.Point{from})
	if err != nil {
		return 0, err
	}
	return routes[0].Time, nil
}

// timeByTiles lets the hazard and the person take free cells in turn. The
// hazard need not enter the person's: being no quicker, it cannot overtake.
func (r *Race) timeByTiles(ctx context.Context, from image.Point) (float64, error) {
	b := newBoard(r.open)
	var hazard, next []patch
	if r.options.Hazard != nil {
		b.eachTile(r.options.Hazard, func(at int, cells uint64) { hazard = b.tiles[at].take(hazard, at, cells) })
		b.gather(hazard)
	}
	start := b.patchOf(from.X, from.Y)
	person := b.tiles[start.tile].take(nil, start.tile, start.cells)
	b.gather(person)
	exits, stepOut := r.exitTiles(b)

	for time, work, nextCheck := 0, 0, 0; len(person) > 0; time++ {
		if len(hazard) == 0 && len(person) == 1 {
			time += b.runAlone(&person[0], exits)
		}
		for _, p := range person {
			if p.cells&exits[p.tile] != 0 {
				return float64(time + stepOut), nil
			}
		}
		if work += len(hazard) + len(person); work >= nextCheck {
			if nextCheck = work + 1<<14; ctx.Err() != nil {
				return 0, ctx.Err()
			}
		}
		next = b.spread(next[:0], hazard)
		b.gather(next)
		hazard, next = next, hazard
		next = b.spread(next[:0], person)
		b.gather(next)
		person, next = next, person
	}
	return never, ctx.Err()
}

// exitTiles returns the ways out in each tile, and the time of stepping out.
func (r *Race) exitTiles(b *board) (exits []uint64, stepOut int) {
	exits = make([]uint64, len(b.tiles))
	if !r.border {
		b.eachTile(r.exits, func(at int, cells uint64) { exits[at] = cells })
		return exits, 0
	}
	mark := func(x, y int, line uint64) {
		p := b.patchOf(x, y)
		exits[p.tile] |= p.cells * line
	}
	for x := 0; x < r.width; x += 8 {
		mark(x, 0, 0xff)
		mark(x, r.height-1, 0xff)
	}
	for y := 0; y < r.height; y += 8 {
		mark(0, y, firstColumn)
		mark(r.width-1, y, firstColumn)
	}
	return exits, 1
}

// runAlone moves the only front on the board for as long as it stays in one tile
// at a time, as in a corridor, and returns the number of steps. It needs no
// list, and stops on an exit.
func (b *board) runAlone(p *patch, exits []uint64) (steps int) {
	tiles, stride := b.tiles, b.stride
	at, cells := p.tile, p.cells
	for steps < 1<<16 { // The caller has a context to look at.
		east, west := tiles[at+1].free&firstColumn<<7, tiles[at-1].free&lastColumn>>7
		south, north := tiles[at+stride].free<<56, tiles[at-stride].free>>56
		free, stops := tiles[at].free, east|west|south|north|exits[at]
		for ; cells&stops == 0 && cells != 0; steps++ {
			cells = within(cells) & free
			free ^= cells
		}
		tiles[at].free = free
		if cells == 0 || cells&exits[at] != 0 || within(cells)&free != 0 {
			break
		}
		switch leaving := cells & stops; {
		case leaving&(west|south|north) == 0:
			at, cells = at+1, leaving>>7
		case leaving&(east|south|north) == 0:
			at, cells = at-1, leaving<<7
		case leaving&(east|west|north) == 0:
			at, cells = at+stride, leaving>>56
		case leaving&(east|west|south) == 0:
			at, cells = at-stride, leaving<<56
		default:
			*p = patch{cells, at}
			return steps
		}
		tiles[at].free ^= cells
		steps++
	}
	*p = patch{cells, at}
	return steps
}
