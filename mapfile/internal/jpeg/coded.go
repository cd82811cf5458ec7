package jpeg

import (
	"bufio"
	"bytes"
	"slices"
)

const inBytes = 8 << 10

// coded holds the data that lies before the next marker, without the zeros that
// follow each 0xff in the file. Decoding may run on into the stale bytes after
// it, and then finds that it has overrun.
type coded struct {
	stream *bufio.Reader
	in     [inBytes + blockBytes]byte
	taken  int // of in, in bits
	filled int // of in, in bytes
	// Once in has all the data, marker or err says what ended it.
	marker byte
	err    error
}

func (c *coded) ended() bool { return c.marker != 0 || c.err != nil }

func (c *coded) bitsLeft() int { return 8*c.filled - c.taken }

// refill does nothing once the data has ended.
func (c *coded) refill() {
	if c.ended() {
		return
	}
	c.filled, c.taken = copy(c.in[:], c.in[c.taken/8:c.filled]), c.taken%8
	for c.filled < inBytes && !c.ended() {
		var data []byte
		data, c.err = c.stream.Peek(max(1, min(c.stream.Buffered(), inBytes-c.filled)))
		plain, _, found := bytes.Cut(data, []byte{0xff})
		c.filled += copy(c.in[c.filled:], plain)
		if c.stream.Discard(len(plain)); found {
			if c.marker, c.err = readMarker(c.stream); !c.ended() {
				c.in[c.filled] = 0xff
				c.filled++
			}
		}
	}
}

// finish goes past the next marker, and returns it. surplus is set if whole bytes
// before it were not decoded, other than a padding of zeros.
func (c *coded) finish() (marker byte, surplus bool, err error) {
	for {
		surplus = surplus || slices.ContainsFunc(c.in[(c.taken+7)/8:c.filled], func(b byte) bool { return b != 0 })
		if c.taken, c.filled = 0, 0; c.ended() {
			marker, c.marker = c.marker, 0
			return marker, surplus, c.err
		}
		c.refill()
	}
}
