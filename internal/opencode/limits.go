package opencode

import (
	"fmt"

	"ocvet/internal/source"
)

// The limits on the rules of one file, far above real use.
const (
	maxRules         = 20_000
	MaxPatternLength = 4096
	// maxAgents also bounds a whole setup, and maxHeldRules the rules of all its agents.
	maxAgents    = 1000
	maxHeldRules = 1_000_000
)

// tooManyAgents returns the error of a config that is not worth reading on, or nil.
func (l *Layer) tooManyAgents() *source.Error {
	for _, key := range agentKeys {
		if len(l.Doc.Root.Get(key).Entries()) > maxAgents {
			return source.OverLimit(l.Doc.File.Start(), fmt.Sprintf("it has more than %d agents", maxAgents))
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
	if len(l.Rules) > maxRules {
		return source.OverLimit(l.Rules[maxRules].At(), fmt.Sprintf("it has more than %d rules", maxRules))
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
