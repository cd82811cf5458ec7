package region

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/mem"
)

// pairSums adds up the sides of each pair of numbers, in linear time. A small table
// of the latest pairs stays in cache. What leaves it is listed, and a radix sort
// brings each pair together again.
type pairSums struct {
	maxMemory int64
	err       error
	// These hold sides, under a key that has the lesser number in its high half.
	latest        *[1 << latestBits]keyed
	listed, spare []keyed
}

const latestBits = 12

func (p *pairSums) meet(a, b *Run, sides int64, _ bool) {
	p.add(uint32(a.Region), uint32(b.Region), sides)
}

func (p *pairSums) add(a, b uint32, sides int64) {
	if p.latest == nil {
		p.latest = new([1 << latestBits]keyed)
	}
	const golden = 0x9e3779b97f4a7c15 // Fibonacci hashing
	key := uint64(min(a, b))<<32 | uint64(max(a, b))
	entry := &p.latest[key*golden>>(64-latestBits)]
	if entry.key != key {
		p.list(*entry)
		*entry = keyed{key: key}
	}
	entry.number += sides
}

// contactsOf returns the pairs in order, each number under its name.
func contactsOf[T grid.Number](p *pairSums, name func(uint32) T) ([]ContactOf[T], error) {
	for i := 0; p.latest != nil && i < len(p.latest); i++ {
		p.list(p.latest[i])
	}
	if p.err != nil {
		return nil, p.err
	}
	p.compact()
	contacts := make([]ContactOf[T], len(p.listed))
	for i, pair := range p.listed {
		contacts[i] = ContactOf[T]{name(uint32(pair.key >> 32)), name(uint32(pair.key)), pair.number}
	}
	return contacts, nil
}

func (p *pairSums) list(pair keyed) {
	if pair.key != 0 && (len(p.listed) < cap(p.listed) || p.makeRoom()) {
		p.listed = append(p.listed, pair)
	}
}

// makeRoom leaves at least half of the list free.
func (p *pairSums) makeRoom() bool {
	if p.err != nil {
		return false
	}
	if p.compact(); 2*len(p.listed) < cap(p.listed) {
		return true
	}
	const bytesEach = 16 + 16 + 24 // in the list, in the spare one, and in the answer
	size := max(256, 4*len(p.listed))
	if p.maxMemory > 0 {
		size = int(min(int64(size), max(p.maxMemory/bytesEach, 2*int64(len(p.listed))+1)))
		if p.err = budget.New(p.maxMemory).Take("the contacts", bytesEach*int64(size)); p.err != nil {
			return false
		}
	}
	p.listed, p.spare = append(mem.Make[keyed](size)[:0], p.listed...), mem.Make[keyed](size)
	return true
}

// compact sorts the list, and adds up the entries of each pair.
func (p *pairSums) compact() {
	p.listed, p.spare = radixSort(p.listed, p.spare)
	pairs := p.listed[:0]
	for _, pair := range p.listed {
		if n := len(pairs); n > 0 && pairs[n-1].key == pair.key {
			pairs[n-1].number += pair.number
		} else {
			pairs = append(pairs, pair)
		}
	}
	p.listed = pairs
}
