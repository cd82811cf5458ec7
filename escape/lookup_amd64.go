//go:build !purego

package escape

//go:noescape
func lookUpAVX2(dst, table *float64, last uint, places *int32, count int)
