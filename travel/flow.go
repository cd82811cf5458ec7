package travel

import "image"

// Next returns the cell after from on a best route to its nearest source, which makes
// the field a flow field: any number of movers can steer by it. The step obeys the
// corner rule, and may be by a link or over a wrapped edge. At a source, and at a cell
// that is off the map or was not reached, it returns from and false. It allocates nothing.
//
// Where a step may cost more one way than the other, the field needs [Options.Toward].
func (f *Field[T]) Next(from image.Point) (image.Point, bool) {
	if f.reached(from) {
		if next, ok := f.before(from); ok {
			return next, true
		}
	}
	return from, false
}

// Follow returns the cells that [Field.Next] leads through, with from and the source,
// or none if from was not reached. It reuses the memory of buffer, which may be nil,
// and allocates only if that is too small.
func (f *Field[T]) Follow(buffer []image.Point, from image.Point) []image.Point {
	route := buffer[:0]
	for ok := f.reached(from); ok; from, ok = f.before(from) {
		if len(route) == len(f.distance.Cells) {
			return route[:0] // The caller has changed the distances.
		}
		route = append(route, from)
	}
	return route
}
