package mapfile

import (
	"errors"
	"io"
	"math/bits"
	"os"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/gridflood/gridflood/internal/spill"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// output is what a format writes to. It compresses, and lets a format that
// seeks do so even if its bytes are bound for a pipe.
type output struct {
	io.Writer
	seeker     io.Seeker
	compressor io.WriteCloser
	// draft, if set, takes the bytes first, and passes them to final at the end.
	draft *os.File
	final io.Writer
}

func newOutput(dst io.Writer, canSeek, mustSeek bool, compression string, options raster.Options) (o *output, err error) {
	o = &output{Writer: dst}
	switch {
	case compression == "gzip":
		o.compressor = gzip.NewWriter(dst)
	case compression == "zstd":
		// The encoder takes a few times its window, which is at most 8 MiB by default.
		window := 1 << min(max(bits.Len64(uint64(options.MaxMemory-options.Held))-5, 17), 23)
		if o.compressor, err = zstd.NewWriter(dst, zstd.WithEncoderConcurrency(options.Workers), zstd.WithWindowSize(window)); err != nil {
			return nil, err
		}
	case canSeek:
		o.seeker = dst.(io.Seeker)
	}
	if o.compressor != nil {
		o.Writer = o.compressor
	}
	if mustSeek && o.seeker == nil {
		if o.draft, err = spill.Create(); err != nil {
			return nil, err
		}
		o.Writer, o.seeker, o.final = o.draft, o.draft, o.Writer
	}
	return o, nil
}

func (o *output) Seek(offset int64, whence int) (int64, error) {
	if o.seeker == nil {
		return 0, errors.New("the output cannot seek")
	}
	return o.seeker.Seek(offset, whence)
}

func (o *output) finish() error {
	if o.draft != nil {
		if _, err := o.draft.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if _, err := io.Copy(o.final, o.draft); err != nil {
			return err
		}
	}
	if o.compressor != nil {
		return o.compressor.Close()
	}
	return nil
}

func (o *output) release() {
	if o.draft != nil {
		o.draft.Close()
	}
}
