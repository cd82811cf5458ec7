package region

import "github.com/gridflood/gridflood/internal/mem"

// keyed is a number under a key to sort by.
type keyed struct {
	key    uint64
	number int64
}

// radixSort is a stable sort by key, from the least significant byte, in linear time.
// It returns the sorted list and the spare one, which may have changed places.
func radixSort(list, spare []keyed) (_, _ []keyed) {
	spare = mem.Resize(spare, len(list))
	var differing uint64
	for _, e := range list {
		differing |= e.key ^ list[0].key
	}
	for shift := 0; differing>>shift != 0; shift += 8 {
		if byte(differing>>shift) == 0 {
			continue
		}
		var next [256]int
		for _, e := range list {
			next[byte(e.key>>shift)]++
		}
		before := 0
		for digit, count := range next {
			next[digit], before = before, before+count
		}
		for _, e := range list {
			at := &next[byte(e.key>>shift)]
			spare[*at] = e
			*at++
		}
		list, spare = spare, list
	}
	return list, spare
}
