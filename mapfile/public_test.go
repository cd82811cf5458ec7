package mapfile_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile"
)

func TestExpectedRegionsOfPublicFiles(t *testing.T) {
	f, err := os.Open(testmaps.Public(t, "expected.tsv"))
	check(t, err)
	defer f.Close()
	table := csv.NewReader(f)
	table.Comma = '\t'
	rows, err := table.ReadAll()
	check(t, err)
	for _, row := range rows[1:] {
		t.Run(row[0], func(t *testing.T) {
			m, err := mapfile.ReadFile(testmaps.Public(t, row[0]), mapfile.Options{})
			check(t, err)
			selector := m.DefaultSelector()
			flag, text, _ := strings.Cut(row[1], " ")
			if text != "" {
				selector, err = mapfile.ParseSelector(m, text)
				check(t, err)
			}
			if flag == "--wall" {
				selector = selector.Complement()
			}
			mask, err := selector.Mask(nil, m)
			check(t, err)
			if got, want := fmt.Sprint(m.Width, m.Height, mask.Count()), strings.Join(row[2:5], " "); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
