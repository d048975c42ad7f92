package pullrequest

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
)

// event is what the runner says about the change that a job runs for. Either commit may be empty.
type event struct {
	base, head string
	number     int
	// group is the commit that a merge queue proposes.
	group string
	// merged is set if the pull request is in its base already.
	merged bool
}

func readEvent(path string) event {
	var payload struct {
		PullRequest struct {
			Number     int
			Merged     bool
			Base, Head struct{ SHA string }
		} `json:"pull_request"`
		MergeGroup struct {
			BaseSHA string `json:"base_sha"`
			HeadSHA string `json:"head_sha"`
		} `json:"merge_group"`
	}
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &payload) != nil {
		return event{}
	}
	request := payload.PullRequest
	return event{
		base:   commitID(cmp.Or(payload.MergeGroup.BaseSHA, request.Base.SHA)),
		head:   commitID(request.Head.SHA),
		number: request.Number,
		merged: request.Merged,
		group:  commitID(payload.MergeGroup.HeadSHA),
	}
}

// commitID returns the text if it is a full id, and so safe to hand to git.
func commitID(text string) string {
	const shortest = 40
	if len(text) < shortest || strings.Trim(text, "0123456789abcdef") != "" {
		return ""
	}
	return text
}
