//go:build !purego

package simd

//go:noescape
func stampTilesAVX2(tiles *Tile, bases *int32, tileCount int, stamps *Stamp, stampCount int) (late int)

//go:noescape
func addTileRowAVX2(dst *int32, bytes *uint8, bases *int32, tiles int)

//go:noescape
func spreadFourAVX2(tiles *BitTile, tileCount, stride int, visits *Stamp, room, head, tail, end int) (newHead, newTail int)
