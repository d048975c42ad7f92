package migrate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// surroundings returns what differs beside rules and agents, and that no rewriting changes.
// It leaves out the skills and the files that an earlier stage had too.
func (c *converter) surroundings() []remark {
	s := c.stage
	found := slices.Concat(s.fileRemarks(), s.codeRemarks())
	skills := skillSets{v1: s.v1.Skills, v2: s.asIs.Skills, mixed: s.mixed()}
	if !c.surveyedSkills[skills] {
		c.surveyedSkills[skills] = true
		found = append(found, s.skillRemarks(c.Crossing)...)
	}
	for _, layer := range s.v1.Layers {
		if !s.isMigrated(layer) && !c.surveyedLayers[layer] {
			c.surveyedLayers[layer] = true
			found = append(found, slices.Concat(pluginRemarks(layer), commandRemarks(layer))...)
		}
	}
	for _, dir := range s.ownFolders() {
		found = append(found, s.instructionRemarks(dir)...)
	}
	return found
}

// skillSets is all that the remarks about a stage's skills depend on.
type skillSets struct {
	v1, v2 *registry.Registry
	mixed  bool
}

func (s *stage) skillRemarks(crossing *prove.Crossing) []remark {
	var found []remark
	known := map[string]bool{}
	for _, skill := range s.v1.Skills.Skills {
		known[skill.Entry.Real] = true
		lost := remark{subject: "skill", at: skill.At(), request: opencode.SkillRequest(skill.ID)}
		switch id, loads := crossing.SkillOnV2(skill.ID); {
		case skill.File == nil:
		case !loads:
			lost.kind = Stricter
			lost.message = fmt.Sprintf("V2 does not load the skill %q", skill.ID)
			lost.advice = "give it a folder of its own, with a name that no other skill's has, right under skills"
			found = append(found, lost)
		case id != skill.ID:
			lost.kind = note
			lost.message = fmt.Sprintf("V2 knows the skill %q as %q, by its folder", skill.ID, id)
			found = append(found, lost)
		}
	}
	for _, twin := range s.v1.Skills.Twins {
		known[twin.Loser.Entry.Real] = true
	}
	for _, skill := range s.asIs.Skills.Skills {
		if skill.File != nil && !known[skill.Entry.Real] && !s.mixed() {
			found = append(found, remark{
				kind: Looser, subject: "skill", at: skill.At(), request: opencode.SkillRequest(skill.ID),
				message: fmt.Sprintf("V2 loads this as the skill %q, and V1 did not load it", skill.ID),
				advice:  "if it is not meant to be one, move it or run ocvet disable",
			})
		}
	}
	return found
}

// fileRemarks lists the configs that only one generation finds.
func (s *stage) fileRemarks() []remark {
	var found []remark
	onlyIn := func(one, other *opencode.Setup, kind Kind, message string) {
		read := map[string]bool{}
		for _, layer := range other.Layers {
			read[layer.Entry.Real] = true
		}
		for _, layer := range one.Layers {
			isListedApart := layer.Entry.Name == oldConfigName || layer.Entry.Path == permissionVariable
			if layer.IsConfig() && !read[layer.Entry.Real] && !isListedApart && !s.isGlobal() {
				found = append(found, remark{
					kind: kind, subject: "file", at: layer.Doc.File.Start(), request: settingRequest(layer.Entry.Name),
					message: message, advice: "move its settings to where they are meant to apply",
				})
			}
		}
	}
	onlyIn(s.v1, s.asIs, Manual, "V2 does not read this config when it starts here; only its rules are carried over")
	onlyIn(s.asIs, s.v1, Manual, "V2 reads this config when it starts here, and V1 did not")
	return found
}

const portPlugin = "V2 loads a plugin only if its default export has an id and a setup function"

