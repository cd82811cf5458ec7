package input

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gridflood/gridflood/internal/spill"
)

const blockSize = 256 << 10

// spool keeps what has been read of a pipe: in memory up to a budget, and the
// rest in a temporary file.
type spool struct {
	pipe     io.Reader
	pipeErr  error
	budget   int64
	blocks   [][]byte
	inMemory int64
	file     *os.File
	size     int64
	// released is set once nothing more is to be kept.
	released bool
}

// take reads from the pipe, and keeps what it read.
func (s *spool) take(p []byte) (int, error) {
	if s.pipeErr != nil {
		return 0, s.pipeErr
	}
	n, err := s.pipe.Read(p)
	s.pipeErr = err
	if !s.released {
		if err := s.keep(p[:n]); err != nil {
			s.pipeErr = fmt.Errorf("cannot keep the input in a temporary file: %w", err)
			return 0, s.pipeErr
		}
	}
	return n, err
}

func (s *spool) keep(p []byte) (err error) {
	for len(p) > 0 && s.inMemory < s.budget {
		if s.inMemory%blockSize == 0 {
			s.blocks = append(s.blocks, nil)
		}
		last := &s.blocks[len(s.blocks)-1]
		n := min(len(p), blockSize-len(*last))
		*last, p = append(*last, p[:n]...), p[n:]
		s.inMemory += int64(n)
		s.size += int64(n)
	}
	if len(p) == 0 {
		return nil
	}
	if s.file == nil {
		if s.file, err = spill.Create(); err != nil {
			return err
		}
	}
	n, err := s.file.Write(p)
	s.size += int64(n)
	return err
}

// ReadAt reads what has been kept.
func (s *spool) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && offset < s.inMemory {
		copied := copy(p[n:], s.blocks[offset/blockSize][offset%blockSize:])
		n, offset = n+copied, offset+int64(copied)
	}
	if n == len(p) {
		return n, nil
	}
	if s.file == nil {
		return n, io.EOF
	}
	more, err := s.file.ReadAt(p[n:], offset-s.inMemory)
	return n + more, err
}

// all reads the pipe to its end.
func (s *spool) all() (*io.SectionReader, error) {
	buffer := make([]byte, blockSize)
	for s.pipeErr == nil {
		s.take(buffer)
	}
	if !errors.Is(s.pipeErr, io.EOF) {
		return nil, s.pipeErr
	}
	return io.NewSectionReader(s, 0, s.size), nil
}

func (s *spool) close() {
	if s != nil && s.file != nil {
		s.file.Close()
	}
}

// replay reads what a spool has kept, and then goes on with its pipe.
type replay struct {
	spool  *spool
	offset int64
}

func (r *replay) Read(p []byte) (n int, err error) {
	if kept := r.spool.size - r.offset; kept > 0 {
		n, err = r.spool.ReadAt(p[:min(int64(len(p)), kept)], r.offset)
	} else {
		n, err = r.spool.take(p)
	}
	r.offset += int64(n)
	return n, err
}
