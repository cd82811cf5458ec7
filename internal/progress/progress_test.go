package progress

import (
	"context"
	"slices"
	"testing"
)

func TestCounterLooksOnceAnInterval(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var reports []int64
	c := New(ctx, func(done int64) { reports = append(reports, done) })
	first := c.Add(1)
	cancel()
	got := []error{first, c.Add(interval - 1), c.Add(1), c.Add(1), c.Err()}
	if want := []error{nil, nil, context.Canceled, context.Canceled, context.Canceled}; !slices.Equal(got, want) {
		t.Errorf("the errors are %v, want %v", got, want)
	}
	if !slices.Equal(reports, []int64{1, interval + 1}) || c.Done() != interval+2 {
		t.Errorf("it reported %v of %d", reports, c.Done())
	}
}
