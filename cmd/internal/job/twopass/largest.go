package twopass

// ranking finds the area of the n-th largest region without holding n regions.
// It has an entry for each distinct area, and k distinct areas take k²/2 cells.
type ranking struct {
	n int64
	// regionsOfArea covers the areas from least up, and total is its sum.
	regionsOfArea map[int64]int64
	least, total  int64
	ties          int64 // the regions of the least area that take has seen
}

// add reports whether a region of this area may turn out to be among the largest.
func (k *ranking) add(area int64) bool {
	if area < k.least {
		return false
	}
	k.regionsOfArea[area]++
	k.total++
	for k.total-k.regionsOfArea[k.least] >= k.n {
		k.total -= k.regionsOfArea[k.least]
		delete(k.regionsOfArea, k.least)
		k.least++
	}
	return true
}

// take reports whether a region is among the largest. It comes after the last
// add, with the regions in order, since the earlier of two equal ones wins.
func (k *ranking) take(area int64) bool {
	if area != k.least {
		return area > k.least
	}
	k.ties++
	return k.total-k.regionsOfArea[area]+k.ties <= k.n
}
