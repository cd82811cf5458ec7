package charset

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestDecode(t *testing.T) {
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		for _, want := range []string{"", "1", "1,2\r\n3,4", "───\n─█─\n", "🌲.\r.🌲", strings.Repeat("#.", HeadSize)} {
			data, _ := e.NewEncoder().Bytes([]byte(want))
			if got := string(Decode(data)); got != want {
				t.Errorf("%v: got %.20q, want %.20q", e, got, want)
			}
		}
	}
}

func TestUTF8IsNotCopied(t *testing.T) {
	for _, text := range []string{"#.\n", "caf\xe9\n", "1 2 3 4\x00\n"} {
		data := []byte(text)
		if got := Decode(data); len(got) != len(data) || &got[0] != &data[0] {
			t.Errorf("%q became %q, or was copied", text, got)
		}
	}
}
