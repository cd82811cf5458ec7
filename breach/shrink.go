package breach

import (
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/region"
)

// layout is a map shrunk to a graph. Its nodes are the doors in row order, then
// the target, then the open areas. An area that holds a target is merged into
// the target's node, and its own is left without neighbours.
type layout struct {
	graph
	groups int

	*site
	target   int32
	areaNode []int32 // by region number

	// A cell's node is found by counting bits, which saves a label for each cell.
	// These hold, for each word of the masks, the number of doors before it, and of
	// runs of open cells. Here a run ends with its word.
	firstDoor, firstRun []int32
	runArea             []int32
}

const none = -1

func shrink(m *meter, s *site, from []image.Point, o Options) (*layout, error) {
	areas, err := new(region.Finder).Find(m.ctx, s.open, region.Options{Conn: o.Conn, Workers: o.Workers})
	if err != nil {
		return nil, err
	}
	l := &layout{site: s}
	if err := l.number(areas); err != nil {
		return nil, err
	}
	targetDoors := l.mergeTargets(o)
	m.stage(0.1, 8*int(l.target))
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
	return l, nil
}

func (l *layout) number(areas *region.Set) error {
	words := l.doors.Height() * ((l.doors.Width() + 63) / 64)
	l.firstDoor, l.firstRun = make([]int32, 0, words), make([]int32, 0, words)
	var doors, runs int64
	for y := range l.doors.Height() {
		open := l.open.Row(y)
		for i, word := range l.doors.Row(y) {
			l.firstDoor, l.firstRun = append(l.firstDoor, int32(doors)), append(l.firstRun, int32(runs))
			doors, runs = doors+int64(bits.OnesCount64(word)), runs+int64(countRuns(open[i]))
		}
	}
	// A door adds at most 9 links, each stored at both ends.
	if 18*doors+runs >= math.MaxInt32-2 {
		return fmt.Errorf("%d doors and %d open areas are too many", doors, areas.Len())
	}
	l.target, l.runArea = int32(doors), make([]int32, 0, runs)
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
func (l *layout) nodeAt(x, y int) int32 {
	if uint(x) >= uint(l.doors.Width()) || uint(y) >= uint(l.doors.Height()) {
		return none
	}
	row := l.doors.Row(y)
	word := y*len(row) + x>>6
	if upToCell := row[x>>6] << (63 - x&63); upToCell>>63 != 0 {
		return l.firstDoor[word] + int32(bits.OnesCount64(upToCell)) - 1
	}
	if upToCell := l.open.Row(y)[x>>6] << (63 - x&63); upToCell>>63 != 0 {
		return l.areaNode[l.runArea[int(l.firstRun[word])+countRuns(upToCell)-1]]
	}
	return none
}

// mergeTargets returns, for each door, whether it is a target.
func (l *layout) mergeTargets(o Options) []bool {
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

// link weighs the doors and finds their neighbours. Areas touch only doors, so
// that finds every link without a look at the areas' cells.
func (l *layout) link(m *meter, targetDoors []bool, conn grid.Conn) error {
	steps := []image.Point{{0, -1}, {-1, 0}, {1, 0}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}
	if conn == grid.Four {
		steps = steps[:4]
	}
	nodes := int(l.target) + len(l.areaNode)
	l.weight, l.first = mem.Make[float64](nodes), mem.Make[int32](nodes+1)
	links := mem.Make[int32](int(l.target)*len(steps) + 4*(l.doors.Width()+l.doors.Height()))[:0]
	door, total := 0, 0.0
	l.whole = true
	for y := range l.doors.Height() {
		before := len(links)
		for i, word := range l.doors.Row(y) {
			for ; word != 0; word &= word - 1 {
				x, start := 64*i+bits.TrailingZeros64(word), len(links)
				if targetDoors[door] {
					links = append(links, l.target)
				}
				for _, step := range steps {
					v := l.nodeAt(x+step.X, y+step.Y)
					if v != none && (v < l.target || !slices.Contains(links[start:], v)) {
						links = append(links, v)
					}
				}
				cost := l.cost(x, y)
				total, l.whole = total+cost, l.whole && cost == math.Trunc(cost)
				l.weight[door], l.first[door+1] = cost, int32(len(links))
				door++
			}
		}
		if !m.spend(len(links) - before) {
			return m.ctx.Err()
		}
	}
	if total > math.MaxFloat64/4 {
		return errCostsTooLarge
	}
	l.whole = l.whole && total < 1<<52
	l.links = links
	l.linkBack(l.target)
	return nil
}

// doorCells returns the cells of those nodes that are doors.
func (l *layout) doorCells(nodes []int32) []image.Point {
	cells := []image.Point{}
	for _, v := range nodes {
		if v >= l.target {
			continue
		}
		after, _ := slices.BinarySearch(l.firstDoor, v+1)
		stride := len(l.doors.Row(0))
		y, i := (after-1)/stride, (after-1)%stride
		word := l.doors.Row(y)[i]
		for range v - l.firstDoor[after-1] {
			word &= word - 1
		}
		cells = append(cells, image.Pt(64*i+bits.TrailingZeros64(word), y))
	}
	return cells
}

// cutOff returns the places that no doors can join to the target or, if they
// are to be joined together, to the most groups.
func (l *layout) cutOff(m *meter, from []image.Point, together bool) (places []image.Point) {
	part := make([]int32, len(l.weight))
	var queue []int32
	var mainPart, most int32
	for i, t := range l.terminals {
		if part[t] != 0 || i > 0 && !together {
			continue
		}
		var groups int32
		part[t], queue = int32(i+1), append(queue[:0], t)
		for head := 0; head < len(queue) && int(groups) < len(l.terminals) && m.spend(1); head++ {
			if l.isTerminal[queue[head]] {
				groups++
			}
			for _, v := range l.neighbours(queue[head]) {
				if part[v] == 0 {
					part[v], queue = part[t], append(queue, v)
				}
			}
		}
		if groups > most {
			mainPart, most = part[t], groups
		}
	}
	for _, p := range from {
		if part[l.nodeAt(p.X, p.Y)] != mainPart {
			places = append(places, p)
		}
	}
	return places
}
