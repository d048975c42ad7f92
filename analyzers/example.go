package analyzers

import (
	"strings"

	"ocvet/registry"
)

// Example is a small repository: the text of each file, by path.
type Example map[string]string

const exampleFolder = ".config/opencode/"

// config is an example with a global config.
func config(text string) Example { return Example{exampleFolder + "opencode.jsonc": text + "\n"} }

// rules is an example whose config lists rules, each given as "EFFECT ACTION
// RESOURCE" with an optional comment.
func rules(specs ...string) Example {
	lines := make([]string, len(specs))
	for i, spec := range specs {
		spec, comment, commented := strings.Cut(spec, " // ")
		effect, request, _ := strings.Cut(spec, " ")
		action, resource, _ := strings.Cut(request, " ")
		lines[i] = `    { "action": "` + action + `", "resource": "` + resource + `", "effect": "` + effect + `" }`
		if i < len(specs)-1 {
			lines[i] += ","
		}
		if commented {
			lines[i] += " // " + comment
		}
	}
	return config("{\n  \"permissions\": [\n" + strings.Join(lines, "\n") + "\n  ]\n}")
}

// with adds a file. Its path starts from the global folder, unless it starts with a dot.
func (e Example) with(path, text string) Example {
	if !strings.HasPrefix(path, ".") {
		path = exampleFolder + path
	}
	e[path] = text + "\n"
	return e
}

// withSkill adds a skill in the folder pdf.
func (e Example) withSkill(name string) Example {
	return e.with("skills/pdf/SKILL.md", "---\nname: "+name+"\ndescription: Reads PDF files.\n---")
}

// withRecord adds a sidecar that records a deny of the skill.
func (e Example) withRecord(id string) Example {
	record := `{ "id": "` + id + `", "effect": "deny", "file": "opencode.jsonc" }`
	return e.with(registry.SidecarName, `{ "version": 1, "rules": [`+record+`] }`)
}
