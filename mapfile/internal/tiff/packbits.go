package tiff

import (
	"bufio"
	"encoding/binary"
)

// packBitsReader decodes runs. Each starts with a signed byte n, and is n+1
// literal bytes, or one byte 1-n times.
type packBitsReader struct {
	src     *bufio.Reader
	left    int // of the run that has been started
	literal bool
	value   byte
}

func (r *packBitsReader) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		if r.left == 0 {
			n += r.wholeRuns(p[n:])
			err = r.startRun()
			continue
		}
		run := p[n:min(n+r.left, len(p))]
		if r.literal {
			var got int
			got, err = r.src.Read(run)
			run = run[:got]
		} else {
			for i := range run {
				run[i] = r.value
			}
		}
		n, r.left = n+len(run), r.left-len(run)
	}
	return n, err
}

// wholeRuns decodes what it can while there is room for the longest run on both
// sides, which lets it write 32 bytes at a time.
func (r *packBitsReader) wholeRuns(p []byte) (n int) {
	const room = 1 + 128
	in, _ := r.src.Peek(r.src.Buffered())
	taken := 0
	for taken+room <= len(in) && n+room <= len(p) {
		src, dst := (*[room]byte)(in[taken:]), (*[room]byte)(p[n:])
		switch head := int(src[0]); {
		case head < 128:
			for i := 0; i <= head; i += 32 {
				*(*[32]byte)(dst[i:]) = *(*[32]byte)(src[1+i:])
			}
			taken, n = taken+head+2, n+head+1
		case head > 128:
			eight := uint64(src[1]) * 0x0101010101010101
			for i := 0; i < 257-head; i += 32 {
				part := (*[32]byte)(dst[i:])
				binary.NativeEndian.PutUint64(part[:], eight)
				binary.NativeEndian.PutUint64(part[8:], eight)
				binary.NativeEndian.PutUint64(part[16:], eight)
				binary.NativeEndian.PutUint64(part[24:], eight)
			}
			taken, n = taken+2, n+257-head
		default:
			taken++
		}
	}
	r.src.Discard(taken)
	return n
}

func (r *packBitsReader) startRun() error {
	head, err := r.src.ReadByte()
	if err != nil || head == 128 {
		return err
	}
	if r.literal = head < 128; r.literal {
		r.left = int(head) + 1
	} else if r.value, err = r.src.ReadByte(); err == nil {
		r.left = 257 - int(head)
	}
	return err
}
