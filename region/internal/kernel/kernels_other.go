//go:build !amd64 || purego

package kernel

// No call reaches these, since simd.Vector is false. They let the kernels compile.

func inheritAVX2(_, _, _ *uint32, _, _, _ *uint64, _ int, _ bool) int { return 0 }
func ranksAVX2(_ *Rank, _, _, _ *uint64, _ int) int                   { return 0 }
func ranksAVX512(_ *Rank, _, _, _ *uint64, _ int) int                 { return 0 }

func linkAVX2(_, _, _, _, _, _, _ *uint64, _ int, _ uint64) (_ int, _, _ uint64) { return }

func floodAVX2(_, _, _, _ *uint64, _, _ int, _ uint64, _ bool) (_, _ uint64, _ int) { return }

func paintRunsPastCacheAVX2(_, _ *uint32, _, _ *uint64, _ int) int { return 0 }
