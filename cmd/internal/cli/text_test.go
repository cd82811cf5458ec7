package cli

import (
	"testing"
	"time"
)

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
