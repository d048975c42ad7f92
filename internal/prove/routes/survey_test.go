package routes

import (
	"fmt"
	"slices"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

func openersIn(bypasses []Bypass) []string {
	var patterns []string
	for _, bypass := range bypasses {
		for _, route := range bypass.Routes {
			if route.Kind == Shell {
				patterns = append(patterns, route.Rule.Resource)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(patterns)))
}

// A survey cuts corners, but must find every opener and every restriction that a full search does.
func TestSurveyAgreesWithAFullSearch(t *testing.T) {
	rules := []string{"allow bash cat *", "allow bash sed *", "allow bash git *", "allow bash kubectl *"}
	for i := range 3 * mostThorough {
		rules = append(rules, fmt.Sprintf("deny read *.k%d", i), fmt.Sprintf("deny bash frob%d *", i))
	}
	rules = append(rules, "deny bash kubectl delete *")
	for _, generation := range generations {
		search := load(t, generation, locked(rules...))
		var full []Bypass
		restrictions := map[*opencode.Rule]bool{}
		for _, bypass := range search.Bypasses(search.setup.Agent("build")) {
			if bypass.Rule.Plain() {
				full = append(full, bypass)
				restrictions[bypass.Rule] = true
			}
		}
		if len(openersIn(full)) == 0 {
			t.Fatalf("%s: a full search finds no opener to compare", generation)
		}
		finder := NewFinder()
		if got, want := openersIn(finder.Survey(search.setup)), openersIn(full); !slices.Equal(got, want) {
			t.Errorf("%s: the survey finds %q, and a full search %q", generation, got, want)
		}
		if got := finder.CountBypassed([]*opencode.Setup{search.setup}); got != len(restrictions) {
			t.Errorf("%s: the survey counts %d restrictions, and a full search %d", generation, got, len(restrictions))
		}
	}
}

func TestSurveyOfProjectsThatShareAGlobalFile(t *testing.T) {
	c := hosttest.Case{Files: map[string]string{
		".config/opencode/opencode.json": locked("deny read *.pem", "allow bash sed *"),
		"plain/opencode.json":            "{}",
		"opens/opencode.json":            "{" + permission("allow bash head *") + "}",
		"restricts/opencode.json":        "{" + permission("deny edit ledger/*") + "}",
	}}
	m := c.LayOut(t)
	tree, _, err := workspace.OpenMachine(m.Cwd, m.Getenv)
	hosttest.Must(t, err)
	loader := opencode.NewLoader(tree)
	finder := NewFinder()
	for _, project := range []struct{ name, opener string }{
		{name: "plain", opener: "sed *"}, {name: "opens", opener: "head *"}, {name: "restricts", opener: "sed *"},
	} {
		_, path, err := workspace.OpenMachine(m.Path(project.name), m.Getenv)
		hosttest.Must(t, err)
		setup := loader.Load(path, opencode.Choice{Generation: opencode.V2})
		if got := openersIn(finder.Survey(setup)); !slices.Equal(got, []string{project.opener}) {
			t.Errorf("%s: got %q", project.name, got)
		}
	}
}
