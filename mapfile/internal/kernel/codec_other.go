//go:build !amd64 || purego

package kernel

func expandAVX2(*uint8, *uint8, int, uint8, uint8) {}
func swapBytesAVX2(*uint8, *uint8, int, uint8)     {}
func adlerAVX2(*uint8, int) (_, _ uint32)          { return }
func runningSumAVX2(*uint8, int, int)              {}

func coloursAVX2(*uint8, *uint32, *uint8, int, int, *[16]uint8, uint32) {}
