package breach

import (
	"context"

	"github.com/gridflood/gridflood/internal/progress"
)

// workMeter counts work, mostly in links looked at. Budgets are set in that unit and
// not in time, so that answers repeat. It also looks out for cancellation, after
// which every search returns early with a result that is not to be trusted.
type workMeter struct {
	progress.Counter
	report func(done float64)

	// The present stage takes the progress from one share to another.
	from, to, shown float64
	began, expected int64
}

func newWorkMeter(ctx context.Context, report func(done float64)) *workMeter {
	m := &workMeter{report: report}
	m.Counter = progress.New(ctx, func(done int64) {
		work := float64(done - m.began)
		m.show(m.from + (m.to-m.from)*work/(work+float64(m.expected)/2+1))
	})
	return m
}

// spend returns false once the context is done.
func (m *workMeter) spend(work int) bool { return m.Add(work) == nil }

func (m *workMeter) stopped() bool { return m.Err() != nil }

// stage begins a stage that ends at the given share of the whole.
func (m *workMeter) stage(end float64, expectedWork int64) {
	m.from, m.to, m.began, m.expected = m.to, max(end, m.to), m.Done(), expectedWork
}

func (m *workMeter) show(done float64) {
	if m.report != nil && done > m.shown {
		m.shown = done
		m.report(done)
	}
}
