package policy

import "slices"

// actionClass is the requests of one named action, or those of all the others.
// A diff gives examples for each class.
type actionClass struct {
	// name is the action after a colon, since an action may be empty. It is ""
	// for all the others.
	name   string
	scope  *Scope
	region Region
}

// mayHold is a quick test: false means that no request of the scope is in the class.
func (c actionClass) mayHold(scope *Scope) bool {
	if c.name == "" && scope.Action != nil && scope.Action.IsLiteral() {
		return false
	}
	return scope.MayOverlap(c.scope)
}

// actionClasses has a class for each known action, and for each that a rule spells out.
func (p *Prover) actionClasses(known []string, lists ...*List) []actionClass {
	names := slices.Clone(known)
	for _, list := range lists {
		for _, rule := range list.Rules {
			if rule.Action.IsLiteral() {
				names = append(names, rule.Action.text)
			}
		}
	}
	var classes []actionClass
	var named []*Scope
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] {
			continue
		}
		seen[name] = true
		scope := p.ActionScope(restore(name))
		named = append(named, scope)
		classes = append(classes, actionClass{name: ":" + name, scope: scope, region: Within(scope)})
	}
	return append(classes, actionClass{scope: Everything, region: Outside(named...)})
}
