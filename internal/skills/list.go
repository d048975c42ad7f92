package skills

import (
	"fmt"
	"slices"

	"ocvet/internal/access"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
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
	Skills          []Row `json:"skills"`
	RemovedByPolicy []Row `json:"removedByPolicy"`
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

// Row describes a skill.
type Row struct {
	ID          string  `json:"id"`
	Name        string  `json:"name"`
	Autoinvoke  *bool   `json:"autoinvoke"`
	Source      string  `json:"source"`
	Scope       string  `json:"scope"`
	State       string  `json:"state,omitempty"`
	Path        string  `json:"path"`
	Description *string `json:"description"`
	// The place is that of the policy that removes it.
	*access.Place
}

// Consistency is where the sidecar, the rules and the registry disagree.
type Consistency struct {
	StaleSidecarIDs     []string     `json:"staleSidecarIds"`
	UnrecordedRules     []Unrecorded `json:"unrecordedRules"`
	MissingFromRegistry []string     `json:"missingFromRegistry"`
}

// Unrecorded is a skill rule that the sidecar does not have.
type Unrecorded struct {
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
}

// List describes every skill, and its state for the caller.
func List(setup *opencode.Setup, q Query) *Listing {
	l := &Listing{Skills: make([]Row, 0, len(setup.Skills.Skills)), RemovedByPolicy: []Row{}}
	s := begin("list", setup, q, &l.Envelope)
	l.CallerAgent.ID, l.CallerAgent.Verified = s.caller.ID, s.verified
	sources, others := s.sources(), s.unlikeCaller()
	effects := map[policy.Effect]int{}
	for _, skill := range s.Skills.Skills {
		row, request := s.row(skill, sources), opencode.SkillRequest(skill.ID)
		effect := s.caller.Access.Decide(request).Effect
		row.State = state(effect)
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
	l.Summary.Total, l.Summary.Disabled, l.Summary.Ask = len(l.Skills), effects[policy.Deny], effects[policy.Ask]
	if l.Summary.Diverged > 0 {
		s.warn(fmt.Sprintf("another agent gets another effect for %s; ocvet inspect shows which", words.Count(l.Summary.Diverged, "skill")))
	}
	l.describeFiles(s)
	l.Consistency = s.consistency()
	return l
}

// unlikeCaller returns the access of each visible agent whose skill rules are not the caller's.
func (s *invocation) unlikeCaller() []policy.Access {
	skillRules := func(agent *opencode.Agent) []*opencode.Rule {
		return slices.DeleteFunc(slices.Clone(agent.Rules), func(r *opencode.Rule) bool { return !r.Scope.Action.Match(opencode.SkillAction) })
	}
	var others []policy.Access
	own := skillRules(s.caller)
	for _, agent := range s.Agents {
		if !agent.Hidden && !slices.Equal(skillRules(agent), own) {
			others = append(others, agent.Access)
		}
	}
	return others
}

func (l *Listing) describeFiles(s *invocation) {
	l.Config.ConfigDirs, l.Config.Notes = []string{}, []string{noGlobalFolder}
	if l.Sidecar.OK = s.Sidecar.Err == nil; !l.Sidecar.OK {
		l.Sidecar.Error = new(s.Sidecar.Err.Error())
	}
	if s.ConfigDir.Path == "" {
		return
	}
	t := s.target()
	l.Config.File, l.Config.ConfigDir, l.Config.Notes = new(s.pathOf(t.entry.Path)), new(s.pathOf(s.ConfigDir.Path)), t.notes
	l.Config.HadPermissions = t.layer != nil && t.layer.Doc.Root.Get(s.Generation.RulesKey) != nil
	l.Config.ConfigDirs, l.Sidecar.File = []string{*l.Config.ConfigDir}, new(s.path(s.Sidecar.File))
	for _, layer := range s.Layers {
		if dir := s.pathOf(layer.Folder); layer.Entry.Real != "" && layer.Folder != layer.Entry.Path && !slices.Contains(l.Config.ConfigDirs, dir) {
			l.Config.ConfigDirs = append(l.Config.ConfigDirs, dir)
		}
	}
}

func (s *invocation) consistency() Consistency {
	c := Consistency{[]string{}, []Unrecorded{}, []string{}}
	blockers, allRead := edit.Blockers(s.Setup), !slices.ContainsFunc(s.Configs(), func(l *opencode.Layer) bool { return !l.Parsed() })
	for _, record := range s.Sidecar.Records {
		if blockers[record.ID] == nil && allRead {
			c.StaleSidecarIDs = append(c.StaleSidecarIDs, record.ID)
		}
		if s.Skills.ByID(record.ID) == nil {
			c.MissingFromRegistry = append(c.MissingFromRegistry, record.ID)
		}
	}
	var unrecorded []string
	for _, r := range s.Top {
		if r.Action == opencode.SkillAction && r.Layer.Folder == s.ConfigDir.Path && s.Sidecar.Record(r.Resource) == nil {
			c.UnrecordedRules, unrecorded = append(c.UnrecordedRules, Unrecorded{r.Resource, r.EffectText()}), append(unrecorded, r.Resource)
		}
	}
	warn := func(text string, ids []string) {
		if len(ids) > 0 {
			s.warn(text + words.Quoted(ids))
		}
	}
	warn("the sidecar has a record but no rule for ", c.StaleSidecarIDs)
	warn("the config has a skill rule but the sidecar no record for ", unrecorded)
	warn("the sidecar records what is not installed: ", c.MissingFromRegistry)
	return c
}
