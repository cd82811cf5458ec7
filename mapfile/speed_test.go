package mapfile_test

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

const benchSide = 2048

// patchy returns a map of short runs of the values that next gives.
func patchy[T grid.Number](b *testing.B, next func(*rand.Rand) T) *mapfile.Map {
	rng, g := rand.New(rand.NewPCG(1, 1)), grid.New[T](benchSide, benchSide)
	var v T
	for i := range g.Cells {
		if rng.IntN(4) == 0 {
			v = next(rng)
		}
		g.Cells[i] = v
	}
	m, err := mapfile.FromGrid(g, nil)
	check(b, err)
	return m
}

func upTo[T grid.Number](n int) func(*rand.Rand) T {
	return func(rng *rand.Rand) T { return T(rng.IntN(n)) }
}

func perCell(b *testing.B, name string, do func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			do()
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/benchSide/benchSide, "ns/cell")
	})
}

func BenchmarkText(b *testing.B) {
	bits, classes := patchy(b, upTo[uint8](2)), patchy(b, upTo[int16](100))
	heights := patchy(b, func(rng *rand.Rand) float64 { return float64(rng.IntN(300000)) / 100 })
	words := strings.NewReplacer("0", "#", "1", ".").Replace(printed(b, "", bits))
	for _, c := range []struct{ name, format, content string }{
		{"characters", "", strings.ReplaceAll(words, " ", "")}, {"words", "", words},
		{"integers", "csv", printed(b, "csv", classes)}, {"asc", "asc", printed(b, "asc", classes)},
		{"json", "json", printed(b, "json", classes)}, {"decimals", "csv", printed(b, "csv", heights)},
	} {
		var m *mapfile.Map
		perCell(b, "read/"+c.name, func() {
			var err error
			m, err = mapfile.Read(strings.NewReader(c.content), "map", mapfile.Options{})
			check(b, err)
		})
		m = parse(b, c.content)
		perCell(b, "write/"+c.name, func() { check(b, mapfile.Write(io.Discard, c.format, m, mapfile.Options{})) })
	}
}

func BenchmarkSelect(b *testing.B) {
	for _, m := range []*mapfile.Map{patchy(b, upTo[uint8](100)), patchy(b, upTo[int16](100)), patchy(b, upTo[float32](100)), patchy(b, upTo[float64](100))} {
		for _, text := range []string{">50", "11,41..43,90"} {
			s, err := mapfile.ParseSelector(m, text)
			check(b, err)
			mask := maskOf(b, s, m)
			perCell(b, m.Type()+"/"+text, func() { s.Mask(mask, m) })
		}
	}
}
