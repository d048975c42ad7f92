package opencode

import (
	"fmt"

	"ocvet/internal/source"
)

// The limits on the rules of one file, far above real use.
const (
	MaxRules         = 20_000
	MaxPatternLength = 4096
	// MaxAgents also bounds a whole setup, and MaxHeldRules the rules of all its agents.
	MaxAgents    = 1000
	MaxHeldRules = 1_000_000
)

// tooManyAgents returns the error of a config that is not worth reading on, or nil.
func (l *Layer) tooManyAgents() *source.Error {
	for _, key := range agentKeys {
		if len(l.Doc.Root.Get(key).Entries()) > MaxAgents {
			return source.OverLimit(l.Doc.File.Start(), fmt.Sprintf("it has more than %d agents", MaxAgents))
		}
	}
	return nil
}

// pastLimits returns the error of a layer with too many rules or too long a pattern, or nil.
func (l *Layer) pastLimits() *source.Error {
	tooLong := func(pattern *source.Node) bool { return pattern != nil && len(pattern.Text) > MaxPatternLength }
	for _, r := range l.Rules {
		if tooLong(r.ActionNode) || tooLong(r.ResourceNode) {
			return source.OverLimit(r.At(), fmt.Sprintf("it has a pattern longer than %d bytes", MaxPatternLength))
		}
	}
	if len(l.Rules) > MaxRules {
		return source.OverLimit(l.Rules[MaxRules].At(), fmt.Sprintf("it has more than %d rules", MaxRules))
	}
	return nil
}

// refuse makes the layer one that was not read.
func (l *Layer) refuse(err *source.Error) {
	l.Doc = &source.Document{File: l.Doc.File, Err: err}
	l.content = content{}
	l.Facts = nil
	l.noteUnread(err)
}
