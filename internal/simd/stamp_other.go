//go:build !amd64 || purego

package simd

// No call reaches these, since vector is false.

func stampTilesAVX2(*Tile, *int32, int, *Stamp, int) int { return 0 }
func addTileRowAVX2(*int32, *uint8, *int32, int)         {}
