//go:build !amd64 || purego

package simd

// No call reaches these, since vector is false.

func stampTilesAVX2(*Tile, *int32, int, *Stamp, int) int { return 0 }
func addTileRowAVX2(*int32, *uint8, *int32, int)         {}

func spreadFourAVX2(_ *BitTile, _, _ int, _ *Stamp, _, head, tail, _ int) (int, int) {
	return head, tail
}
