package escape

import (
	"context"
	"image"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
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
	if err := r.checkPeople(from); err != nil {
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
	b := r.hazardBoard()
	const isPerson = 1 << 63 // in a visit's key, above its time
	b.take(b.patchOf(from.X, from.Y), isPerson)
	exits, stepOut := r.exitTiles(b)

	var latest uint64 // the time of the person's latest visit
	for batch := 0; b.head < b.tail; batch++ {
		if batch%64 == 0 && ctx.Err() != nil {
			break
		}
		if v := &b.visits[b.head]; b.tail == b.head+1 && v.Key&isPerson != 0 {
			b.runAlone(v, exits)
		}
		for _, v := range b.spread(visitsPerBatch) {
			time := v.Key &^ isPerson >> 32
			if v.Key&isPerson != 0 {
				if latest = time; v.Cells&exits[b.tiles[v.Tile()].Corner] != 0 {
					return float64(time) + float64(stepOut), nil
				}
			} else if time > latest+1 {
				return never, nil
			}
		}
	}
	return never, ctx.Err()
}

const visitsPerBatch = 128

// exitTiles returns the ways out of each tile, and the time of stepping out.
func (r *Race) exitTiles(b *board) (exits exitTable, stepOut int) {
	exits = newExitTable()
	add := func(at int, cells uint64) { exits.add(b, patch{cells, at}) }
	if !r.border {
		b.eachTile(r.exits, add)
		return exits, 0
	}
	mark := func(x, y int, line uint64) {
		p := b.patchOf(x, y)
		add(p.tile, p.cells*line)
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
// at a time, as in a corridor. It needs no queue, and stops on an exit.
func (b *board) runAlone(v *simd.Stamp, exits exitTable) {
	tiles, stride := b.tiles, b.stride
	at, cells, steps := int(v.Tile()), v.Cells, uint64(0)
run:
	for steps < 1<<16 { // The caller has a context to look at.
		east, west := tiles[at+1].Left&firstColumn<<7, tiles[at-1].Left&lastColumn>>7
		south, north := tiles[at+stride].Left<<56, tiles[at-stride].Left>>56
		free, exit := tiles[at].Left, exits[tiles[at].Corner]
		stops := east | west | south | north | exit
		for ; cells&stops == 0 && cells != 0; steps++ {
			cells = within(cells) & free
			free ^= cells
		}
		tiles[at].Left = free
		if cells == 0 || cells&exit != 0 || within(cells)&free != 0 {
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
			break run
		}
		tiles[at].Left ^= cells
		steps++
	}
	v.Cells, v.Key = cells, (v.Key>>32+steps)<<32|uint64(at)
}

// within returns the neighbours of cells that lie in the same tile.
func within(cells uint64) uint64 {
	return cells&^lastColumn<<1 | cells&^firstColumn>>1 | cells<<8 | cells>>8
}
