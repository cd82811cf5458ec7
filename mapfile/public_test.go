package mapfile_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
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
			count := func(conn grid.Conn) int { return find(t, m, mask, flag == "--by-value", conn).Len() }
			got := fmt.Sprint(m.Width, m.Height, mask.Count(), count(grid.Four), count(grid.Eight))
			if want := strings.Join(row[2:], " "); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func find(t *testing.T, m *mapfile.Map, mask *grid.Mask, byValue bool, conn grid.Conn) *region.Set {
	t.Helper()
	var finder region.Finder
	set, err := finder.Find(t.Context(), mask, region.Options{Conn: conn})
	if byValue {
		set, err = finder.FindByValue(t.Context(), m.Classes(), mask, region.Options{Conn: conn})
	}
	check(t, err)
	return set
}

func patches(t *testing.T, name string) (*mapfile.Map, *region.Set) {
	m, err := mapfile.ReadFile(testmaps.Public(t, name), mapfile.Options{})
	check(t, err)
	return m, find(t, m, maskOf(t, m.DefaultSelector(), m), true, grid.Eight)
}

func TestPatchesByClassAgreeWithFragstats(t *testing.T) {
	m, set := patches(t, "geo/augusta_nlcd.asc")
	got, seen := map[string]int{}, 0
	for run := range set.Runs() {
		if run.Region > seen {
			seen = run.Region
			got[m.At(run.X0, run.Y).Text]++
		}
	}
	const want = "map[11:412 21:3757 22:2322 23:832 24:126 31:188 41:1880 42:1795 43:2402 52:930 71:1300 81:828 82:33 90:243 95:93]"
	equal(t, fmt.Sprint(got), want)
}

func TestPerimetersAgreeWithFragstats(t *testing.T) {
	_, set := patches(t, "geo/landscape.asc")
	var sum int64
	for _, s := range set.Stats() {
		sum += s.Perimeter
	}
	equal(t, sum, 800)
}

// The thresholds are those of skimage.filters.threshold_otsu.
func TestOtsuAgreesWithScikitImage(t *testing.T) {
	for name, want := range map[string]string{"images/coins.png": "107", "images/page.png": "157", "geo/srtm.tif": "1849"} {
		r, err := mapfile.Open(testmaps.Public(t, name), mapfile.Options{})
		check(t, err)
		defer r.Close()
		s, err := mapfile.ParseSelector(r, ">otsu")
		check(t, err)
		equal(t, s.String(), ">otsu ("+want+")")
	}
}
