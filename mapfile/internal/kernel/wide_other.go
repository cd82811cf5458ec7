//go:build !amd64 || purego

package kernel

import "unsafe"

func packRange16AVX2(*uint64, unsafe.Pointer, int, uint64, uint64) {}
func packRange32AVX2(*uint64, unsafe.Pointer, int, uint64, uint64) {}
func packRange64AVX2(*uint64, unsafe.Pointer, int, uint64, uint64) {}
