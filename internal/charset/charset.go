// Package charset turns the bytes of a text file into UTF-8.
package charset

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// HeadSize is how much of a file's start tells its encoding.
const HeadSize = 4096

// Mark is the byte-order mark in UTF-8.
const Mark = "\ufeff"

// Decode returns data as UTF-8, without a byte-order mark. Unless it is UTF-16
// or UTF-32, it is neither copied nor checked.
func Decode(data []byte) []byte {
	if e := Wide(data); e != nil {
		data, _ = e.NewDecoder().Bytes(data) // What is invalid becomes U+FFFD.
	}
	return bytes.TrimPrefix(data, []byte(Mark))
}

// Wide returns the UTF-16 or UTF-32 encoding of a file that starts with head, or nil.
func Wide(head []byte) encoding.Encoding {
	head = head[:min(len(head), HeadSize)]
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case bytes.HasPrefix(head, []byte("\xff\xfe")), isUTF16(head, 0):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")), isUTF16(head, 1):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// isUTF16 reports whether head has a line end, or is mostly Latin, as UTF-16
// whose low bytes come at the offset low.
func isUTF16(head []byte, low int) bool {
	if bytes.IndexByte(head, 0) < 0 {
		return false
	}
	latin := 0
	for unit := head; len(unit) >= 2; unit = unit[2:] {
		if unit[1-low] != 0 {
			continue
		}
		if latin++; unit[low] == '\n' || unit[low] == '\r' {
			return true
		}
	}
	return latin > len(head)/3
}
