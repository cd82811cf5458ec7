package exact

import (
	"math"
	"testing"
)

func TestWhatRoundingLostComesBack(t *testing.T) {
	sum := Product(1<<27+1, 1<<27+1)
	for _, term := range []float64{0.25, -(1 << 54), -(1 << 28)} {
		sum.Add(Of(term))
	}
	if got := sum.Float(); got != 1.25 {
		t.Errorf("the sum is %v, want 1.25", got)
	}
	if sum.Add(Of(math.Inf(-1))); !math.IsInf(sum.Float(), -1) {
		t.Errorf("with -Inf the sum is %v", sum.Float())
	}
}
