package mem

import (
	"testing"
	"unsafe"
)

func TestAlignedIsAlignedAndItsOwn(t *testing.T) {
	for _, n := range []int{1, 9, 1<<16 - 1, 1 << 16, 5<<20 + 3} {
		a, b := Aligned(n), Aligned(n)
		a[0], a[n-1], b[0], b[n-1] = 1, 1, 2, 2
		if len(a) != n || uintptr(unsafe.Pointer(&a[0]))%unsafe.Alignof(uint64(0)) != 0 || a[0] != 1 || a[n-1] != 1 {
			t.Errorf("%d bytes: %d at %p", n, len(a), a)
		}
	}
}
