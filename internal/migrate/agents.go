package migrate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/migrate/outline"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// agentKeys are those that V1 knows. It hands any other to the model's provider.
var agentKeys = []string{
	"name", "model", "variant", "prompt", "description", "temperature", "top_p", "mode", "hidden", "color",
	"steps", "maxSteps", "options", "permission", "disable", "tools",
}

// convertAgents brings the entries under agent and mode to agents.
func (c *converter) convertAgents(root *outline.Entry) {
	for _, agent := range root.Get("agent").Children() {
		if ignored := root.Get("agents", agent.Name); ignored != nil {
			ignored.Retire(noEffect)
		}
		c.convertJSONAgent(agent)
	}
	for _, mode := range root.Get("mode").Children() {
		c.convertJSONAgent(mode)
		mode.Set(outline.Text("mode", string(opencode.Primary)))
	}
	root.Get("agent").Rename("agents")
	root.Get("mode").Rename("agents")
}

func (c *converter) convertJSONAgent(agent *outline.Entry) {
	if hasHiddenVariant(agent.Node) {
		c.obstructLogic(agent.Node)
		return
	}
	if name := agent.Get("name"); name != nil && name.Node.Text != agent.Name {
		c.retire(name, note, "")
	}
	agent.Get("name").Remove()
	c.convertAgent(agent)
	agent.Get("prompt").Rename("system")
}

func (c *converter) convertAgentFile() {
	agent := c.file.outline.Root
	if prompt := agent.Get("prompt"); prompt != nil {
		prompt.Retire(noEffect)
	}
	c.followName(agent.Get("name"))
	c.convertAgent(agent)
	agent.Unite()
}

// convertAgent converts what an agent has both in a config and in a frontmatter.
func (c *converter) convertAgent(agent *outline.Entry) {
	if ignored := agent.Get(opencode.V2.RulesKey); ignored != nil {
		c.remarks = append(c.remarks, c.ignoredListRemark(ignored))
		ignored.Retire(noEffect)
	}
	c.convertOptions(agent)
	c.convertRules(agent)
	c.convertModel(agent)
	if color := agent.Get("color"); color != nil && !strings.HasPrefix(color.Node.Text, "#") {
		color.Retire(notOnV2)
	}
	if agent.Get("steps") != nil {
		agent.Get("maxSteps").Remove()
	}
	renameAll(agent, map[string]string{"maxSteps": "steps", "disable": "disabled"})
}

// convertOptions moves all that is meant for the model's provider to the body of the request.
func (c *converter) convertOptions(agent *outline.Entry) {
	var unknown []string
	for _, member := range agent.Node.Entries() {
		if !slices.Contains(agentKeys, member.Name()) && agent.Get(member.Name()) != nil {
			unknown = append(unknown, member.Name())
		}
	}
	// All are found first, since one may be called "request".
	var options []*outline.Entry
	for _, name := range append([]string{"temperature", "top_p"}, unknown...) {
		options = append(options, agent.Get(name))
	}
	agent.Get("options").Rename("request", "body")
	for _, option := range options {
		if option != nil {
			option.Rename("request", "body", option.Name)
		}
	}
	if len(unknown) > 0 {
		c.note(agent.Node.Get(unknown[0]).Head(), "keys that OpenCode does not know are now under request.body, "+
			"which V2 sends to the model's provider as it is; remove those that the provider does not take")
	}
}

const (
	notAModelID   = "Not a provider/model:"
	variantAdvice = "write it after the model, as provider/model#variant"
)

// isModelID reports whether V2 reads a text as a model, with or without a variant.
func isModelID(text string) bool {
	id, variant, hasVariant := strings.Cut(text, "#")
	provider, model, _ := strings.Cut(id, "/")
	return provider != "" && model != "" && (!hasVariant || variant != "" && !strings.Contains(variant, "#"))
}

