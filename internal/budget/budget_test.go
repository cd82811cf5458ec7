package budget

import (
	"errors"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

func TestARefusalTakesNothing(t *testing.T) {
	b := New(100)
	if err := b.Take("a", 60); err != nil {
		t.Fatal(err)
	}
	err := b.Take("b", 41)
	if e, ok := errors.AsType[*grid.MemoryError](err); !ok || *e != (grid.MemoryError{What: "b", Need: 101, Limit: 100}) || !errors.Is(err, grid.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if b.Return(10); b.Left() != 50 {
		t.Errorf("%d bytes are left, want 50", b.Left())
	}
	if b.Take("c", Bytes(1e300)) == nil || New(0).Take("c", Bytes(1e300)) != nil {
		t.Error("a huge size fits only where there is no limit")
	}
}
