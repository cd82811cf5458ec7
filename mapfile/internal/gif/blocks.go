package gif

import (
	"bufio"
	"io"
)

// blocks joins a chain of blocks. Each starts with its length, and the last is empty.
type blocks struct {
	stream *bufio.Reader
	left   int   // in this block
	err    error // io.EOF at the chain's end, and never at the file's
}

// start begins the chain at which the stream stands.
func (b *blocks) start() { b.left, b.err = 0, nil }

func (b *blocks) Read(p []byte) (done int, _ error) {
	for done < len(p) && b.err == nil {
		if b.left > 0 {
			var n int
			n, b.err = b.stream.Read(p[done:min(len(p), done+b.left)])
			done, b.left = done+n, b.left-n
		} else {
			var length byte
			if length, b.err = b.stream.ReadByte(); length == 0 && b.err == nil {
				b.err = io.EOF
				break
			}
			b.left = int(length)
		}
		if b.err == io.EOF {
			b.err = io.ErrUnexpectedEOF
		}
	}
	if done > 0 {
		return done, nil
	}
	return 0, b.err
}

// skip reads the rest of the chain.
func (b *blocks) skip() error {
	_, err := io.Copy(io.Discard, b)
	return err
}
