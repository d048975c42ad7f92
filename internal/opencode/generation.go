package opencode

import (
	"maps"
	"slices"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/schema"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// Generation is OpenCode V1 or V2. All that differs between them is in the
// files v1*.go and v2*.go: the data below, and a behaviour.
type Generation struct {
	// Name is "v1" or "v2", and Version the release that the model follows.
	Name, Version string
	// Actions are those of the built-in tools.
	Actions []string
	// Shell and Subagent are the two actions that the generations name differently.
	Shell, Subagent string
	// Misnamed maps actions that no request has to the one that was meant.
	Misnamed map[string]string
	// Retired are actions of tools that this generation does not have.
	Retired []string
	// RulesKey holds the top-level rules in this generation's own dialect.
	RulesKey string
	// PlanFiles is a pattern for the files that the plan agent may write.
	PlanFiles string
	// terminalFiles are the names of the terminal interface's own config.
	terminalFiles []string
	// Closing are the denies that end every agent's rules.
	Closing []*Rule
	Skills  registry.Convention

	// strict is set if it refuses to start on a bad value, rather than drop it.
	strict bool
	// RelativePaths is set if read and edit never see an absolute path.
	RelativePaths bool
	// MergesByKey is set if a key keeps the place that an earlier file gave it.
	MergesByKey bool
	// CallsPrimaryAgents is set if an agent can hand work to a primary agent too.
	CallsPrimaryAgents bool
	// SubagentsNeedOwnRule is set if a subagent can hand work on only with a rule whose action is exactly Subagent.
	SubagentsNeedOwnRule bool
	// AttachesMentions is set if an @path in the prompt for a subagent is read with no request.
	AttachesMentions bool
	// LoadsToolFiles is set if the files in a tools folder become tools.
	LoadsToolFiles bool
	// PluginsAreFolders is set if a path in the list of plugins must be a folder.
	PluginsAreFolders bool
	// SavesApprovals is set if an answer of "always" outlasts the session.
	SavesApprovals bool

	builtinSkills []*registry.Skill
	// pluginPathStarts are the starts of a listed plugin that make it a path.
	pluginPathStarts []string
	// localProviders are those that it asks for their models.
	localProviders []string
	// terminalCanAccept is set if the terminal can be told to answer prompts itself.
	terminalCanAccept bool
	// newAgentMode is the mode of an agent whose files give none.
	newAgentMode Mode
	behaviour
}

// behaviour is what a generation does in its own way, from finding files to making requests.
type behaviour interface {
	// search lists the files that it reads, earliest first, and the folders that it searches.
	search(f finder) ([]file, []ConfigFolder)
	// terminalFolders are where the terminal interface looks for its own config.
	terminalFolders(f finder) []workspace.Entry
	// sharedSkills lists the skill folders of other tools that it searches, weakest first.
	sharedSkills(f finder) []registry.Source
	// skillPaths returns the values of the skills key that count.
	skillPaths(layers []*Layer) []*source.Node

	// retriesEscaped reports whether a config that a variable's value breaks is read again with it escaped.
	retriesEscaped() bool
	// skipsEmpty reports whether an empty file of the kind is passed over.
	skipsEmpty(kind FileKind) bool
	configShape() *schema.Shape
	commandFileShape() *schema.Shape
	terminalShape() *schema.Shape
	// agentFileShape returns the shape for frontmatter that is being typed.
	agentFileShape(root *source.Node) *schema.Shape
	// foreignKeys are the config keys of the other generation's dialect.
	foreignKeys() []string
	// refusesKey reports whether a key is not merely ignored, and has a fact of its own.
	refusesKey(l *Layer, value *source.Node) bool
	// readConfig reads the agents and rules that only this generation finds in a valid config.
	readConfig(l *Layer)
	// takesFrontmatter reports whether a Markdown file is read on, once its frontmatter is parsed or fails to.
	takesFrontmatter(doc *source.Document) bool
	// nameOf returns the name of the agent or command that a Markdown file declares.
	nameOf(l *Layer) string
	// readAgentFile returns nil if the frontmatter is rejected.
	readAgentFile(l *Layer) *Declaration
	// keyedAction returns the action that a key in V1's dialect gives.
	keyedAction(key string) string
	// Expand replaces a leading ~ or $HOME in a pattern, where this generation does.
	Expand(action, pattern, home string) string

	// assemble fills in the top-level rules, the policies and the agents.
	assemble(a *assembly, s *Setup)
	// subagentDepth returns the setting that counts, or nil.
	subagentDepth(layers []*Layer) *source.Node
	// primaryTools returns the list of actions that subagents are denied, or nil.
	primaryTools(layers []*Layer) *source.Node
	// server makes one MCP server of all that the files say of it.
	server(entries Entries) Server
	// ListHiding returns the whitelist or the blacklist that hides a provider's model, or nil.
	ListHiding(p Provider, model string) *source.Node
	// LeavesNoRoom reports whether a model's limits are known to make it compact after every answer.
	LeavesNoRoom(limit *source.Node) bool

	// splitLine takes a shell line apart.
	splitLine(line string) shellParts
	// openedPath returns the full path that a file tool opens, given the one that was typed.
	openedPath(s *Setup, typed string) string
	// fileResource returns how read and edit rules see a full path.
	fileResource(s *Setup, path string) string
}

// Named returns the generation with the name, or nil.
func Named(name string) *Generation {
	return map[string]*Generation{V1.Name: V1, V2.Name: V2}[name]
}

// Other returns the generation that this is not.
func (g *Generation) Other() *Generation {
	if g == V1 {
		return V2
	}
	return V1
}

func (g *Generation) String() string { return strings.ToUpper(g.Name) }

// Action returns this generation's name for an action named as either does.
func (g *Generation) Action(name string) string {
	if meant, ok := g.Misnamed[name]; ok {
		return meant
	}
	return name
}

// Meant returns the action that a name stands for or is a slip for, or "".
func (g *Generation) Meant(name string) string {
	return g.Action(spelling.Closest(name, slices.Concat(g.Actions, slices.Sorted(maps.Keys(g.Misnamed)))))
}

// NeverAsked returns the requests that no agent of this generation makes.
func (g *Generation) NeverAsked() []*policy.Scope {
	// No action has a colon, which is what joins it to the resource in a policy.
	scopes := []*policy.Scope{policy.NewScope("*:*", "*")}
	for _, name := range []string{"bash", "shell", "task", "subagent", "write", "patch", "apply_patch"} {
		if g.Misnamed[name] != "" {
			scopes = append(scopes, policy.NewScope(name, "*"))
		}
	}
	for _, action := range UseActions {
		scopes = append(scopes, policy.NewScope(action, "*"))
	}
	return scopes
}

// PathActions are the actions whose resource is a path.
var PathActions = []string{"read", "edit", "external_directory"}

// IsFileAction reports whether an action's resource is the path of one file.
func IsFileAction(action string) bool { return action == "read" || action == "edit" }
