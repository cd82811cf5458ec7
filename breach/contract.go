package breach

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/region"
)

// mapGraph is a map in which each open area is contracted to one node. Its nodes
// are the doors, then the target, then the open areas. An area that holds a target
// is merged into the target's node, and its own is left without neighbours.
type mapGraph struct {
	graph
	groups int

	*doorMap
	target   int32
	areaNode []int32 // by region number

	// A cell's node is found by counting bits, which saves a label for each cell.
	tiles    doorTiles
	firstRun []int32 // for each word of open, the runs before it; a run ends with its word
	runArea  []int32 // each run's region number
}

const none = -1

// contract takes time linear in the doors, and in the runs of open cells.
func contract(ctx context.Context, m *workMeter, s *doorMap, from []image.Point, o Options) (*mapGraph, error) {
	areas, err := new(region.Finder).Find(ctx, s.open, region.Options{Conn: o.Conn, Workers: o.Workers, MaxMemory: s.memory.Left()})
	if err != nil {
		return nil, err
	}
	l := &mapGraph{doorMap: s}
	if err := l.number(areas, len(from), o.Conn); err != nil {
		return nil, err
	}
	targetDoors := l.mergeTargets(o)
	m.stage(0.1, 4*int64(l.target))
	if err := l.link(m, targetDoors, o.Conn); err != nil {
		return nil, err
	}

	l.isTerminal = make([]bool, len(l.weight))
	if !o.Together {
		l.addTerminal(l.target)
	}
	before := len(l.terminals)
	for _, p := range from {
		l.addTerminal(l.nodeAt(p.X, p.Y))
	}
	l.groups = len(l.terminals) - before
	if o.Together && !o.Heuristic && l.groups > 3 && l.groups <= maxExactGroups+1 && len(l.weight) > 1<<16 {
		middle := middlemost(from)
		i := slices.Index(l.terminals, l.nodeAt(middle.X, middle.Y))
		l.terminals[0], l.terminals[i] = l.terminals[i], l.terminals[0]
	}
	return l, nil
}

// middlemost returns the place nearest the centre of their box. As the root of a
// large exact search it gives a higher bound, and cuts short more searches.
func middlemost(places []image.Point) image.Point {
	var box image.Rectangle
	for _, p := range places {
		box = box.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
	}
	centre := box.Min.Add(box.Size().Div(2))
	away := func(p image.Point) float64 { return math.Hypot(float64(p.X-centre.X), float64(p.Y-centre.Y)) }
	return slices.MinFunc(places, func(a, b image.Point) int { return cmp.Compare(away(a), away(b)) })
}

func (l *mapGraph) number(areas *region.Set, places int, conn grid.Conn) error {
	l.firstRun = make([]int32, 0, l.open.Height()*((l.open.Width()+63)/64))
	doors, runs := l.doors.Count(), int64(0)
	for y := range l.open.Height() {
		for _, word := range l.open.Row(y) {
			l.firstRun, runs = append(l.firstRun, int32(runs)), runs+int64(countRuns(word))
		}
	}
	// A door adds at most 9 links, each stored at both ends.
	if 18*doors+runs >= math.MaxInt32-2 {
		return fmt.Errorf("%w: %d doors and %d open areas are too many", grid.ErrTooLarge, doors, areas.Len())
	}
	size := graphBytes(doors+int64(areas.Len()+places), doors*int64(len(stepsOf(conn)))) + 4*runs
	if err := l.memory.Take(fmt.Sprintf("a search of %d doors", doors), size); err != nil {
		return err
	}
	l.tiles, l.target, l.runArea = newDoorTiles(l.doors), int32(doors), make([]int32, 0, runs)
	for run := range areas.Runs() {
		for range (run.X1-1)/64 - run.X0/64 + 1 {
			l.runArea = append(l.runArea, int32(run.Region))
		}
	}
	l.areaNode = make([]int32, areas.Len()+1)
	for id := range l.areaNode {
		l.areaNode[id] = l.target + int32(id)
	}
	return nil
}

