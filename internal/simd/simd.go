// Package simd chooses between vector and portable kernels, and holds those that
// several packages share. A kernel with one owner lies with that owner.
//
// Each kernel is a Go function that checks lengths and chooses between its
// assembly and its portable twin. The two give the same result. The purego
// build tag leaves the assembly out.
package simd

import "runtime"

// vector chooses the assembly, and wide its AVX-512 parts. Only Portably and
// Narrowly change them after start-up.
var vector, wide = detect()

// Vector reports whether the AVX2 kernels are in use. A kernel in another package
// asks it at each call.
func Vector() bool { return runtime.GOARCH == "amd64" && vector }

// Wide reports whether those kernels may use AVX-512 too, with VBMI2 and BITALG.
func Wide() bool { return Vector() && wide }

// NEON reports whether the kernels for ARM are in use.
func NEON() bool { return runtime.GOARCH == "arm64" && vector }

// Name returns "avx512", "avx2", "neon" or "portable": the kernels that are in use.
func Name() string {
	switch {
	case Wide():
		return "avx512"
	case Vector():
		return "avx2"
	case NEON():
		return "neon"
	}
	return "portable"
}

// Portably runs f with the assembly turned off. It is for tests, and no kernel
// may be running when it starts or ends.
func Portably(f func()) { without(&vector, f) }

// Narrowly is [Portably] for AVX-512 alone.
func Narrowly(f func()) { without(&wide, f) }

func without(feature *bool, f func()) {
	defer func(was bool) { *feature = was }(*feature)
	*feature = false
	f()
}
