//go:build !(amd64 || arm64) || purego

package kernel

// No call reaches this. It lets the kernel compile.
func paintRunsVector(_, _ *uint32, _, _ *uint64, _ int) int { return 0 }
