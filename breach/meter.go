package breach

import "context"

// meter counts work, mostly in links looked at. Budgets are set in that unit and
// not in time, so that answers repeat. It also looks out for cancellation, after
// which every search returns early with a result that is not to be trusted.
type meter struct {
	ctx    context.Context
	report func(done float64)

	spent, nextLook int64
	stopped         bool

	// The present stage takes the progress from one share to another.
	from, to, shown float64
	began, expected int64
}

// spend returns false once the context is done.
func (m *meter) spend(work int) bool {
	m.spent += int64(work)
	if m.spent >= m.nextLook {
		m.look()
	}
	return !m.stopped
}

func (m *meter) look() {
	m.nextLook = m.spent + 1<<16
	m.stopped = m.ctx.Err() != nil
	work := float64(m.spent - m.began)
	m.show(m.from + (m.to-m.from)*work/(work+float64(m.expected)/2+1))
}

// stage begins a stage that ends at the given share of the whole.
func (m *meter) stage(end float64, expectedWork int64) {
	m.from, m.to, m.began, m.expected = m.to, max(end, m.to), m.spent, expectedWork
}

func (m *meter) show(done float64) {
	if m.report != nil && done > m.shown {
		m.shown = done
		m.report(done)
	}
}
