package opencode

import (
	"slices"
	"strings"
)

// V1 merges files by key, and a key stays where the first file to have it put it.
// ocvet therefore has two more keys for an action, which people do not write.

// GlobalKey returns ocvet's key for an action in a global file on V1, such as
// "bash *". It matches the same requests, since a closing " *" is optional.
func GlobalKey(action string) string { return action + " *" }

// ProjectKey returns ocvet's key for an action in any other file, such as "bas?".
// It must differ from the global one, or a global file could move it. An action
// that OpenCode does not have built in has no such key, and is returned as it is.
func ProjectKey(action string) string {
	switch {
	case action == "*":
		return "**"
	case slices.Contains(V1.Actions, action):
		return action[:len(action)-1] + "?"
	default:
		return action
	}
}

func (v1) keyedAction(key string) string { return ActionOfOwnKey(key) }

// ActionOfOwnKey returns the action that one of ocvet's keys stands for on V1, or else the key.
func ActionOfOwnKey(key string) string {
	if key == ProjectKey("*") {
		return "*"
	}
	if stem, found := strings.CutSuffix(key, "?"); found {
		for _, action := range V1.Actions {
			if action[:len(action)-1] == stem {
				return action
			}
		}
	}
	action := strings.TrimSuffix(key, " *")
	isServersTool := strings.Contains(action, "_") && !strings.Contains(action, " ")
	if action == "*" || isServersTool || slices.Contains(V1.Actions, action) {
		return action
	}
	return key
}
