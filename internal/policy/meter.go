package policy

// Work is counted, not timed, so a proof ends the same way on every machine.
// A unit is about five nanoseconds.
const (
	runBudget = 150_000_000
	// scopeBudget is added to that for each different scope, so that a long list is not undecided for its length.
	scopeBudget    = 10_000
	questionBudget = 8_000_000
	stateCost      = 40
	regionCost     = 10
	// changeCost is for what callers do with each change of a diff, and so bounds their memory.
	changeCost = 400
	searchCost = 30
)

// meter counts down the work that is left. A nil meter never runs out.
type meter struct{ left int }

func (m *meter) spend(units int) bool {
	if m == nil {
		return true
	}
	m.left -= units
	return m.left >= 0
}

// add gives more to a meter that has not run out.
func (m *meter) add(units int) {
	if !m.exhausted() {
		m.left += units
	}
}

func (m *meter) exhausted() bool { return m.left < 0 }
