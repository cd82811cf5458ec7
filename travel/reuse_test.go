package travel

import (
	"context"
	"image"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

func TestAFieldIsWrittenIntoMemoryThatWasGiven(t *testing.T) {
	cost := &grid.Grid[float64]{Cells: []float64{1, 3, 5}, Width: 3, Height: 1, Stride: 3}
	for given, want := range map[int][]float64{3: {0, 2, 6, 9}, 2: {9, 9, 9, 9}} {
		var s Searcher
		room := []float64{9, 9, 9, 9}
		s.Reuse(room[:given])
		field, err := s.Costs(context.Background(), cost, []image.Point{{}}, Options{})
		if err != nil || field.Grid().At(2, 0) != 6 || !slices.Equal(room, want) {
			t.Errorf("given %d cells: they hold %v, and the error is %v", given, room, err)
		}
	}
}
