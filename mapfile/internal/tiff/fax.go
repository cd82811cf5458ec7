package tiff

import (
	"bufio"
	"math/bits"

	"github.com/gridflood/gridflood/internal/mem"
)

// faxReader decodes the three CCITT compressions to rows of bits, with 1 for the
// runs called black. x/image/ccitt reads neither two-dimensional Group 3, nor fill
// bits, nor compression 2, and takes its input a bit at a time.
//
// A row is held as the rising list of the places where its colour changes.
type faxReader struct {
	*page
	bitReader
	tables *[2][1 << longestCode]uint16

	changes, above []int32
	row, unread    []byte
}

const errFaxCode = corrupt("the CCITT data has an invalid code, or a row of the wrong length")

func (r *faxReader) reset(src *bufio.Reader, p *page) {
	*r = faxReader{page: p, bitReader: bitReader{src: src}, tables: runTables(), changes: r.changes[:0], above: r.above, row: mem.Resize(r.row, p.rowBytes)}
}

func (r *faxReader) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if len(r.unread) == 0 {
			if err := r.nextRow(); err != nil {
				return n, err
			}
		}
		copied := copy(p[n:], r.unread)
		n, r.unread = n+copied, r.unread[copied:]
	}
	return n, nil
}

func (r *faxReader) nextRow() error {
	// The extra changes at the row's end stop every search.
	end := int32(r.blockWidth)
	r.above, r.changes = append(r.changes, end, end, end), r.above[:0]
	relative := r.compression == faxGroup4
	if r.compression == faxGroup3 {
		r.skipEndOfLine()
		if r.twoD {
			relative = r.peek()>>63 == 0
			r.skip(1)
		}
	}
	var sound bool
	if relative {
		sound = r.relativeRow()
	} else {
		sound = r.plainRow()
	}
	if r.count < 0 || !sound && r.count < longestCode && r.err != nil {
		return r.err
	}
	if !sound {
		return errFaxCode
	}
	if r.compression == faxRuns {
		r.skip(r.count % 8)
	}
	r.paint()
	return nil
}

// skipEndOfLine passes eleven or more zeros and a one, if they come next.
func (r *faxReader) skipEndOfLine() {
	if bits.LeadingZeros64(r.peek()) < 11 {
		return
	}
	for r.peek()>>63 == 0 && r.count > 0 {
		r.skip(1)
	}
	r.skip(1)
}

// change notes a change of colour. Two in one place cancel.
func (r *faxReader) change(at int) {
	if last := len(r.changes) - 1; last >= 0 && int(r.changes[last]) == at {
		r.changes = r.changes[:last]
	} else {
		r.changes = append(r.changes, int32(at))
	}
}

// run reads a run of the present colour from a place, and returns its end, or -1.
func (r *faxReader) run(from int) int {
	table := &r.tables[len(r.changes)&1]
	for {
		code := int(table[r.peek()>>(64-longestCode)])
		if code == 0 || code>>4 > r.blockWidth-from {
			return -1
		}
		r.skip(code & 15)
		if from += code >> 4; code>>4 < 64 {
			r.change(from)
			return from
		}
	}
}

func (r *faxReader) plainRow() bool {
	for at := 0; at < r.blockWidth; {
		if at = r.run(at); at < 0 {
			return false
		}
	}
	return true
}

// relativeRow reads changes that are given by their distance from a change in
// the row above: above[ref], the first one beyond at that has the right colour.
func (r *faxReader) relativeRow() bool {
	above, width := r.above, r.blockWidth
	for at, ref := -1, 0; at < width; {
		for int(above[ref]) <= at {
			ref += 2
		}
		next, shift := r.peek(), 0
		switch zeros := bits.LeadingZeros64(next); zeros {
		case 0:
			r.skip(1)
		case 1, 4, 5: // 1, 2 or 3 cells away; the last bit gives the side
			shift = max(zeros-2, 1) * (int(next>>(62-zeros)&1)*2 - 1)
			r.skip(zeros + 2)
		case 2: // two runs
			r.skip(3)
			if at = r.run(max(at, 0)); at >= 0 {
				at = r.run(at)
			}
			if at < 0 {
				return false
			}
			continue
		case 3: // the run above has nothing below it
			r.skip(4)
			at = int(above[ref+1])
			continue
		default:
			return false
		}
		place := int(above[ref]) + shift
		if place < max(at, 0) || place > width {
			return false
		}
		r.change(place)
		if at, ref = place, ref-1; ref < 0 {
			ref = 1
		}
	}
	return true
}

func (r *faxReader) paint() {
	row := r.row
	clear(row)
	for i := 0; i < len(r.changes); i += 2 {
		from, to := uint(r.changes[i]), uint(r.blockWidth)
		if i+1 < len(r.changes) {
			to = uint(r.changes[i+1])
		}
		if from == to {
			continue
		}
		first, last := from/8, (to-1)/8
		head, tail := uint8(0xff)>>(from%8), uint8(0xff)<<(7-(to-1)%8)
		if first == last {
			row[first] |= head & tail
			continue
		}
		row[first], row[last] = row[first]|head, tail
		for at := first + 1; at < last; at++ {
			row[at] = 0xff
		}
	}
	r.unread = row
}
