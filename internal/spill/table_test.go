package spill

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func useTempDir(t *testing.T, dir string) {
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
}

func TestTableEqualsAMap(t *testing.T) {
	dir := t.TempDir()
	useTempDir(t, dir)
	for _, budget := range []int64{0, 100_000, 1 << 30} {
		rng, table, want := rand.New(rand.NewPCG(1, 1)), NewTable(3, budget), map[int64][3]uint64{}
		for range 5000 {
			index := rng.Int64N(3000) * 7
			record, err := table.Read(index)
			if err != nil || [3]uint64(record) != want[index] {
				t.Fatalf("budget %d: record %d is %v with error %v, want %v", budget, index, record, err, want[index])
			}
			if record, err = table.Change(index + 7); err != nil {
				t.Fatal(err)
			}
			record[rng.IntN(3)] = rng.Uint64()
			want[index+7] = [3]uint64(record)
		}
		if spilled := table.file != nil; spilled != (budget < 1<<30) {
			t.Errorf("budget %d: spilled is %v", budget, spilled)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has a name, and could be left behind", left[0].Name())
		}
		if err := table.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestTableWithoutATemporaryFolder(t *testing.T) {
	useTempDir(t, filepath.Join(t.TempDir(), "missing"))
	table := NewTable(1, 0)
	var err error
	for i := int64(0); i < 10*pageWords && err == nil; i++ {
		_, err = table.Change(i)
	}
	if err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("error %v", err)
	}
}
