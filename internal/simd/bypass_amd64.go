//go:build !purego

package simd

func storeFence()
