package volume

import (
	"math"

	"github.com/gridflood/gridflood/internal/exact"
)

// moments has the sums of the products of two coordinates, for the axes in momentAxes.
// Conversions here forbid fused multiply-adds, which some CPUs would round otherwise.
type moments [6]exact.Sum

var momentAxes = [len(moments{})][2]int{{0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}}

func (m *moments) addRun(x0, x1, y, z int) {
	n, middle := float64(x1-x0), float64(x0+x1-1)/2
	at := [3]float64{middle, float64(y), float64(z)}
	for i, axes := range momentAxes {
		m[i].Add(exact.Product(float64(n*at[axes[0]]), at[axes[1]]))
	}
	m[0].Add(exact.Of((n - 1) * n * (n + 1) / 12))
}

func (m *moments) add(other *moments) {
	for i := range m {
		m[i].Add(other[i])
	}
}

// axisLengths moves the origin to the cell nearest the centroid before it rounds
// anything, so a small region far from the origin loses no digits.
func (m *moments) axisLengths(t *tally, cell Vector) (major, minor float64) {
	n, sides := float64(t.area), [3]float64{cell.X, cell.Y, cell.Z}
	var origin, rest [3]float64
	for axis, sum := range t.sums {
		nearest := (sum + uint64(t.area)/2) / uint64(t.area)
		origin[axis], rest[axis] = float64(nearest), float64(int64(sum-nearest*uint64(t.area)))
	}
	var covariance [3][3]float64
	for i, axes := range momentAxes {
		a, b, sum := axes[0], axes[1], m[i]
		sum.Add(exact.Product(-origin[a], float64(t.sums[b])))
		sum.Add(exact.Product(-origin[b], rest[a]))
		covariance[a][b] = (sum.Float() - rest[a]*rest[b]/n) / n * sides[a] * sides[b]
		covariance[b][a] = covariance[a][b]
	}
	e := eigenvalues(covariance)
	return math.Sqrt(20 * max(0, e[0], e[1], e[2])), math.Sqrt(20 * max(0, min(e[0], e[1], e[2])))
}

// eigenvalues is Jacobi's method for a symmetric matrix. Each sweep squares the error.
func eigenvalues(a [3][3]float64) [3]float64 {
	const sweeps = 8
	for i := range 3 * sweeps {
		p, q, r := i%3, (i+1)%3, (i+2)%3
		if math.Abs(a[p][q]) <= 1e-20*math.Abs(a[p][p]+a[q][q]) {
			continue
		}
		theta := (a[q][q] - a[p][p]) / (2 * a[p][q])
		tan := math.Copysign(1, theta) / (math.Abs(theta) + math.Sqrt(float64(theta*theta)+1))
		cos := 1 / math.Sqrt(float64(tan*tan)+1)
		sin, shift := tan*cos, float64(tan*a[p][q])
		a[p][p], a[q][q], a[p][q], a[q][p] = a[p][p]-shift, a[q][q]+shift, 0, 0
		a[r][p], a[r][q] = float64(cos*a[r][p])-float64(sin*a[r][q]), float64(sin*a[r][p])+float64(cos*a[r][q])
		a[p][r], a[q][r] = a[r][p], a[r][q]
	}
	return [3]float64{a[0][0], a[1][1], a[2][2]}
}
