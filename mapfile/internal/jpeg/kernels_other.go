//go:build !amd64 || purego

package jpeg

func inverseDCTAVX2(*uint8, int, *[64]int32)           {}
func doubleRowAVX2(_, _, _ *uint8, _ int, _, _ uint16) {}
func fromYCbCrAVX2(_, _, _, _ *uint8, _ int)           {}
