package zlib

import (
	"math/bits"
	"slices"
)

// code holds its bits in the order in which they are written.
type code struct {
	bits   uint16
	length uint8
}

// huffman returns a complete canonical code for the symbols that occur, in which
// none is longer than limit.
func huffman(counts []uint32, limit int) []code {
	// A leaf is its count above its symbol. A code needs two.
	leaves := make([]uint64, 0, len(counts))
	for symbol, count := range counts {
		if count > 0 {
			leaves = append(leaves, uint64(count)<<16|uint64(symbol))
		}
	}
	for symbol := 0; len(leaves) < 2; symbol++ {
		if counts[symbol] == 0 {
			leaves = append(leaves, uint64(symbol))
		}
	}
	slices.Sort(leaves)
	depths := treeDepths(leaves, 0)
	for least := uint64(1); int(slices.Max(depths)) > limit; least *= 2 {
		depths = treeDepths(leaves, least)
	}

	codes := make([]code, len(counts))
	var next [longestCode + 2]uint16 // the first code of each length, aligned to the left
	for i, leaf := range leaves {
		codes[uint16(leaf)].length = depths[i]
		next[depths[i]+1] += 1 << (16 - depths[i])
	}
	for length := 1; length < len(next); length++ {
		next[length] += next[length-1]
	}
	for i := range codes {
		if length := codes[i].length; length > 0 {
			codes[i].bits = bits.Reverse16(next[length])
			next[length] += 1 << (16 - length)
		}
	}
	return codes
}

// treeDepths returns the depths of sorted leaves in Huffman's tree. Raising the
// counts to least makes it flatter. Joined nodes come out sorted too, so the
// lightest node is the next leaf or the next of those.
func treeDepths(leaves []uint64, least uint64) []uint8 {
	n := len(leaves)
	var weights [2 * 286]uint64
	var parents [2 * 286]uint16
	for i, leaf := range leaves {
		weights[i] = max(leaf>>16, least)
	}
	for leaf, joined, node := 0, n, n; node < 2*n-1; node++ {
		for range 2 {
			child := joined
			if leaf < n && (joined == node || weights[leaf] <= weights[joined]) {
				child, leaf = leaf, leaf+1
			} else {
				joined++
			}
			weights[node], parents[child] = weights[node]+weights[child], uint16(node)
		}
	}
	depths := make([]uint8, 2*n-1)
	for node := 2*n - 3; node >= 0; node-- {
		depths[node] = depths[parents[node]] + 1
	}
	return depths[:n]
}

// bitWriter holds fewer than eight bits besides its bytes.
type bitWriter struct {
	bytes   []byte
	pending uint64
	count   int
}

func (w *bitWriter) put(value, bits int) {
	w.pending |= uint64(value) << w.count
	for w.count += bits; w.count >= 8; w.count -= 8 {
		w.bytes, w.pending = append(w.bytes, byte(w.pending)), w.pending>>8
	}
}

// putCodes starts a block that is not the last, and that brings these codes.
func (w *bitWriter) putCodes(lengths, distances []code) {
	type step struct{ symbol, extra, extraBits uint8 }
	all := slices.Concat(lengths, distances)
	steps, counts := make([]step, 0, len(all)), make([]uint32, len(smallOrder))
	for i := 0; i < len(all); {
		length, run := all[i].length, 1
		for run < 138 && i+run < len(all) && all[i+run].length == length {
			run++
		}
		s := step{symbol: length}
		switch {
		case length == 0 && run >= 11:
			s = step{18, uint8(run - 11), 7}
		case length == 0 && run >= 3:
			s = step{17, uint8(run - 3), 3}
		case run >= 3 && i > 0 && all[i-1].length == length:
			run = min(run, 6)
			s = step{16, uint8(run - 3), 2}
		default:
			run = 1
		}
		steps, i = append(steps, s), i+run
		counts[s.symbol]++
	}
	small := huffman(counts, 7)
	w.put(2<<1, 3)
	w.put(len(lengths)-257, 5)
	w.put(len(distances)-1, 5)
	w.put(len(small)-4, 4)
	for _, symbol := range smallOrder {
		w.put(int(small[symbol].length), 3)
	}
	for _, s := range steps {
		w.put(int(small[s.symbol].bits), int(small[s.symbol].length))
		w.put(int(s.extra), int(s.extraBits))
	}
}
