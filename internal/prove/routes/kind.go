// Package routes finds the ways around a restriction: how an agent gets the same
// result with no prompt at any step. A route is a fact about the rules and the
// catalogue of programs. Finding none only means that none is known.
package routes

// Kind is the sort of thing that a route has the agent do.
type Kind string

// The kinds.
const (
	// Shell runs a command that does the job, that runs another, or that is another spelling.
	Shell Kind = "shell"
	// Redirect adds > or < to a command.
	Redirect Kind = "redirect"
	// Grep searches the file with the grep tool.
	Grep Kind = "grep"
	// Subagent hands the job to an agent that may do it, or that has a route.
	Subagent Kind = "subagent"
	// ProjectCode runs code that the agent can also edit.
	ProjectCode Kind = "project-code"
	// OwnConfig edits a file of the agent's own setup.
	OwnConfig Kind = "own-config"

	// Direct is no way around anything: the rules allow the request itself.
	Direct Kind = "direct"
)

// Kinds lists the ways around a restriction.
var Kinds = []Kind{Shell, Redirect, Grep, Subagent, ProjectCode, OwnConfig}
