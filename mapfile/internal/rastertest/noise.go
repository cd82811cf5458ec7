package rastertest

import "math/rand/v2"

// MisalignedNoise returns n random bytes that start at an odd address.
func MisalignedNoise(n int) []byte {
	noise := make([]byte, n+1)
	rand.NewChaCha8([32]byte{byte(n)}).Read(noise)
	return noise[1:]
}
