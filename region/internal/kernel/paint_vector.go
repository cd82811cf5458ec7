//go:build (amd64 || arm64) && !purego

package kernel

//go:noescape
func paintRunsVector(dst, labels *uint32, cells, starts *uint64, words int) (rank int)
