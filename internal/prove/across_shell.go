package prove

import (
	"path"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// fileCommands are the usual forms of the programs whose arguments V1 takes for paths.
var fileCommands = []string{
	"cat", "rm", "rm -f", "rm -r", "rm -rf", "cp", "cp -r", "mv", "mkdir", "mkdir -p", "touch", "chmod", "chmod +x",
	"chown",
}

// ShellOutside returns a shell command that V1 stops or asks about because it
// names a file outside the project, and that V2 treats more mildly. V2 does not
// look at a command's arguments, so no rule about folders can change that.
// The change's Before is V1's decision on the folder.
func (x *Crossing) ShellOutside(pair AgentPair) (policy.Change, bool) {
	if pair.V1 == nil || pair.V2 == nil {
		return policy.Change{}, false
	}
	for _, file := range restrictedFiles(pair.V1) {
		before := pair.V1.Access.Decide(policy.Request{Action: opencode.OutsideAction, Resource: path.Dir(file) + "/*"})
		for _, command := range fileCommands {
			request := policy.Request{Action: opencode.V2.Shell, Resource: command + " " + opencode.Shown(file)}
			if after := pair.V2.Access.Decide(request); after.Effect.Weaker(before.Effect) {
				return policy.Change{Request: request, Before: before, After: after}, true
			}
		}
	}
	return policy.Change{}, false
}

// restrictedFiles returns a file for each rule that may keep an agent out of a folder.
func restrictedFiles(agent *opencode.Agent) []string {
	files := []string{"/etc/passwd"}
	for _, rule := range agent.Rules {
		if rule.Action == opencode.OutsideAction && rule.Effect.Restricts() && !rule.Substituted {
			files = append(files, "/"+strings.TrimPrefix(rule.Scope.Resource.Sample(), "/"))
		}
	}
	return files
}
