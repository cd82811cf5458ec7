//go:build !linux

package sysmem

import "math"

func unusedByProcess() int64 { return math.MaxInt64 }
