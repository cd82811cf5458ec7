//go:build !purego

package kernel

//go:noescape
func inheritAVX2(labels, above, fresh *uint32, landings, contacts, startsAbove *uint64, words int, wide bool) (taken int)

//go:noescape
func ranksAVX2(dst *Rank, at, a, b *uint64, words int) (n int)

//go:noescape
func ranksAVX512(dst *Rank, at, a, b *uint64, words int) (n int)

//go:noescape
func linkAVX2(starts, contacts, landings, further, cells, above, startsAbove *uint64, words int, reach uint64) (runs int, carry, anyFurther uint64)

//go:noescape
func floodAVX2(left, solid, a, b *uint64, words, size int, parts uint64, sideways bool) (changed, atEnds uint64, cleared int)

//go:noescape
func paintRunsPastCacheAVX2(dst, labels *uint32, cells, starts *uint64, words int) (rank int)
