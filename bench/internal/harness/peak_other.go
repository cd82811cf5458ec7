//go:build !unix

package harness

import "os"

// peakOf returns 0, for unknown.
func peakOf(*os.ProcessState) int64 { return 0 }
