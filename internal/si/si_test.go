package si

import "testing"

func TestBytes(t *testing.T) {
	for n, want := range map[float64]string{0: "0 B", 999: "999 B", 999.5: "1 kB", 1 << 25: "33.6 MB", 4e21: "4e+03 EB"} {
		if got := Bytes(n); got != want {
			t.Errorf("Bytes(%v) = %q, want %q", n, got, want)
		}
	}
}
