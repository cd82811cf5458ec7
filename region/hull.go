package region

// A hullChain is the right half of a convex hull, from the top down, by Andrew's
// monotone chain. It is that of the middles of the cells' sides, as scikit-image's
// is, so its points are in half cells. A left half is kept mirrored.
type hullChain []hullPoint

type hullPoint struct{ x, y int64 }

// addCell adds the last cell of a row below all earlier ones.
func (c hullChain) addCell(x, y int64) hullChain {
	return c.add(hullPoint{2 * x, 2*y - 1}).add(hullPoint{2*x + 1, 2 * y}).add(hullPoint{2 * x, 2*y + 1})
}

func (c hullChain) add(p hullPoint) hullChain {
	n := len(c)
	if n > 0 && c[n-1].y == p.y && c[n-1].x >= p.x {
		return c
	}
	for ; n > 1; n-- {
		if a, b := c[n-2], c[n-1]; (b.x-a.x)*(p.y-a.y) > (p.x-a.x)*(b.y-a.y) {
			break
		}
	}
	return append(c[:n], p)
}

// sumOfLastCells adds up, over the rows, the x of the last cell whose centre is in
// the hull or on it. An edge takes logarithmic time, however many rows it crosses.
func (c hullChain) sumOfLastCells() (sum int64) {
	for i := 1; i < len(c); i++ {
		// The edge has the rows after a, up to b. It is followed toward the right.
		a, b := c[i-1], c[i]
		firstRow, lastRow := a.y>>1+1, b.y>>1
		rows, height, skipped := lastRow-firstRow+1, b.y-a.y, 2*firstRow-a.y
		if b.x < a.x {
			a, b, skipped = b, a, b.y-2*lastRow
		}
		width := b.x - a.x
		sum += rows*(a.x>>1) + floorSum(rows, 2*height, 2*width, a.x&1*height+skipped*width)
	}
	return sum
}

// floorSum returns the sum of ⌊(a·i + b)/m⌋ for i from 0 to n-1, by Euclid's
// algorithm. No argument is negative.
func floorSum(n, m, a, b int64) (sum int64) {
	for n > 0 {
		sum += n*(n-1)/2*(a/m) + n*(b/m)
		a, b = a%m, b%m
		top := a*n + b
		n, m, a, b = top/m, a, m, top%m
	}
	return sum
}
