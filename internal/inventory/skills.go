package inventory

import (
	"path"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// deepestScript is how far below a skill's folder scripts are looked for.
const deepestScript = 8

var scriptExtensions = []string{
	".sh", ".bash", ".zsh", ".fish", ".nu", ".ps1", ".bat", ".cmd", ".py", ".rb", ".pl", ".php", ".lua", ".r", ".js",
	".mjs", ".cjs", ".ts", ".mts", ".cts", ".go", ".swift", ".applescript", ".exe", ".jar",
}

func isScriptName(name string) bool {
	return slices.Contains(scriptExtensions, strings.ToLower(path.Ext(name)))
}

// skill lists the scripts in a skill's folder, and the shell lines in its text.
func (l *lister) skill(skill *registry.Skill) {
	if skill.File == nil {
		return
	}
	if l.loading.runsSkillsAsCommands {
		l.skillAsCommand(skill)
	}
	scripts := len(l.entries)
	if skill.Entry.Name == registry.FileName { // a loose file has no folder of its own
		l.scriptsIn(l.Tree().Find(skill.Entry, ".."), skill.ID, 0)
	}
	if len(l.entries) == scripts {
		return
	}
	state := l.skillState(skill.ID)
	for _, script := range l.entries[scripts:] {
		script.State = state
	}
}

func (l *lister) skillAsCommand(skill *registry.Skill) {
	whole, err := l.Tree().Read(skill.Entry) // not kept, as there may be thousands
	if err != nil {
		l.addFile(Command, skill.ID, skill.Entry).Unseen = true
		return
	}
	// A skill's prose is full of @names, and few are meant as files.
	l.templateInFile(skill.ID, whole, shellLinesIn)
}

func (l *lister) skillState(id string) State {
	request := opencode.SkillRequest(id)
	mayLoad := func(agent *opencode.Agent) bool {
		return !agent.Internal() && agent.Access.Decide(request).Effect != policy.Deny
	}
	switch {
	case l.RemovedBy(id) != nil:
		return Blocked
	case slices.ContainsFunc(l.Agents, mayLoad):
		return On
	default:
		return SwitchedOff
	}
}

// scriptsIn lists the scripts in a folder. name is the skill's id and the path from its folder.
func (l *lister) scriptsIn(dir workspace.Entry, name string, depth int) {
	files, _ := l.Tree().List(dir) // an agent could not read it either
	for _, file := range files {
		switch {
		case file.Kind != workspace.Dir && l.isScript(dir, file):
			l.addFile(SkillScript, name+"/"+file.Name, file)
		case file.Kind == workspace.Dir && depth < deepestScript && !isInstalled(file.Name) && !isAbove(file, dir):
			l.scriptsIn(file, name+"/"+file.Name, depth+1)
		}
	}
}

// isInstalled reports whether a folder is one that a package manager fills.
func isInstalled(name string) bool {
	return slices.Contains([]string{"node_modules", "venv", ".venv", "__pycache__"}, name)
}

// isAbove reports whether a link leads back up, which would make the search go round.
func isAbove(linked, dir workspace.Entry) bool { return workspace.Holds(linked.Real, dir.Real) }

func (l *lister) isScript(dir, file workspace.Entry) bool {
	if isScriptName(file.Name) {
		return true
	}
	if path.Ext(file.Name) != "" {
		return false
	}
	if dir.Name == "scripts" || dir.Name == "bin" || file.Kind == workspace.Unknown {
		return true
	}
	text, err := l.Tree().Read(file)
	return err != nil || strings.HasPrefix(text.Text, "#!")
}
