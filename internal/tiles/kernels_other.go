//go:build !amd64 || purego

package tiles

// No call reaches these, since simd.Vector is false.

func paintBytesAVX2(*byteTile, *int32, int, *Visit, int) int { return 0 }
func addTileRowAVX2(*int32, *uint8, *int32, int)             {}

func spreadFourAVX2(_ *Tile, _, _ int, _ *Visit, _, head, tail, _ int) (int, int) {
	return head, tail
}
