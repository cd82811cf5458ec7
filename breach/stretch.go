package breach

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"sort"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/region"
)

// Stretch is some of a plan's doors that are connected.
type Stretch struct {
	// Doors are row by row.
	Doors []image.Point
	// Joins lists, rising, the groups of places that it joins, directly or by way of
	// ground and stretches that hold no place. A group has the least number of its
	// places, and the target has 0.
	Joins []int32
}

// Stretches splits the plan's doors, in the order of their first cells. open is
// the ground that was free, and from and o are as the plan was asked for. numbers
// has one above 0 for each of from; with nil they count from 1.
//
// It labels the map three times: for the groups, for what lies between them, and
// for the stretches.
func (p *Plan) Stretches(open *grid.Mask, from []image.Point, numbers []int32, o Options) ([]Stretch, error) {
	if err := open.Validate(); err != nil {
		return nil, err
	}
	if numbers != nil && len(numbers) != len(from) {
		return nil, fmt.Errorf("there are %d numbers for %d places", len(numbers), len(from))
	}
	for what, cells := range map[string][]image.Point{"door": p.Doors, "place": from, "target": o.To} {
		if err := moves.CheckOnMap(what, cells, open.Width(), open.Height()); err != nil {
			return nil, err
		}
	}
	if len(p.Doors) == 0 {
		return nil, nil
	}
	opened := grid.NewMask(open.Width(), open.Height())
	for _, door := range p.Doors {
		opened.Set(door.X, door.Y, true)
	}
	groups, groupOf, err := findGroups(open, opened, from, numbers, o)
	if err != nil {
		return nil, err
	}
	groups.set.Keep(func(piece int) bool { return groupOf[piece] >= 0 })
	between := open.Clone()
	if err := cmp.Or(between.Or(opened), between.AndNot(groups.set.Mask())); err != nil {
		return nil, err
	}
	links, err := indexRuns(between, o)
	if err != nil {
		return nil, err
	}
	pieces, err := indexRuns(opened, o)
	if err != nil {
		return nil, err
	}

	touched := func(dst []int32, door image.Point) []int32 {
		if len(o.To) == 0 && !o.Together && !door.In(open.Bounds().Inset(1)) {
			dst = append(dst, 0)
		}
		for i := range 9 {
			step := image.Pt(i%3-1, i/3-1)
			if group := groupOf[groups.at(door.Add(step))]; group >= 0 && (o.Conn == grid.Eight || step.X*step.Y == 0) {
				dst = append(dst, group)
			}
		}
		return dst
	}
	// A stretch and a link that share a door are joined, and so is all that either touches.
	stretches, joinedBy := make([]Stretch, pieces.set.Len()), map[int][]int32{}
	for _, door := range p.Doors {
		s := &stretches[pieces.at(door)-1]
		s.Doors, s.Joins = append(s.Doors, door), touched(s.Joins, door)
		if link := links.at(door); link != 0 {
			joinedBy[link] = touched(joinedBy[link], door)
		}
	}
	for link, joins := range joinedBy {
		joinedBy[link] = slices.Compact(slices.Sorted(slices.Values(joins)))
	}
	for i := range stretches {
		s, seen := &stretches[i], map[int]bool{}
		for _, door := range s.Doors {
			if link := links.at(door); !seen[link] {
				s.Joins, seen[link] = append(s.Joins, joinedBy[link]...), true
			}
		}
		s.Joins = slices.Compact(slices.Sorted(slices.Values(s.Joins)))
	}
	return stretches, nil
}

// findGroups labels the free ground with the places and targets that are doors.
// groupOf has the number of each piece, or -1 if it holds neither.
func findGroups(open, opened *grid.Mask, from []image.Point, numbers []int32, o Options) (groups *runIndex, groupOf []int32, err error) {
	ground := open.Clone()
	for _, cell := range slices.Concat(from, o.To) {
		if opened.At(cell.X, cell.Y) {
			ground.Set(cell.X, cell.Y, true)
		}
	}
	if groups, err = indexRuns(ground, o); err != nil {
		return nil, nil, err
	}
	groupOf = slices.Repeat([]int32{-1}, groups.set.Len()+1)
	for i, cell := range from {
		number := int32(i + 1)
		if numbers != nil {
			number = numbers[i]
		}
		if group := &groupOf[groups.at(cell)]; *group < 0 || number < *group {
			*group = number
		}
	}
	for _, cell := range o.To {
		groupOf[groups.at(cell)] = 0
	}
	for run := range groups.set.Runs() {
		if len(o.To) == 0 && !o.Together && !image.Rect(run.X0, run.Y, run.X1, run.Y+1).In(open.Bounds().Inset(1)) {
			groupOf[run.Region] = 0
		}
	}
	groupOf[0] = -1
	return groups, groupOf, nil
}

// A runIndex tells the region of a cell by a binary search, with no grid of labels.
type runIndex struct {
	set  *region.Set
	runs []struct{ y, from, to, region int32 }
}

func indexRuns(m *grid.Mask, o Options) (*runIndex, error) {
	set, err := region.Find(m, region.Options{Conn: o.Conn, Workers: o.Workers, MaxMemory: o.MaxTotalMemory})
	if err != nil {
		return nil, err
	}
	index, count := &runIndex{set: set}, 0
	for range set.Runs() {
		count++
	}
	index.runs = slices.Grow(index.runs, count)
	for r := range set.Runs() {
		index.runs = append(index.runs, struct{ y, from, to, region int32 }{int32(r.Y), int32(r.X0), int32(r.X1), int32(r.Region)})
	}
	return index, nil
}

// at returns 0 for a cell of no region, or off the map.
func (index *runIndex) at(p image.Point) int {
	x, y, runs := int32(p.X), int32(p.Y), index.runs
	i := sort.Search(len(runs), func(i int) bool { return runs[i].y > y || runs[i].y == y && runs[i].to > x })
	if i < len(runs) && runs[i].y == y && runs[i].from <= x {
		return int(runs[i].region)
	}
	return 0
}
