package zlib

import (
	"bytes"
	stdzlib "compress/zlib"
	"hash/adler32"
	"io"
	"math/bits"
	"math/rand/v2"
	"testing"
	"testing/iotest"
)

// text has matches of every length and distance, and some bytes so rare that
// their codes are of the longest.
func text(rng *rand.Rand, n int) []byte {
	data, matches := make([]byte, 0, n), rng.IntN(50)
	for len(data) < n {
		distance := 1 + rng.IntN(1<<rng.IntN(16))
		if rng.IntN(100) >= matches || distance > len(data) {
			data = append(data, byte(bits.LeadingZeros32(rng.Uint32())*8+rng.IntN(8)))
			continue
		}
		for range rng.IntN(1 << rng.IntN(10)) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data
}

func compress(data []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := stdzlib.NewWriterLevel(&out, level)
	w.Write(data[:len(data)/3])
	w.Flush()
	w.Write(data[len(data)/3:])
	w.Close()
	return out.Bytes()
}

var levels = []int{stdzlib.NoCompression, stdzlib.HuffmanOnly, stdzlib.BestSpeed, stdzlib.DefaultCompression}

func TestReadsWhatTheLibraryWrites(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var r Reader
	for n := 0; n < 600_000; n += 1 + n/2 {
		want := text(rng, n)
		for _, level := range levels {
			stream := compress(want, level)
			for _, src := range []io.Reader{bytes.NewReader(stream), iotest.DataErrReader(iotest.OneByteReader(bytes.NewReader(stream)))} {
				r.Reset(src)
				if got, err := io.ReadAll(&r); err != nil || !bytes.Equal(got, want) {
					t.Fatalf("%d bytes at level %d: got %d (error: %v)", len(want), level, len(got), err)
				}
			}
		}
	}
}

func TestTheLibraryReadsWhatWeWrite(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var w Writer
	for n := 0; n < 1_500_000; n += 1 + n/2 {
		noise := make([]byte, n)
		rand.NewChaCha8([32]byte{}).Read(noise)
		for _, data := range [][]byte{text(rng, n), make([]byte, n), noise} {
			stream := w.AppendStream(nil, data)
			if !bytes.Equal(new(Writer).AppendStream(nil, data), stream) {
				t.Fatalf("%d bytes: the stream depends on the one before", len(data))
			}
			pieces := w.AppendPiece(w.AppendPiece([]byte(Header), data[:n/3]), data[n/3:])
			for _, stream := range [][]byte{stream, AppendEnd(pieces, adler32.Checksum(data))} {
				if got, err := library(stream); err != nil || !bytes.Equal(got, data) {
					t.Fatalf("%d bytes: got %d (error: %v)", len(data), len(got), err)
				}
			}
		}
	}
}

func library(stream []byte) ([]byte, error) {
	r, err := stdzlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func TestCuts(t *testing.T) {
	want := text(rand.New(rand.NewPCG(5, 6)), 3000)
	var r Reader
	for _, level := range levels {
		stream := compress(want, level)
		for n := range stream {
			r.Reset(bytes.NewReader(stream[:n]))
			if got, err := io.ReadAll(&r); err != io.ErrUnexpectedEOF || !bytes.HasPrefix(want, got) {
				t.Fatalf("level %d, %d of %d bytes: got %d bytes and the error %v", level, n, len(stream), len(got), err)
			}
		}
	}
}

// checkAgainstLibrary gives the stream the checksum that it needs, if any would do.
func checkAgainstLibrary(t *testing.T, r *Reader, blocks []byte) {
	src := bytes.NewReader(append(append([]byte(Header), blocks...), 0, 0, 0, 0))
	stream, _ := io.ReadAll(io.NewSectionReader(src, 0, src.Size()))
	oracle, _ := stdzlib.NewReader(src)
	want, wantErr := io.ReadAll(oracle)
	if wantErr == stdzlib.ErrChecksum {
		stream, wantErr = append(stream[:len(stream)-src.Len()-4], AppendEnd(nil, adler32.Checksum(want))[2:]...), nil
	}
	r.Reset(bytes.NewReader(stream))
	if got, err := io.ReadAll(r); (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
		t.Fatalf("%x: got %d bytes and %v, want %d and %v", stream, len(got), err, len(want), wantErr)
	}
}

func TestChangedBitsMatchTheLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	var r Reader
	for _, n := range []int{20, 2000} {
		blocks := compress(text(rng, n), stdzlib.DefaultCompression)[2:]
		for bit := range 8 * len(blocks) {
			blocks[bit/8] ^= 1 << (bit % 8)
			checkAgainstLibrary(t, &r, blocks)
			blocks[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func FuzzRead(f *testing.F) {
	rng := rand.New(rand.NewPCG(9, 10))
	for _, level := range levels {
		f.Add(compress(text(rng, 30), level)[2:])
		f.Add(compress(text(rng, 3000), level)[2:])
	}
	var r Reader
	f.Fuzz(func(t *testing.T, blocks []byte) { checkAgainstLibrary(t, &r, blocks) })
}
