package project

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// checkListing compares lines with a file in docs/api. GRIDFLOOD_UPDATE adds the
// new lines to the file. It never takes one out, since that breaks a promise.
func checkListing(t *testing.T, name string, lines []string) {
	path := root + "/docs/api/" + name
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if !slices.Contains(lines, line) {
			t.Errorf("gone or changed, which breaks programs: %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed, lines))))
	if os.Getenv("GRIDFLOOD_UPDATE") != "" {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range all {
		if !slices.Contains(listed, line) {
			t.Errorf("not in docs/api/%s; if it is to be kept for good, run this test with GRIDFLOOD_UPDATE=1: %s", name, line)
		}
	}
}
