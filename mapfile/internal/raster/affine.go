package raster

import "math"

// Affine takes x, y, z, 1 of a volume, with 0, 0, 0 the centre of its first cell, to
// a point of the world.
type Affine [3][4]float64

// Apply returns where a point of the volume lies.
func (a *Affine) Apply(x, y, z float64) (at [3]float64) {
	for i, row := range a {
		// The conversions forbid fused multiply-adds, which not every CPU has.
		at[i] = float64(row[0]*x) + float64(row[1]*y) + float64(row[2]*z) + row[3]
	}
	return at
}

// Sizes returns the length of a step along each axis of the volume.
func (a *Affine) Sizes() (sizes [3]float64) {
	for i := range sizes {
		sizes[i] = math.Hypot(math.Hypot(a[0][i], a[1][i]), a[2][i])
	}
	return sizes
}

// Cofactor returns that of an entry of the first three columns.
func (a *Affine) Cofactor(i, j int) float64 {
	return float64(a[(i+1)%3][(j+1)%3]*a[(i+2)%3][(j+2)%3]) - float64(a[(i+1)%3][(j+2)%3]*a[(i+2)%3][(j+1)%3])
}

// Determinant returns the signed volume of a cell.
func (a *Affine) Determinant() float64 {
	return float64(a[0][0]*a.Cofactor(0, 0)) + float64(a[0][1]*a.Cofactor(0, 1)) + float64(a[0][2]*a.Cofactor(0, 2))
}

// IsSound reports whether a is finite, and gives a cell some volume.
func (a *Affine) IsSound() bool {
	at, volume := a.Apply(1, 1, 1), math.Abs(a.Determinant())
	sum := at[0] + at[1] + at[2] + volume
	return volume > 0 && sum-sum == 0
}

// Orientation is a volume's place as NIfTI gives it: twice, each with the code of
// its space, which is 0 if it does not count.
type Orientation struct {
	SForm, QForm Affine
	SCode, QCode int
	// Quaternion is the rotation of QForm, and Mirrored says that it turns z round.
	Quaternion [3]float64
	Mirrored   bool
}

// With returns o, which may be nil, with both its forms changed.
func (o *Orientation) With(change func(*Affine)) *Orientation {
	if o == nil {
		return nil
	}
	changed := *o
	change(&changed.SForm)
	change(&changed.QForm)
	return &changed
}

// Affine returns the place of a volume.
func (g *Geo) Affine() Affine {
	switch o := g.Orientation; {
	case o != nil && o.SCode > 0:
		return o.SForm
	case o != nil:
		return o.QForm
	}
	t := g.Transform
	return Affine{{t[1], t[2], 0, t[0] + (t[1]+t[2])/2}, {t[4], t[5], 0, t[3] + (t[4]+t[5])/2}, {0, 0, g.Depth, g.Front + g.Depth/2}}
}

// MovedInDepth is Moved for the part of a volume that starts at the cell x, y, z.
func (g *Geo) MovedInDepth(x, y, z int) *Geo {
	if g == nil || x == 0 && y == 0 && z == 0 {
		return g
	}
	moved := *g.Moved(x, y)
	moved.Front += float64(float64(z) * g.Depth)
	moved.Orientation = g.Orientation.With(func(a *Affine) {
		at := a.Apply(float64(x), float64(y), float64(z))
		a[0][3], a[1][3], a[2][3] = at[0], at[1], at[2]
	})
	return &moved
}