// hasHiddenVariant reports whether a model and its variant cannot be joined in one string.
func hasHiddenVariant(holder *source.Node) bool {
	model, variant := holder.Get("model"), holder.Get("variant")
	return model != nil && variant != nil && (model.Is(source.Opaque) || variant.Is(source.Opaque))
}

// convertModel joins an agent's or a command's model and variant. V2 drops the
// whole entry for a model that it cannot read, so such a one becomes a comment.
func (c *converter) convertModel(holder *outline.Entry) {
	model, variant := holder.Get("model"), holder.Get("variant")
	switch {
	case model != nil && model.Node.Substituted:
		c.note(model.From, "V2 drops this whole entry, with any rules in it, if its model is not provider/model")
	case model != nil && !isModelID(model.Node.Text):
		c.note(model.From, "this model is now a comment, since V2 takes only provider/model")
		model.Retire(notAModelID)
		model = nil
	}
	switch {
	case variant == nil:
	case model == nil || !model.Node.Substituted && !isModelID(model.Node.Text+"#"+variant.Node.Text):
		c.remarks = append(c.remarks, remark{
			kind: Manual, subject: "setting", at: variant.From, request: settingRequest(variant.Node.Path()),
			message: "V2 takes a variant only together with a model", advice: variantAdvice,
		})
		variant.Retire(notOnV2)
	default:
		start := strings.TrimSuffix(outline.JSON(model.Node), `"`)
		model.Become(outline.Literal("", start+"#"+outline.JSON(variant.Node)[1:]))
		variant.Remove()
	}
}

// followName gives an agent's file the name in its frontmatter. V2 names an agent
// by its path, and rules, prompts and commands that ocvet cannot see use the name.
func (c *converter) followName(name *outline.Entry) {
	if name == nil {
		return
	}
	id, wanted := c.layer.ID, name.Node.Text
	if id == wanted {
		name.Remove()
		return
	}
	moved := c.moveAgent(id, wanted)
	c.remarks = append(c.remarks, remark{
		kind: Manual, subject: "agent", at: name.From, carried: moved, request: agentRequest(id),
		message: fmt.Sprintf("V2 names an agent by its path, so %q is %q there", wanted, id),
		advice:  "rename the file, or use the new name in rules, commands and prompts",
	})
	if moved {
		name.Remove()
	} else {
		name.Retire("V2 names an agent by its path:")
	}
}

func (c *converter) moveAgent(id, name string) bool {
	isFileName := name != "" && !strings.HasPrefix(name, ".") && !strings.ContainsAny(name, "/\\:*?\"<>|\n\r\t")
	prefix, _, isUsual := strings.Cut(filepath.Base(c.file.real), filepath.Base(id)+".md")
	if !isFileName || !isUsual || c.file.linked || c.file.old.Template || c.isContested(name) {
		return false
	}
	// The file goes to the top of its agent folder, which no link may lie below.
	reached, onDisk := filepath.Dir(c.layer.Entry.Path), filepath.Dir(c.file.real)
	path := filepath.Dir(c.file.path)
	for range strings.Count(id, "/") {
		if c.tree.LinkTarget(reached) != "" {
			return false
		}
		reached, onDisk, path = filepath.Dir(reached), filepath.Dir(onDisk), filepath.Dir(path)
	}
	fileName := prefix + name + ".md"
	return c.move(c.file, filepath.Join(path, fileName), filepath.Join(onDisk, fileName))
}

// isContested reports whether another file of the same folder has the name too.
// V1 then takes either, so only the owner can say which is meant.
func (c *converter) isContested(name string) bool {
	return slices.ContainsFunc(c.stage.v1.Layers, func(other *opencode.Layer) bool {
		return other != c.layer && !other.IsConfig() && other.Folder == c.layer.Folder && declares(other, name)
	})
}

func declares(layer *opencode.Layer, agentID string) bool {
	return slices.ContainsFunc(layer.Declarations, func(d *opencode.Declaration) bool { return d.ID == agentID })
}
