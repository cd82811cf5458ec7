// Package simd chooses between AVX2 and portable kernels, and holds those that
// several packages share. A kernel with one owner lies with that owner.
//
// Each kernel is a Go function that checks lengths and chooses between its
// assembly and its portable twin. The two give the same result. The purego
// build tag leaves the assembly out.
package simd

// vector chooses the assembly. Only Portably changes it after start-up.
var vector = hasAVX2()

// Vector reports whether the assembly is in use. A kernel in another package asks
// it at each call.
func Vector() bool { return vector }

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
