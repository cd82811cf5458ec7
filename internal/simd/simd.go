// Package simd holds the inner loops that have an AVX2 form.
//
// Each kernel is a Go function that checks lengths and chooses between its
// assembly and its portable twin. The two give the same result. The purego
// build tag leaves the assembly out.
package simd

// vector chooses the assembly. Only Portably changes it after start-up.
var vector = hasAVX2()

// Name returns "avx2" or "portable": the kernels that are in use.
func Name() string {
	if vector {
		return "avx2"
	}
	return "portable"
}

// Portably runs f with the assembly turned off. It is for tests, and no kernel
// may be running when it starts or ends.
func Portably(f func()) {
	defer func(was bool) { vector = was }(vector)
	vector = false
	f()
}
