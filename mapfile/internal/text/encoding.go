package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/gridflood/gridflood/internal/charset"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

var errNotUTF8 = errors.New("the text is not UTF-8")

func encodingNamed(name string) (encoding.Encoding, error) {
	if e, err := htmlindex.Get(name); err == nil {
		return e, nil
	}
	if e, err := ianaindex.IANA.Encoding(name); err == nil && e != nil {
		return e, nil
	}
	return nil, fmt.Errorf("there is no encoding called %q; try utf-8, utf-16le, windows-1252 or cp437", name)
}

// Head returns the start of a file as UTF-8, without a byte-order mark.
func Head(head []byte) []byte { return charset.Decode(head) }

// Decode returns the text of stream as UTF-8, without a byte-order mark. With a
// nil encoding, what is not UTF-16 or UTF-32 passes as it is.
func Decode(stream *bufio.Reader, e encoding.Encoding) (*bufio.Reader, error) {
	head, err := stream.Peek(charset.HeadSize)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if e == nil {
		e = charset.Wide(head)
	}
	if e != nil {
		stream = bufio.NewReader(e.NewDecoder().Reader(stream))
		head, _ = stream.Peek(charset.HeadSize)
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, raster.Unsupported("format", "it is neither text nor a picture or raster of a known kind")
	}
	if bytes.HasPrefix(head, []byte(charset.Mark)) {
		stream.Discard(len(charset.Mark))
	}
	return stream, nil
}
