package cli

import (
	"testing"
	"time"
)

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"plain 地図 \"é\"": "plain 地図 \"é\"",
		"a\x1b[2Jb\n":    `a\x1b[2Jb\n`,
		"\xff\u202e\x9b": `\xff\u202e\x9b`,
	} {
		if got := printable(text); got != want {
			t.Errorf("printable(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCSVTextIsNoFormula(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", "@a": "'@a", "-3.5": "-3.5", "+": "+", "a=b": "a=b", "": ""} {
		if got := csvText(text); got != want {
			t.Errorf("csvText(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestParseBytes(t *testing.T) {
	for text, want := range map[string]int64{
		"32MB": 32e6, "2GiB": 2 << 30, "1.5g": 15e8, "64 KiB": 64 << 10, "100": 100, "7B": 7,
		"": 0, "MB": 0, "0": 0, "-1MB": 0, "3XB": 0, "1iB": 0, "99999999TB": 0,
	} {
		if got, err := parseBytes(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("parseBytes(%q) = %d, %v, want %d", text, got, err, want)
		}
	}
}

func TestProgressLine(t *testing.T) {
	p := progress{columns: 80, task: "labelling", unit: "cells"}
	const want = "labelling [=====               ] 25%, 500 Mcells/s, 6s left"
	if got := p.line(1e9, 4e9, 2*time.Second); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
