// Package si writes large amounts for people.
package si

import "fmt"

// Format writes x to three digits, with a metric prefix before its unit: "1.5 GB".
func Format(x float64, unit string) string {
	prefixes := []string{"", "k", "M", "G", "T", "P", "E"}
	for x >= 999.5 && len(prefixes) > 1 {
		x, prefixes = x/1000, prefixes[1:]
	}
	return fmt.Sprintf("%.3g %s%s", x, prefixes[0], unit)
}

// Bytes writes a size in memory.
func Bytes(n float64) string { return Format(n, "B") }
