package mapfile_test

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

func TestSelectorsAreExactInEverySpelling(t *testing.T) {
	const n = 1 << 53
	for m, cases := range map[*mapfile.Map]map[string]string{
		rowOf[uint64](t, n, n+1, n+2, math.MaxUint64): {
			"=9007199254740993.0": "0100", "9.007199254740993e15": "0100", "900719925474099300e-2": "0100",
			"!=9007199254740993.": "1011", "<9007199254740993.0": "1000", ">=9007199254740992.5": "0111",
			"9007199254740992.5": "0000", "9007199254740992.5..9007199254740993.5": "0100",
			"1.8446744073709551615e19": "0001", ">18446744073709551614.9": "0001", ">1e-999999999999": "1111",
		},
		rowOf[int64](t, math.MinInt64, -n-1, -n, 1): {
			"-9007199254740993.0": "0100", "<-9223372036854775807.5": "1000", "-9.223372036854775807e18..-9007199254740993.00": "0100",
			"1.00000000000000000000000000000000000000000001": "0000", ">0.99999999999999999999": "0001",
		},
		// The long number lies just above the middle of two floats, and as a float64 on it.
		rowOf[float32](t, 0.1, 1, 1+0x1p-23, math.MaxFloat32): {
			"0.1": "1000", "<=1e-1": "1000", "1.00000005960464477539062500001": "0010", "3.4028235e38": "0001", "<1e39": "1111",
		},
		rowOf(t, 0.1, 0.3, n, 5e-324): {"0.1..0.3": "1100", "9007199254740992.0": "0010", "5e-324": "0001"},
	} {
		for selector, want := range cases {
			if got := selected(t, m, selector); got != want {
				t.Errorf("%s on %s: got %s, want %s", selector, m.Type(), got, want)
			}
		}
	}
}

func TestLongIntegersInEverySpelling(t *testing.T) {
	runTextCases(t, []textCase{
		{content: "9007199254740993.0\n-9223372036854775808.000\n", want: "9007199254740993/-9223372036854775808"},
		{content: "18446744073709551615,0;1,0\n", want: "18446744073709551615 1"},
		{content: "\"9,007,199,254,740,993\",+9007199254740995\n", want: "9007199254740993 9007199254740995"},
		{content: "9007199254740993.0 0.5\n", want: "9.007199254740992e+15 0.5", warning: "are rounded"},
	})
}

func checkTextKeepsValues[T grid.Number](t *testing.T, values ...T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][2]int{{1, 1}, {1, 2}, {1, 7}, {2, 1}, {7, 1}, {2, 2}, {3, 5}, {70_000, 2}} {
		for range 1 + 8/size[0] {
			g := grid.New[T](size[0], size[1])
			for i := range g.Cells {
				g.Cells[i] = values[rng.IntN(len(values))]
			}
			m, err := mapfile.FromGrid(g, nil)
			check(t, err)
			for _, name := range []string{"a.txt", "a.csv", "a.tsv", "a.json"} {
				path := filepath.Join(t.TempDir(), name)
				check(t, mapfile.WriteFile(path, m, mapfile.Options{}))
				if got, want := draw(load(t, path)), draw(m); got != want {
					t.Fatalf("%s of %v: got %.99s, want %.99s", name, size, got, want)
				}
			}
		}
	}
}

func TestTextKeepsValuesInEveryShape(t *testing.T) {
	checkTextKeepsValues[int64](t, math.MinInt64, math.MaxInt64, 1<<53+1, -1<<53-1, 0, 12)
	checkTextKeepsValues[uint64](t, math.MaxUint64, 1<<63+1, 1<<53+1, 1, 2)
	checkTextKeepsValues[uint8](t, 0, 1, 2, 6, 100)
}

func TestAVeryWideMapKeepsToTheLimit(t *testing.T) {
	const width = 1 << 20
	m, small := rowOf(t, slices.Repeat([]uint16{1000}, width)...), mapfile.Options{MaxMemory: 5 << 20}
	for _, format := range []string{"png", "ppm"} {
		wantError(t, mapfile.Write(io.Discard, format, m, small), "too large")
	}
	var table bytes.Buffer
	check(t, mapfile.Write(&table, "csv", m, small))
	_, err := mapfile.Read(&table, "a.csv", small)
	wantError(t, err, "too large")
	_, err = mapfile.Read(bytes.NewReader(bytes.Repeat([]byte("#."), width/2)), "a.txt", mapfile.Options{MaxMemory: 8 << 20})
	check(t, err)
}
