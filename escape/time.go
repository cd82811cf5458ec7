package escape

import (
	"cmp"
	"context"
	"image"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/progress"
	"github.com/gridflood/gridflood/internal/tiles"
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
	r.begin()
	memory := r.scratch("the race")
	f, err := r.hazardFront(memory)
	if err != nil {
		return 0, err
	}
	const isPerson = 1 << 63 // in a visit's key, above its time
	tile, cell := f.Locate(from.X, from.Y)
	f.Reach(tile, cell, isPerson)
	exits, stepOut := r.exitTiles(f, memory)

	var latest uint64 // the time of the person's latest visit
	for work := progress.New(ctx, nil); len(f.Waiting()) > 0 && memory.Err() == nil && work.Add(4*visitsPerBatch) == nil; {
		if waiting := f.Waiting(); len(waiting) == 1 && waiting[0].Key&isPerson != 0 {
			followCorridor(f, &waiting[0], exits)
		}
		for _, v := range f.Spread(visitsPerBatch) {
			time := v.Key &^ isPerson >> 32
			if v.Key&isPerson != 0 {
				if latest = time; v.Cells&exits[f.Tiles[v.Tile()].Tag] != 0 {
					return float64(time) + float64(stepOut), memory.Err()
				}
			} else if time > latest+1 {
				return never, memory.Err()
			}
		}
	}
	return never, cmp.Or(ctx.Err(), memory.Err())
}

// exitTiles returns the ways out of each tile, and the time of stepping out.
func (r *Race) exitTiles(f *tiles.Front, memory *budget.Account) (exits exitTable, stepOut int) {
	exits = newExitTable()
	if !r.border {
		tiles.Each(r.exits, nil, func(column, row int, cells uint64) { exits.add(f, f.Index(column, row), cells, memory) })
		return exits, 0
	}
	mark := func(x, y int, line uint64) {
		tile, cell := f.Locate(x, y)
		exits.add(f, tile, cell*line, memory)
	}
	for x := 0; x < r.width; x += 8 {
		mark(x, 0, 0xff)
		mark(x, r.height-1, 0xff)
	}
	for y := 0; y < r.height; y += 8 {
		mark(0, y, tiles.FirstColumn)
		mark(r.width-1, y, tiles.FirstColumn)
	}
	return exits, 1
}

// followCorridor moves the only visit of a search for as long as it stays in one tile
// at a time, as in a corridor. It needs no queue, and stops on an exit.
func followCorridor(f *tiles.Front, v *tiles.Visit, exits exitTable) {
	all, stride := f.Tiles, f.Stride
	at, cells, steps := int(v.Tile()), v.Cells, uint64(0)
run:
	for steps < 1<<16 { // The caller has a context to look at.
		east, west := all[at+1].Left&tiles.FirstColumn<<7, all[at-1].Left&tiles.LastColumn>>7
		south, north := all[at+stride].Left<<56, all[at-stride].Left>>56
		free, exit := all[at].Left, exits[all[at].Tag]
		stops := east | west | south | north | exit
		for ; cells&stops == 0 && cells != 0; steps++ {
			cells = tiles.Neighbours(cells) & free
			free ^= cells
		}
		all[at].Left = free
		if cells == 0 || cells&exit != 0 || tiles.Neighbours(cells)&free != 0 {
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
		all[at].Left ^= cells
		steps++
	}
	v.Cells, v.Key = cells, (v.Key>>32+steps)<<32|uint64(at)
}
