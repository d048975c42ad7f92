package skills

import (
	"fmt"
	"slices"

	"ocvet/internal/access"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/spelling"
	"ocvet/internal/words"
)

// Listing is the answer of list.
type Listing struct {
	Envelope
	CallerAgent struct {
		ID       string `json:"id"`
		Verified bool   `json:"verified"`
	} `json:"callerAgent"`
	Summary struct {
		Total      int `json:"total"`
		Disabled   int `json:"disabled"`
		Ask        int `json:"ask"`
		Diverged   int `json:"diverged"`
		DerivedIDs int `json:"derivedIds"`
	} `json:"summary"`
	Skills          []Row       `json:"skills"`
	RemovedByPolicy []Row       `json:"removedByPolicy"`
	NotLoaded       []NotLoaded `json:"notLoaded"`
	Config          struct {
		File           *string  `json:"file"`
		ConfigDir      *string  `json:"configDir"`
		ConfigDirs     []string `json:"configDirs"`
		HadPermissions bool     `json:"hadPermissions"`
		Notes          []string `json:"notes"`
	} `json:"config"`
	Sidecar struct {
		File  *string `json:"file"`
		OK    bool    `json:"ok"`
		Error *string `json:"error"`
	} `json:"sidecar"`
	Consistency Consistency `json:"consistency"`
}

// NotLoaded is a skill that is on the disk, and that OpenCode passes over.
type NotLoaded struct {
	ID string `json:"id"`
	access.Place
	Cause  string `json:"cause"`
	Advice string `json:"advice"`
}

// List describes the skills that pass the filter, and their state for the caller.
func List(setup *opencode.Setup, q Query, filter Filter) *Listing {
	l := &Listing{Skills: make([]Row, 0, len(setup.Skills.Skills)), RemovedByPolicy: []Row{}}
	s := begin("list", setup, q, &l.Envelope)
	l.CallerAgent.ID = s.caller.ID
	l.CallerAgent.Verified = s.verified
	l.addSkills(s, filter)
	l.NotLoaded = s.notLoaded(filter)
	for _, pattern := range filter.Patterns {
		if IsPattern(pattern) || s.Skills.ByID(pattern) != nil {
			continue
		}
		if offer := spelling.Offer(pattern, s.Skills.IDs()); offer != "" {
			s.Warn(fmt.Sprintf("no skill %q loads%s", pattern, offer))
		}
	}
	if l.Summary.Diverged > 0 {
		skills := words.Count(l.Summary.Diverged, "skill")
		s.Warn(fmt.Sprintf("agents differ on %s; ocvet list --by-agent shows how", skills))
	}
	l.describeSidecar(s)
	l.describeConfig(s)
	l.Consistency = s.consistency()
	return l
}

func (l *Listing) addSkills(s *invocation, filter Filter) {
	matches := filter.matcher()
	sources := s.sources()
	others := s.unlikeCaller()
	effects := map[policy.Effect]int{}
	for _, skill := range s.Skills.Skills {
		request := opencode.SkillRequest(skill.ID)
		effect := s.caller.Access.Decide(request).Effect
		if !matches(skill.ID, state(effect)) {
			continue
		}
		row := s.row(skill, sources)
		row.State = state(effect)
		if filter.ByAgent {
			row.Agents = s.statesByAgent(request)
		}
		if remover := s.RemovedBy(skill.ID); remover != nil {
			row.Place = new(access.PlaceOf(s.Setup, remover.At()))
			l.RemovedByPolicy = append(l.RemovedByPolicy, row)
			continue
		}
		l.Skills = append(l.Skills, row)
		effects[effect]++
		if slices.ContainsFunc(others, func(other policy.Access) bool { return other.Decide(request).Effect != effect }) {
			l.Summary.Diverged++
		}
	}
	l.Summary.Total = len(l.Skills)
	l.Summary.Disabled = effects[policy.Deny]
	l.Summary.Ask = effects[policy.Ask]
}

// matcher returns the filter's test of a skill's id and state.
func (f Filter) matcher() func(id, state string) bool {
	patterns := make([]*policy.Pattern, len(f.Patterns))
	for i, text := range f.Patterns {
		patterns[i] = policy.Compile(text)
	}
	return func(id, state string) bool {
		named := len(patterns) == 0 || slices.ContainsFunc(patterns, func(p *policy.Pattern) bool { return p.Match(id) })
		return named && (f.State == "" || f.State == state)
	}
}

func (s *invocation) statesByAgent(request policy.Request) map[string]string {
	states := map[string]string{}
	for _, agent := range s.Agents {
		if !agent.Internal() {
			states[agent.ID] = state(agent.Access.Decide(request).Effect)
		}
	}
	return states
}

// unlikeCaller returns the access of each visible agent whose skill rules are not the caller's.
func (s *invocation) unlikeCaller() []policy.Access {
	var others []policy.Access
	own := skillRules(s.caller)
	for _, agent := range s.Agents {
		if !agent.Hidden && !slices.Equal(skillRules(agent), own) {
			others = append(others, agent.Access)
		}
	}
	return others
}

func skillRules(agent *opencode.Agent) []*opencode.Rule {
	isOther := func(r *opencode.Rule) bool { return !r.Scope.Action.Match(opencode.SkillAction) }
	return slices.DeleteFunc(slices.Clone(agent.Rules), isOther)
}

func (l *Listing) describeSidecar(s *invocation) {
	l.Sidecar.OK = s.Sidecar.Err == nil
	if !l.Sidecar.OK {
		l.Sidecar.Error = new(s.Sidecar.Err.Error())
	}
	if s.ConfigDir.Path != "" {
		l.Sidecar.File = new(s.path(s.Sidecar.File))
	}
}

func (l *Listing) describeConfig(s *invocation) {
	config := &l.Config
	if s.ConfigDir.Path == "" {
		config.ConfigDirs = []string{}
		config.Notes = []string{noGlobalFolder}
		return
	}
	t := s.target()
	config.File = new(s.pathOf(t.entry.Path))
	config.Notes = t.notes
	config.HadPermissions = t.layer != nil && t.layer.Doc.Root.Get(s.Generation.RulesKey) != nil
	config.ConfigDir = new(s.pathOf(s.ConfigDir.Path))
	config.ConfigDirs = []string{*config.ConfigDir}
	for _, layer := range s.Layers {
		// A config from the environment has no folder of its own.
		inFolder := layer.Entry.Real != "" && layer.Folder != layer.Entry.Path
		if dir := s.pathOf(layer.Folder); inFolder && !slices.Contains(config.ConfigDirs, dir) {
			config.ConfigDirs = append(config.ConfigDirs, dir)
		}
	}
}
