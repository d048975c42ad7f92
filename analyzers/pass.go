package analyzers

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Pass is one analyzer's look at one setup.
type Pass struct {
	*opencode.Setup
	*digest
	*run
	analyzer *Analyzer
}

// as returns the same look at the setup for another analyzer.
func (p Pass) as(analyzer *Analyzer) *Pass {
	p.analyzer = analyzer
	return &p
}

// Report records a finding. Its level defaults to the rule's.
func (p *Pass) Report(f finding.Finding) {
	f.Rule = p.analyzer.ID
	f.Itemised = slices.Contains(matterAnywhere, f.Rule)
	f.Level = cmp.Or(f.Level, p.analyzer.Level)
	p.findings = append(p.findings, &f)
}

// ReportRule records a finding about a rule, at the rule.
func (p *Pass) ReportRule(r *opencode.Rule, f finding.Finding) {
	f.At = r.At()
	f.Subjects = append(f.Subjects, r.At())
	f.Detail = r.Agent + " " + writtenAction(r)
	p.Report(f)
}

// rootIn returns the root for the findings that are one mistake in one container. It is at the first of them.
func (p *Pass) rootIn(container *source.Node, at source.Span, message, advice string) *finding.Root {
	first := lazy.Remember(p.firstIn, container, func() source.Span { return at })
	return &finding.Root{At: first, Message: message, Advice: advice}
}

// writtenAction is a rule's action as its file spells it, whichever generation reads it.
func writtenAction(r *opencode.Rule) string {
	if r.ActionNode == nil || r.ActionNode.Substituted {
		return r.Action
	}
	return r.ActionNode.Text
}

// agentOf returns the agent that something is written for. It is nil if that
// agent does not load.
func (p *Pass) agentOf(id string) *opencode.Agent {
	if id == "" {
		return p.ordinary
	}
	return p.Declared(id)
}

// decide returns the effect of a request for an agent, and the rule that gives it.
func (p *Pass) decide(agent *opencode.Agent, request policy.Request) (policy.Effect, *opencode.Rule) {
	decision := p.prover.Decide(agent.Access, request)
	return decision.Effect, p.Decider(agent, decision)
}

// decides reports whether the rule is the one that decides a request for an agent.
func (p *Pass) decides(r *opencode.Rule, agent *opencode.Agent, request policy.Request) bool {
	_, decider := p.decide(agent, request)
	return decider == r
}

// example returns a request of the scope that reads well, and that gets the same decision as the given one.
func (p *Pass) example(agent *opencode.Agent, scope *policy.Scope, like policy.Request) policy.Request {
	decision := p.prover.Decide(agent.Access, like)
	for _, example := range scope.Examples() {
		if p.prover.Decide(agent.Access, example) == decision {
			return example
		}
	}
	return like
}

// asked leaves out the requests that the host never makes.
func (p *Pass) asked() policy.Region {
	if _, known := p.askedBy[p.Generation]; !known {
		p.askedBy[p.Generation] = policy.Outside(p.Generation.NeverAsked()...)
	}
	return p.askedBy[p.Generation]
}

// isGated reports whether a policy denies a request, whatever the rules say.
func (p *Pass) isGated(request policy.Request) bool {
	gatesOnly := policy.Access{Rules: policy.NewList(nil), Gates: p.ordinary.Access.Gates}
	return p.prover.Decide(gatesOnly, request).Gate != policy.NoGate
}

// contextOf says where a rule's pattern stands, if it is for the action.
func (p *Pass) contextOf(r *opencode.Rule, action string) intent.Context {
	c := intent.Context{
		Action:     action,
		Effect:     r.Effect,
		Generation: p.Generation,
		Home:       p.SearchPath.Home,
		InMarkdown: !r.Layer.IsConfig(),
	}
	if project := p.SearchPath.Worktree; project != "" && r.Layer.Folder != p.ConfigDir.Path {
		if workspace.Holds(project, r.Layer.Folder) {
			c.Project = filepath.ToSlash(project)
			c.Subfolder, c.Find = p.projectOf(r.Layer)
		}
	}
	return c
}

// projectOf returns the path from the git root to a file's project, and a way to look into that project.
func (p *Pass) projectOf(layer *opencode.Layer) (subfolder string, find func(string) workspace.Kind) {
	for _, dir := range slices.Backward(p.SearchPath.Projects) {
		if layer.Folder == dir.Path || layer.Folder == filepath.Join(dir.Path, ".opencode") {
			return p.FromGitRoot(dir.Path), func(path string) workspace.Kind { return p.Tree().Find(dir, path).Kind }
		}
	}
	return "", nil
}

// precedes reports whether one file loads before another, and in another folder.
func (p *Pass) precedes(a, b *opencode.Layer) bool {
	return a.Folder != b.Folder && slices.Index(p.Layers, a) < slices.Index(p.Layers, b)
}

// outcome says what becomes of a request, for an agent if one is named.
func outcome(request policy.Request, effect policy.Effect, agent string) string {
	text := opencode.Showable(request).String() + " " + effect.Outcome()
	if agent != "" {
		text += fmt.Sprintf(" for agent %q", agent)
	}
	return text
}

// undisturbed reports whether no rule in between could give a request of r
// another effect.
func undisturbed(r *opencode.Rule, between []*opencode.Rule) bool {
	return !slices.ContainsFunc(between, func(other *opencode.Rule) bool {
		return other.Unknown || other.Effect != r.Effect && other.MayOverlap(r.Scope)
	})
}

// nameAndDescription returns what an agent's owner says that it is for.
func (p *Pass) nameAndDescription(agent string) string {
	about := agent
	for _, layer := range p.Layers {
		for _, declaration := range layer.Declarations {
			if declaration.ID == agent {
				about += "\n" + declaration.Entry.Get("description").Str()
			}
		}
	}
	return about
}
