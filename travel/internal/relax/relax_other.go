//go:build !amd64 || purego

package relax

// No call reaches these, since simd.Vector is false.

func relaxStraightAVX2(_, _, _, _, _ *Row) bool    { return false }
func relaxDiagonalAVX2(_, _, _, _, _, _ *Row) bool { return false }
func relaxAlongAVX2(_, _, _, _, _ *Row) bool       { return false }
func markTightAVX2(_ *[Width]uint8, _ uint8, _, _, _, _, _ *[Width]float64, _ float64) bool {
	return false
}
func walkAVX2(_, _, _, _ *[Width]float64, _, _ float64, _ *[10][4]float64) {}
