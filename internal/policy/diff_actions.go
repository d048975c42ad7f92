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

// actionClasses has a class for each known action, for each that a rule spells out, and one for the rest.
type actionClasses struct {
	all []actionClass
	// places holds the index of each named one.
	places map[string]int
}

func (p *Prover) actionClasses(known []string, lists ...*List) actionClasses {
	classes := actionClasses{places: map[string]int{}}
	var named []*Scope
	add := func(name string) {
		if _, seen := classes.places[name]; seen {
			return
		}
		scope := p.ActionScope(restore(name))
		named = append(named, scope)
		classes.places[name] = len(classes.all)
		classes.all = append(classes.all, actionClass{name: ":" + name, scope: scope, region: Within(scope)})
	}
	for _, name := range known {
		add(name)
	}
	for _, list := range lists {
		for _, rule := range list.Rules {
			if rule.Action.IsLiteral() {
				add(rule.Action.text)
			}
		}
	}
	classes.all = append(classes.all, actionClass{scope: Everything, region: Outside(named...)})
	return classes
}

// holding returns the classes that may have a request of the scope.
func (c actionClasses) holding(scope *Scope) []actionClass {
	if !scope.isJoint() {
		if at, isNamed := c.places[scope.Action.text]; isNamed && scope.Action.IsLiteral() {
			return c.all[at : at+1]
		}
	}
	isApart := func(class actionClass) bool { return !scope.MayOverlap(class.scope) }
	return slices.DeleteFunc(slices.Clone(c.all), isApart)
}
