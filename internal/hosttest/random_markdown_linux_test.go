package hosttest

import (
	"fmt"
	"strings"

	"ocvet/internal/source"
)

// yaml writes a JSON value as YAML, in block style where it can.
func (g *generator) yaml(n *source.Node, indent string) string {
	if len(n.Items) == 0 || indent != "" && g.chance(15) {
		return " " + g.inlineYAML(n)
	}
	var out strings.Builder
	for _, item := range n.Items {
		if g.fault() && g.chance(30) {
			indent = g.pick("\t", indent+" ", indent+"\t")
		}
		head := "-"
		if item.Key != nil {
			head = g.inlineYAML(item.Key) + ":"
		}
		out.WriteString("\n" + indent + head + g.yaml(item, indent+"  "))
	}
	return out.String()
}

// inlineYAML leaves a word unquoted, and by mistake other strings too.
func (g *generator) inlineYAML(n *source.Node) string {
	if !n.Is(source.String) || n.Text == "" {
		return n.Source()
	}
	if strings.Trim(n.Text, "abcdefghijklmnopqrstuvwxyz") == "" || g.fault() {
		return n.Text
	}
	return n.Source()
}

// unique returns a new number each time.
func (g *generator) unique() int {
	g.serial++
	return g.serial
}

func (g *generator) markdown(frontmatter string) string {
	// V1 caches files by their text, so no two are the same.
	text := fmt.Sprintf("---%s\n---\nBody %d.\n", frontmatter, g.unique())
	if g.chance(15) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if g.chance(25) {
		return g.pick(source.BOM, source.BOM, "\n", "text\n") + text
	}
	return text
}

func (g *generator) agentFile() string {
	members := g.agentMembers(g.chance(60))
	if g.chance(15) {
		members = append(members, fmt.Sprintf(`"name": "named%d"`, g.unique()))
	}
	frontmatter := ""
	if len(members) > 0 {
		frontmatter = g.yaml(parseJSON(braced(members)).Root, "")
	}
	if g.chance(40) {
		frontmatter += g.pick("\nvariant: fast", "\n# a comment", "\nvariant: Use when: asked")
	}
	return g.markdown(frontmatter)
}

func (g *generator) skillFile() string {
	name := g.pick(append([]string{"1.5", "2026-01-02", `"9"`, "Other Name", "[a]"}, skillIDs...)...)
	description := g.pick("Does it.", "Does it.", "Use when: asked", "", ">\n  Folded\n  text", `"Say "hi""`,
		"a # b", "`x` y", "'it''s'")
	extra := g.pick("", "\nlicense: MIT", "\nname: again",
		"\ndisable-model-invocation: "+g.pick("true", "no", "1", "maybe"),
		"\nmetadata:\n  opencode/autoinvoke: "+g.pick("true", `"off"`))
	return g.markdown(strings.Join(g.some(75, "\nname: "+name, "\ndescription: "+description, extra), ""))
}
