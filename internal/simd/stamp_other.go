//go:build !amd64 || purego

package simd

func stampTilesAVX2(*Tile, *int32, int, *Stamp, int) int { panic("no assembly") }

func addTileRowAVX2(*int32, *uint8, *int32, int) { panic("no assembly") }
