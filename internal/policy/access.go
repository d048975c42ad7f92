package policy

// Access is all that decides the requests of one agent: its rules, and gates.
// A gate is a list of policies. It denies a request if its last match does, and
// it never grants one.
type Access struct {
	Rules *List
	Gates []*List
	// Unmatched is the effect when no rule matches.
	Unmatched Effect
	// Approvals, if there are any, turn an ask into an allow where one of them matches.
	Approvals *List
}

const (
	// NoGate is the Gate of a decision that a rule made.
	NoGate = -1
	// Approved is the Gate of a decision that an approval made.
	Approved = -2
)

// Decision is an effect and what gave it: entry Index of gate Gate or, for
// NoGate and Approved, of the rules and the approvals.
type Decision struct {
	Effect Effect
	Gate   int
	Index  int
}

// isRule reports whether a rule made the decision, so that Index is its place.
func (d Decision) isRule() bool { return d.Gate == NoGate && d.Index != NoRule }

// Decide answers one request.
func (a Access) Decide(r Request) Decision { return a.decide(r.normalized(), nil) }

func (a Access) decide(normalized Request, m *meter) Decision {
	for g, gate := range a.Gates {
		if i := gate.last(normalized, NoRule, m); i != NoRule && gate.Rules[i].Effect == Deny {
			return Decision{Effect: Deny, Gate: g, Index: i}
		}
	}
	decision := Decision{Effect: a.Unmatched, Gate: NoGate, Index: a.Rules.last(normalized, NoRule, m)}
	if decision.Index != NoRule {
		decision.Effect = a.Rules.Rules[decision.Index].Effect
	}
	if decision.Effect == Ask && a.Approvals != nil {
		if i := a.Approvals.last(normalized, NoRule, m); i != NoRule {
			return Decision{Effect: Allow, Gate: Approved, Index: i}
		}
	}
	return decision
}

// outcome is a region whose requests all get the same decision.
type outcome struct {
	Decision
	scope *Scope // of the deciding entry
	// passed are the requests that earlier gates let by, and list holds the entry.
	passed *Region
	list   *List
}

func (o outcome) region() Region { return o.passed.And(o.list.DecidedBy(o.Index)) }

// outcomes splits all requests by the decision that they get. It returns nil if the meter runs out.
func (a Access) outcomes(m *meter) []outcome {
	all := make([]outcome, 0, len(a.Rules.Rules)+1)
	passing := []Region{{}} // together, the requests that the gates so far let by
	for g, gate := range a.Gates {
		if len(gate.Rules) == 0 {
			continue
		}
		if !m.spend(regionCost * len(passing) * (len(gate.Rules) + 1)) {
			return nil
		}
		for i, entry := range gate.Rules {
			if entry.Effect == Deny {
				decision := Decision{Effect: Deny, Gate: g, Index: i}
				all = appendOutcomes(all, outcome{Decision: decision, scope: entry.Scope, list: gate}, passing)
			}
		}
		passing = gate.letBy(passing)
	}
	if !m.spend(regionCost * len(passing) * (len(a.Rules.Rules) + 1)) {
		return nil
	}
	unmatched := Decision{Effect: a.Unmatched, Gate: NoGate, Index: NoRule}
	all = appendOutcomes(all, outcome{Decision: unmatched, scope: Everything, list: a.Rules}, passing)
	for i, rule := range a.Rules.Rules {
		if rule.Effect != Unknown {
			decision := Decision{Effect: rule.Effect, Gate: NoGate, Index: i}
			all = appendOutcomes(all, outcome{Decision: decision, scope: rule.Scope, list: a.Rules}, passing)
		}
	}
	if a.Approvals != nil {
		return a.Approvals.approve(all, m)
	}
	return all
}

// approve splits each outcome that asks by the approval that matches, if any.
func (l *List) approve(outcomes []outcome, m *meter) []outcome {
	var all []outcome
	for _, o := range outcomes {
		if o.Effect == Ask {
			asked := o.region()
			approvals := l.Overlapping(o.scope)
			if !m.spend(regionCost * len(approvals)) {
				return nil
			}
			for _, i := range approvals {
				decision := Decision{Effect: Allow, Gate: Approved, Index: i}
				all = append(all, outcome{Decision: decision, scope: l.Rules[i].Scope, passed: &asked, list: l})
			}
			unapproved := o.passed.And(l.DecidedBy(NoRule))
			o.passed = &unapproved
		}
		all = append(all, o)
	}
	return all
}

// appendOutcomes adds the outcome once for each region that reaches its list.
func appendOutcomes(all []outcome, o outcome, passing []Region) []outcome {
	for i := range passing {
		o.passed = &passing[i]
		all = append(all, o)
	}
	return all
}

// letBy returns the parts of the regions that the list, as a gate, does not deny.
func (l *List) letBy(regions []Region) []Region {
	var parts []Region
	for i := NoRule; i < len(l.Rules); i++ {
		if i != NoRule && l.Rules[i].Effect != Allow {
			continue
		}
		for _, region := range regions {
			parts = append(parts, region.And(l.DecidedBy(i)))
		}
	}
	return parts
}
