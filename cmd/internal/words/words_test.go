package words

import "testing"

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"plain 地図 \"é\"": "plain 地図 \"é\"",
		"a\x1b[2Jb\n":    `a\x1b[2Jb\n`,
		"\xff\u202e\x9b": `\xff\u202e\x9b`,
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}
