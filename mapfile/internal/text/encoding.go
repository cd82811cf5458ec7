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
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const (
	utf8Mark = "\xef\xbb\xbf"
	headSize = 4096
)

var errNotUTF8 = errors.New("the text is not UTF-8; name its encoding with --encoding")

func encodingNamed(name string) (encoding.Encoding, error) {
	if e, err := htmlindex.Get(name); err == nil {
		return e, nil
	}
	if e, err := ianaindex.IANA.Encoding(name); err == nil && e != nil {
		return e, nil
	}
	return nil, fmt.Errorf("there is no encoding called %q; try utf-8, utf-16le, windows-1252 or cp437", name)
}

// wideEncoding returns the UTF-16 or UTF-32 encoding that head is in, or nil.
func wideEncoding(head []byte) encoding.Encoding {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case zeros[1] > zeros[0] && (zeros[1] > len(head)/3 || hasLineEnd(head, 0)):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case zeros[0] > zeros[1] && (zeros[0] > len(head)/3 || hasLineEnd(head, 1)):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// hasLineEnd reports whether head has a line end in UTF-16 whose low byte comes
// at the offset low, 0 or 1.
func hasLineEnd(head []byte, low int) bool {
	for ; len(head) >= 2; head = head[2:] {
		if (head[low] == '\n' || head[low] == '\r') && head[1-low] == 0 {
			return true
		}
	}
	return false
}

// Head returns the start of a file as UTF-8, without a byte-order mark.
func Head(head []byte) []byte {
	if e := wideEncoding(head); e != nil {
		head, _ = e.NewDecoder().Bytes(head)
	}
	return bytes.TrimPrefix(head, []byte(utf8Mark))
}

// Decode returns the text of stream as UTF-8, without a byte-order mark. With a
// nil encoding, what is not UTF-16 or UTF-32 passes as it is.
func Decode(stream *bufio.Reader, e encoding.Encoding) (*bufio.Reader, error) {
	head, err := stream.Peek(headSize)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if e == nil {
		e = wideEncoding(head)
	}
	if e != nil {
		stream = bufio.NewReader(e.NewDecoder().Reader(stream))
		head, _ = stream.Peek(headSize)
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, raster.Unsupported("format", "it is neither text nor a picture or raster of a known kind")
	}
	if bytes.HasPrefix(head, []byte(utf8Mark)) {
		stream.Discard(len(utf8Mark))
	}
	return stream, nil
}