func pluginRemarks(layer *opencode.Layer) []remark {
	var found []remark
	for _, plugin := range layer.Setting("plugin").Elements() {
		name := plugin.Written()
		if pair := plugin.Elements(); len(pair) > 0 {
			name = pair[0].Written()
		}
		found = append(found, remark{
			kind: Manual, subject: "plugin", at: plugin.Span, message: portPlugin,
			request: policy.Request{Action: opencode.UsePlugin, Resource: secrets.Mask(name)},
			advice:  "use a release that is made for V2, or remove it; whatever it blocked on V1 is open until then",
		})
	}
	return found
}

// commandRemarks looks at a Markdown command, which V2 reads as it is but for a few keys.
func commandRemarks(layer *opencode.Layer) []remark {
	if layer.Kind != opencode.CommandFile {
		return nil
	}
	var found []remark
	id := layer.ID
	root := layer.Doc.Root
	add := func(at *source.Node, message, advice string) {
		found = append(found, remark{
			kind: Manual, subject: "command", at: at.Extent(), message: message, advice: advice,
			request: policy.Request{Action: "command", Resource: id},
		})
	}
	if name := root.Get("name"); name.Is(source.String) && name.Text != id {
		add(name, fmt.Sprintf("V2 names a command by its path, so %q is %q there", name.Text, id), "rename the file")
	}
	if model := root.Get("model"); model.Is(source.String) && !isModelID(model.Text) {
		add(model, "V2 drops a command whose model is not provider/model", "mend the model, or remove it")
	}
	if variant := root.Get("variant"); variant != nil {
		add(variant, "V2 ignores a command's variant", variantAdvice)
	}
	return found
}

// codeRemarks lists the plugins and the custom tools of the config folders.
func (s *stage) codeRemarks() []remark {
	tree := s.v1.Tree()
	var found []remark
	for _, script := range s.scriptsIn("plugin", "plugins") {
		code, _ := tree.Read(script) // one that cannot be read is listed all the same
		if !strings.Contains(code.Text, "export default") || !strings.Contains(code.Text, "setup") {
			found = append(found, remark{
				kind: Manual, subject: "plugin", at: tree.Stub(script).Start(), message: portPlugin,
				request: policy.Request{Action: opencode.UsePlugin, Resource: script.Name},
				advice:  "port its code; whatever it blocked on V1 is open until then",
			})
		}
	}
	for _, script := range s.scriptsIn("tool", "tools") {
		found = append(found, remark{
			kind: Manual, subject: "tool", at: tree.Stub(script).Start(), message: "V2 loads no custom tools from this folder",
			request: policy.Request{Action: "tool", Resource: script.Name},
			advice:  "add the tool from a plugin",
		})
	}
	return found
}

func (s *stage) scriptsIn(folders ...string) []workspace.Entry {
	return slices.DeleteFunc(s.v1.FilesIn(folders...), func(entry workspace.Entry) bool {
		extension := filepath.Ext(entry.Name)
		return extension != ".js" && extension != ".ts" || s.migrated[filepath.Dir(filepath.Dir(entry.Path))]
	})
}

// instructionRemarks finds a CLAUDE.md that V1 read for want of an AGENTS.md.
func (s *stage) instructionRemarks(dir workspace.Entry) []remark {
	tree := s.v1.Tree()
	fallbacks := []workspace.Entry{tree.Child(dir, "CLAUDE.md")}
	if s.isGlobal() {
		fallbacks = nil
		for _, home := range s.v1.SearchPath.Homes {
			fallbacks = append(fallbacks, tree.Find(home, ".claude/CLAUDE.md"))
		}
	}
	if dir.Name == ".opencode" || tree.Child(dir, "AGENTS.md").Kind != workspace.Missing {
		return nil
	}
	var found []remark
	for _, fallback := range fallbacks {
		if fallback.Kind == workspace.File {
			found = append(found, remark{
				kind: Manual, subject: "instructions", at: tree.Stub(fallback).Start(), request: settingRequest("instructions"),
				message: "V1 read this file for want of an AGENTS.md, and V2 does not",
				advice:  `name it under "instructions"`,
			})
		}
	}
	return found
}
