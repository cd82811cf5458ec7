package moves

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestWalkIsToblersFunction(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 5))
	tobler := func(length, rise float64) float64 {
		return length / (6 * math.Exp(-3.5*math.Abs(min(max(rise/length, -100), 100)+0.05)) / 3.6)
	}
	for range 10000 {
		length := math.Pow(10, 6*rng.Float64()-2)
		rise := length * rng.NormFloat64() * [...]float64{0, 0.05, 1, 80}[rng.IntN(4)]
		there, back := Walk(length, rise)
		if math.Abs(there/tobler(length, rise)-1) > 1e-12 || math.Abs(back/tobler(length, -rise)-1) > 1e-12 {
			t.Fatalf("%v up in %v takes %v and %v back, want %v and %v", rise, length, there, back, tobler(length, rise), tobler(length, -rise))
		}
	}
}
