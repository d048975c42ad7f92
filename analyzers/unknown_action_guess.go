package analyzers

import (
	"cmp"
	"slices"
	"strings"

	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// This file works out what an action that no request has was meant to be.

// actionSlip is what is wrong with an action.
type actionSlip uint8

const (
	unheardOf actionSlip = iota
	retiredAction
	// otherGenerationsAction is one of a tool that only the other generation has.
	otherGenerationsAction
	// misnamedAction is surely meant for another: it has another program's name for it, the wrong case or mangled text.
	misnamedAction
	misspeltAction
	// severalActions is a list such as "edit|write".
	severalActions
	// commandAsAction is a shell command where the action belongs.
	commandAsAction
)

// actionGuess is what a rule's action was meant to be.
type actionGuess struct {
	slip actionSlip
	// meant is the action to write, and scope what the rule would then match. Both may be unknown.
	meant string
	scope *policy.Scope
}

func guessAction(p *Pass, r *opencode.Rule) actionGuess {
	guess := readAction(p, r)
	switch {
	case guess.slip == commandAsAction:
		guess.scope = p.Scope(guess.meant, unmangled(r.Action))
	case guess.meant != "":
		guess.scope = p.Scope(guess.meant, unmangled(r.Resource))
	}
	return guess
}

// readAction returns a guess that has no scope yet.
func readAction(p *Pass, r *opencode.Rule) actionGuess {
	g := p.Generation
	action := unmangled(r.Action)
	renamed := g.Action(opencode.ActionOfOwnKey(strings.ToLower(action)))
	serverTool := meantServerTool(action, p.servers)
	switch {
	case slices.Contains(g.Actions, renamed):
		return actionGuess{slip: misnamedAction, meant: renamed}
	case action != r.Action && isKnownAction(p, policy.Compile(action)):
		return actionGuess{slip: misnamedAction, meant: action}
	case r.Form != opencode.Listed && slices.Contains(g.Other().Actions, action):
		return actionGuess{slip: otherGenerationsAction}
	case slices.Contains(g.Retired, action):
		return actionGuess{slip: retiredAction}
	case serverTool != "":
		return actionGuess{slip: misnamedAction, meant: serverTool}
	default:
		return readUnfamiliarAction(g, action)
	}
}

func readUnfamiliarAction(g *opencode.Generation, action string) actionGuess {
	first, _, isList := strings.Cut(strings.ReplaceAll(action, ",", "|"), "|")
	meant := cmp.Or(misspeltFor(g, first), g.Action(borrowedFrom(first)))
	switch {
	case meant != "" && isList:
		return actionGuess{slip: severalActions, meant: meant}
	case meant != "":
		return actionGuess{slip: misspeltAction, meant: meant}
	case strings.Contains(action, " "):
		return actionGuess{slip: commandAsAction, meant: g.Shell}
	default:
		return actionGuess{slip: unheardOf}
	}
}

// borrowedFrom returns the action that other programs know by a name, or "".
func borrowedFrom(name string) string {
	switch strings.ToLower(name) {
	case "fetch":
		return "webfetch"
	case "terminal", "command", "exec", "run_command", "run_shell_command", "execute_command", "run_terminal_cmd":
		return "shell"
	case "write_file", "write_to_file", "edit_file", "replace_in_file":
		return "edit"
	case "read_file":
		return "read"
	case "external_directories", "external_dir", "external_dirs", "external_folder":
		return opencode.OutsideAction
	case "agent":
		return "subagent"
	default:
		return ""
	}
}

// toolWords are one letter from an action, and likelier to be the names of custom tools.
var toolWords = []string{"lint", "exit", "hash", "blob"}

// misspeltFor returns the action that a name is a slip for, or "".
func misspeltFor(g *opencode.Generation, name string) string {
	meant := g.Meant(name)
	// A name such as mem_search has the form of a server's tool, so only web_search is a slip for websearch.
	server, _, isServers := strings.Cut(strings.ToLower(name), "_")
	isOthersTool := isServers && !strings.Contains(meant, "_") && !strings.HasPrefix(meant, server)
	if isOthersTool || slices.Contains(toolWords, name) {
		return ""
	}
	return meant
}

func unmangled(text string) string { return intent.Unmangle(text).Meant[0] }

// meantServerTool reads an action as a tool of an MCP server, spelt in another way.
func meantServerTool(action string, servers []string) string {
	// Claude Code's form shows where the server's name ends, so the server need not be in view.
	if tool, isBorrowed := strings.CutPrefix(action, "mcp__"); isBorrowed && tool != "*" {
		server, name, _ := strings.Cut(tool, "__")
		return opencode.ToolPrefix(server) + cmp.Or(name, "*")
	}
	withoutMCP := strings.TrimLeft(strings.TrimPrefix(action, "mcp"), "_.:")
	for _, name := range []string{action, withoutMCP} {
		for _, server := range servers {
			if len(name) < len(server) || !strings.EqualFold(name[:len(server)], server) {
				continue
			}
			if rest := name[len(server):]; rest == "" || strings.ContainsAny(rest[:1], "_.:/*") {
				return opencode.ToolPrefix(server) + cmp.Or(strings.TrimLeft(rest, "_.:/"), "*")
			}
		}
	}
	return ""
}
