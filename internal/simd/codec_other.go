//go:build !amd64 || purego

package simd

func expandAVX2(*uint8, *uint8, int, uint8, uint8) {}
func swapBytesAVX2(*uint8, *uint8, int, uint8)     {}
func adlerAVX2(*uint8, int) (_, _ uint32)          { return }
