package job

// CostAt returns the function that gives the cost of a passable cell, or nil if all cost 1.
func (t *Terrain) CostAt() func(x, y int) float64 {
	return t.costs.(interface{ at() func(x, y int) float64 }).at()
}

func (c costsOf[T]) at() func(x, y int) float64 {
	if c.cells == nil {
		return nil
	}
	return func(x, y int) float64 { return float64(c.cells.At(x, y)) }
}
