package budget

import (
	"errors"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

func TestAccountRefusesForGood(t *testing.T) {
	a := &Account{What: "it", From: New(200)}
	list := append(Zeroed(a, []int32{7}, 1), Resize[int32](a, nil, 2)...)
	if !Grow(a, &list, 20) || !slices.Equal(list, []int32{0, 0, 0}) || cap(list) != 23 || a.Held() != 100 || a.Err() != nil {
		t.Fatalf("%v has room for %d, and %d bytes are held (%v)", list, cap(list), a.Held(), a.Err())
	}
	if Grow(a, &list, 21) || len(list) != 3 || len(Resize[byte](a, nil, 1)) != 0 {
		t.Error("the account gave more than its budget, or gave again after it refused")
	}
	if e, ok := errors.AsType[*grid.MemoryError](a.Err()); !ok || *e != (grid.MemoryError{What: "it", Need: 285, Limit: 200}) {
		t.Errorf("the error is %v", a.Err())
	}
	if a.Return(a.Held()); a.From.Left() != 200 {
		t.Errorf("%d bytes are left", a.From.Left())
	}
}
