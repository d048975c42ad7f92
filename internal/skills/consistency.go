package skills

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/words"
)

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

// consistency finds the disagreements, and warns of each kind.
func (s *invocation) consistency() Consistency {
	c := Consistency{StaleSidecarIDs: []string{}, UnrecordedRules: []Unrecorded{}, MissingFromRegistry: []string{}}
	allRead := !slices.ContainsFunc(s.Configs(), func(l *opencode.Layer) bool { return !l.Parsed() })
	for _, record := range s.Sidecar.Records {
		if s.blockers[record.ID] == nil && allRead {
			c.StaleSidecarIDs = append(c.StaleSidecarIDs, record.ID)
		}
		if s.Skills.ByID(record.ID) == nil {
			c.MissingFromRegistry = append(c.MissingFromRegistry, record.ID)
		}
	}
	var unrecorded []string
	for _, r := range s.Top {
		if r.Action == opencode.SkillAction && r.Layer.Folder == s.ConfigDir.Path && s.Sidecar.Record(r.Resource) == nil {
			c.UnrecordedRules = append(c.UnrecordedRules, Unrecorded{Resource: r.Resource, Effect: r.EffectText()})
			unrecorded = append(unrecorded, r.Resource)
		}
	}
	s.warnOf("the sidecar has a record but no rule for ", c.StaleSidecarIDs)
	s.warnOf("the config has a skill rule but the sidecar no record for ", unrecorded)
	s.warnOf("the sidecar records what is not installed: ", c.MissingFromRegistry)
	return c
}

func (s *invocation) warnOf(text string, ids []string) {
	if len(ids) > 0 {
		s.Warn(text + words.Quoted(ids))
	}
}
