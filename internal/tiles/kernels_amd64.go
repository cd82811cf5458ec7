//go:build !purego

package tiles

//go:noescape
func paintBytesAVX2(tiles *byteTile, bases *int32, tileCount int, visits *Visit, visitCount int) (late int)

//go:noescape
func addTileRowAVX2(dst *int32, bytes *uint8, bases *int32, tiles int)

//go:noescape
func spreadFourAVX2(tiles *Tile, tileCount, stride int, visits *Visit, room, head, tail, end int) (newHead, newTail int)
