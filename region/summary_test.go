package region

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
)

type completed map[int64]tally

func (completed) joined(_, _ int64)   {}
func (c completed) complete(p *piece) { c[p.id] = p.tally }

func TestMergeIsAssociative(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for range 200 {
		o := Options{Conn: grid.Conn(rng.IntN(2)), Wrap: Wrap(rng.IntN(4)), Workers: 8}
		set, err := Find(testmaps.Random(rng, 30, 16, 0.55), o)
		if err != nil {
			t.Fatal(err)
		}
		set.Stats() // fills in the tallies of the bands' summaries

		mergeAll := func(choose func(pairs int) int) completed {
			done := completed{}
			m := seamMerger{width: 30, conn: o.Conn, wrap: o.Wrap, listener: done}
			var parts []*summary
			for _, b := range set.bands {
				parts = append(parts, &summary{top: slices.Clone(b.summary.top), bottom: slices.Clone(b.summary.bottom), open: slices.Clone(b.summary.open)})
			}
			for len(parts) > 1 {
				i := choose(len(parts) - 1)
				m.merge(parts[i], parts[i+1])
				parts = slices.Delete(parts, i+1, i+2)
			}
			m.finish(parts[0])
			return done
		}
		if fromTop := mergeAll(func(int) int { return 0 }); len(fromTop) == 0 || !maps.Equal(fromTop, mergeAll(rng.IntN)) {
			t.Fatalf("the order of merging shows, with %+v", o)
		}
	}
}

func TestSumsOfPositionsPass64Bits(t *testing.T) {
	if ^uint(0)>>32 == 0 {
		t.Skip("the rows need a 64-bit int")
	}
	rows := int64(1) << 40
	far := tally{area: 1 << 30}
	far.moveDown(int(rows))
	far.add(&tally{area: 1 << 30})
	var s Stats
	if far.finish(&s, 0, 0, 0); s.Centroid.Y != 1<<39 {
		t.Errorf("centroid %v, want 2^39", s.Centroid.Y)
	}
}