func countRuns(word uint64) int { return bits.OnesCount64(word &^ (word << 1)) }

// nodeAt returns none for a wall, and off the map.
func (l *mapGraph) nodeAt(x, y int) int32 {
	if uint(x) >= uint(l.doors.Width()) || uint(y) >= uint(l.doors.Height()) {
		return none
	}
	if door := l.tiles.at(x, y); door != none {
		return door
	}
	row := l.open.Row(y)
	if upToCell := row[x>>6] << (63 - x&63); upToCell>>63 != 0 {
		return l.areaNode[l.runArea[int(l.firstRun[y*len(row)+x>>6])+countRuns(upToCell)-1]]
	}
	return none
}

// mergeTargets returns, for each door, whether it is a target.
func (l *mapGraph) mergeTargets(o Options) []bool {
	targetDoors := make([]bool, l.target)
	merge := func(x, y int) {
		if v := l.nodeAt(x, y); v >= l.target {
			l.areaNode[v-l.target] = l.target
		} else if v != none {
			targetDoors[v] = true
		}
	}
	for _, p := range o.To {
		merge(p.X, p.Y)
	}
	if len(o.To) == 0 && !o.Together {
		for x := range l.doors.Width() {
			merge(x, 0)
			merge(x, l.doors.Height()-1)
		}
		for y := range l.doors.Height() {
			merge(0, y)
			merge(l.doors.Width()-1, y)
		}
	}
	return targetDoors
}

func stepsOf(conn grid.Conn) []image.Point {
	steps := []image.Point{{0, -1}, {-1, 0}, {1, 0}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}
	if conn == grid.Four {
		return steps[:4]
	}
	return steps
}

// link weighs the doors and finds their neighbours. Areas touch only doors, so
// that finds every link without a look at the areas' cells.
func (l *mapGraph) link(m *workMeter, targetDoors []bool, conn grid.Conn) error {
	steps := stepsOf(conn)
	nodes := int(l.target) + len(l.areaNode)
	l.weight, l.first = mem.Make[float64](nodes), mem.Make[int32](nodes+1)
	links := mem.Make[int32](int(l.target)*len(steps) + min(int(l.target), 4*(l.doors.Width()+l.doors.Height())))[:0]
	door, total := 0, 0.0
	l.whole = true
	for i, tile := range l.tiles.bits {
		if tile == 0 {
			continue
		}
		if !m.spend(len(steps) * bits.OnesCount64(tile)) {
			return m.Err()
		}
		for corner, full := l.tiles.corner(i), tile == math.MaxUint64; tile != 0; tile &= tile - 1 {
			p, start := corner.Add(firstCell(tile)), len(links)
			if targetDoors[door] {
				links = append(links, l.target)
			}
			if full && innerCells&tile&-tile != 0 {
				for _, step := range steps {
					links = append(links, int32(door+8*step.Y+step.X))
				}
			} else {
				for _, step := range steps {
					v := l.nodeAt(p.X+step.X, p.Y+step.Y)
					if v != none && (v < l.target || !slices.Contains(links[start:], v)) {
						links = append(links, v)
					}
				}
			}
			cost := l.cost(p.X, p.Y)
			total, l.whole = total+cost, l.whole && cost == math.Trunc(cost)
			l.weight[door], l.first[door+1] = cost, int32(len(links))
			door++
		}
	}
	if total > math.MaxFloat64/4 {
		return errCostsTooLarge
	}
	l.whole = l.whole && total < 1<<48 // The exact search adds up several trees.
	l.links = links
	l.linkBack(l.target)
	return nil
}

// doorCells returns the cells of those nodes that are doors.
func (l *mapGraph) doorCells(nodes []int32) []image.Point {
	cells := make([]image.Point, 0, len(nodes))
	for _, v := range nodes {
		if v < l.target {
			cells = append(cells, l.tiles.cell(v))
		}
	}
	return cells
}
