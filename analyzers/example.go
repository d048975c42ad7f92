package analyzers

import (
	"slices"
	"strings"

	"ocvet/registry"
)

// Example is a small repository. Every start makes one for each rule, so its text is put together only on demand.
type Example struct {
	// rules are those of its global config, each as "EFFECT ACTION RESOURCE" with an optional comment.
	rules []string
	files []exampleFile
}

// exampleFile has a path that starts from the global folder, unless it starts with a dot.
type exampleFile struct{ path, text string }

const exampleConfig = "opencode.jsonc"

// Files returns the text of each file, by path.
func (e Example) Files() map[string]string {
	if e.rules != nil {
		e = e.with(exampleConfig, configOf(e.rules))
	}
	files := map[string]string{}
	for _, file := range e.files {
		if !strings.HasPrefix(file.path, ".") {
			file.path = ".config/opencode/" + file.path
		}
		files[file.path] = file.text + "\n"
	}
	return files
}

func configOf(rules []string) string {
	lines := make([]string, len(rules))
	for i, rule := range rules {
		rule, comment, commented := strings.Cut(rule, " // ")
		effect, request, _ := strings.Cut(rule, " ")
		action, resource, _ := strings.Cut(request, " ")
		lines[i] = `    { "action": "` + action + `", "resource": "` + resource + `", "effect": "` + effect + `" }`
		if i < len(rules)-1 {
			lines[i] += ","
		}
		if commented {
			lines[i] += " // " + comment
		}
	}
	return "{\n  \"permissions\": [\n" + strings.Join(lines, "\n") + "\n  ]\n}"
}

// config is an example with a global config.
func config(text string) Example { return Example{}.with(exampleConfig, text) }

// rules is an example whose global config lists rules.
func rules(specs ...string) Example { return Example{rules: specs} }

func (e Example) with(path, text string) Example {
	e.files = append(slices.Clip(e.files), exampleFile{path: path, text: text})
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
