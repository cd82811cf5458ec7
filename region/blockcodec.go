package region

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
)

// BlockSummary is all that the rest of a map needs to know of a [Block]. It takes a few
// bytes for each run on a face, and for each row. The bytes are for the same release
// of this package to read, and not for keeping.
type BlockSummary []byte

// BlockOutcome is all that a [Block] needs to know of the rest of the map. It names the
// summary that it answers, and is refused with any other.
type BlockOutcome []byte

var (
	errDamaged = errors.New("the summary or outcome of a block is damaged")
	errChanged = errors.New("the cells of a block are not those that were summarized: they must be the same each time that they are read")
)

// varints is whole numbers, each in as few bytes as it needs. Most are differences
// from the one before, and so take one.
type varints struct {
	bytes   []byte
	damaged bool
}

func (v *varints) put(numbers ...int64) {
	for _, n := range numbers {
		v.bytes = binary.AppendVarint(v.bytes, n)
	}
}

// within reads a number. One that is missing or out of range is damage, and reads as least.
func (v *varints) within(least, most int64) int64 {
	n, size := binary.Varint(v.bytes)
	if size <= 0 || n < least || n > most {
		v.bytes, v.damaged = nil, true
		return least
	}
	v.bytes = v.bytes[size:]
	return n
}

func (v *varints) next() int64 { return v.within(math.MinInt64, math.MaxInt64) }

// length reads that of a list, each element of which takes a byte or more.
func (v *varints) length() int { return int(v.within(0, int64(len(v.bytes)))) }

// after reads a number that is stored as its difference from another.
func (v *varints) after(other, least, most int64) int64 {
	return other + v.within(least-other, most-other)
}

func (v *varints) end() error {
	if v.damaged || len(v.bytes) > 0 {
		return errDamaged
	}
	return nil
}

// negatedIf stores a flag in the sign of an area.
func negatedIf(flag bool, area int64) int64 {
	if flag {
		return -area
	}
	return area
}

func (s *decodedSummary) encode() BlockSummary {
	var v varints
	v.put(int64(s.Axes), int64(s.Reach), int64(s.Wrap))
	for axis, size := range s.Size {
		v.put(int64(size), int64(s.Min[axis]), int64(s.Max[axis]))
	}
	v.put(s.starts...)
	v.put(int64(len(s.open)))
	var id int64
	for i := range s.open {
		p := &s.open[i]
		v.put(p.id-id, negatedIf(p.onBorder, p.area), int64(p.rank))
		id = p.id
	}
	for _, face := range s.faces() {
		v.put(int64(len(*face)))
		var last edgeRun
		for _, run := range *face {
			v.put(int64(run.line-last.line), int64(run.x0-last.x1), int64(run.x1-run.x0), int64(run.piece)-int64(last.piece), int64(run.key-last.key))
			last = run
		}
	}
	return v.bytes
}

func (encoded BlockSummary) decode() (*decodedSummary, error) {
	v, s := varints{bytes: encoded}, new(decodedSummary)
	small := func() int { return int(v.within(0, math.MaxInt32)) }
	s.Axes, s.Reach, s.Wrap = small(), small(), Wrap(small())
	for axis := range s.Size {
		s.Size[axis], s.Min[axis], s.Max[axis] = small(), small(), small()
	}
	if s.validate() != nil || s.rows() > len(v.bytes) {
		return nil, errDamaged
	}
	s.starts = make([]int64, s.rows())
	for row := range s.starts {
		s.starts[row] = v.within(0, int64(s.extent(0)))
	}
	s.open = make([]piece, v.length())
	id, least, most := int64(0), s.cell(0, 0, 0), s.cell(s.extent(0)-1, s.extent(1)-1, s.extent(2)-1)
	for i := range s.open {
		id = v.after(id, least, most)
		if y := int(id / int64(s.Size[0]) % int64(s.Size[1])); y < s.Min[1] || y >= s.Max[1] || v.damaged {
			return nil, errDamaged
		}
		area := v.next()
		s.open[i], least = piece{id: id, tally: tally{area: max(area, -area)}, rank: int32(small()), onBorder: area < 0}, id+1
	}
	for i, face := range s.faces() {
		along, lines := faceAxes[i/2].along, faceAxes[i/2].lines
		*face = make([]edgeRun, v.length())
		var run edgeRun
		for j := range *face {
			run.line = int32(v.after(int64(run.line), max(int64(run.line), int64(s.Min[lines])), int64(s.Max[lines]-1)))
			run.x0 = int32(v.after(int64(run.x1), int64(s.Min[along]), int64(s.Max[along]-1)))
			run.x1 = int32(v.after(int64(run.x0), int64(run.x0)+1, int64(s.Max[along])))
			run.piece = uint32(v.after(int64(run.piece), 0, int64(len(s.open)-1)))
			run.key += uint64(v.next())
			(*face)[j] = run
		}
	}
	return s, v.end()
}

func (o *outcome) encode(answered BlockSummary) BlockOutcome {
	var v varints
	v.put(int64(crc32.ChecksumIEEE(answered)))
	var before int64
	for _, n := range o.before {
		v.put(n - before)
		before = n
	}
	var last Whole
	for _, w := range o.open {
		v.put(w.Number-last.Number, w.First-last.First, negatedIf(w.Enclosed, w.Area))
		last = w
	}
	return v.bytes
}

// decode returns the outcome, if it is the answer to s.
func (encoded BlockOutcome) decode(s *decodedSummary) (*outcome, error) {
	v := varints{bytes: encoded}
	if sum := v.next(); !v.damaged && sum != int64(crc32.ChecksumIEEE(s.encode())) {
		return nil, errChanged
	}
	o := &outcome{before: make([]int64, len(s.starts)), open: make([]Whole, len(s.open))}
	var before int64
	for row := range o.before {
		before += v.next()
		o.before[row] = before
	}
	var w Whole
	for i := range o.open {
		w.Number += v.next()
		w.First += v.next()
		area := v.next()
		w.Area, w.Enclosed = max(area, -area), area < 0
		o.open[i] = w
	}
	return o, v.end()
}
