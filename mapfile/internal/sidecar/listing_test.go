package sidecar

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestANewFileIsListed(t *testing.T) {
	dir, longAgo := t.TempDir()+string(filepath.Separator), time.Now().Add(-time.Hour)
	for count := 1; count <= 4; count++ {
		if err := os.WriteFile(fmt.Sprint(dir, count), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := listingOf(dir, longestListing).names; len(got) != count {
			t.Fatalf("got %v, want %d names", got, count)
		}
		if count == 2 {
			if err := os.Chtimes(dir, longAgo, longAgo); err != nil {
				t.Fatal(err)
			}
			if first := listingOf(dir, longestListing); listingOf(dir, longestListing) != first {
				t.Error("a directory that has not changed was listed again")
			}
		}
	}
}
