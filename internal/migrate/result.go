package migrate

import (
	"ocvet/fixes"
	"ocvet/internal/access"
	"ocvet/internal/policy"
)

// Kind says in which way V2 differs. Its text is stable.
type Kind string

// The kinds.
const (
	// Looser is a restriction that is lost.
	Looser Kind = "looser"
	// Unproven is something that could not be compared.
	Unproven Kind = "unproven"
	// Manual is something that only a person can carry over.
	Manual   Kind = "manual"
	Stricter Kind = "stricter"

	// note is no difference, but worth knowing.
	note Kind = "note"
)

// kinds are in the order of the report.
var kinds = []Kind{Looser, Unproven, Manual, Stricter, note}

// Result is what a migration did or would do, and what it leaves.
type Result struct {
	SchemaVersion int `json:"schemaVersion"`
	// Migrated is set if there was nothing to do, since the files are V2's already.
	Migrated bool `json:"alreadyMigrated"`
	// Written is set once the files are changed on the disk.
	Written bool   `json:"written"`
	Files   []File `json:"files"`
	// Obstacles are why no file can be changed.
	Obstacles   []Difference `json:"obstacles"`
	Differences []Difference `json:"differences"`
	Notes       []Note       `json:"notes"`

	Mode    Mode           `json:"-"`
	Changes []fixes.Change `json:"-"`
}

// File is one file that changes.
type File struct {
	File string `json:"file"`
	// Change is rewritten, created, moved or merged. For the last two, To is the new file.
	Change string  `json:"change"`
	To     *string `json:"to"`
	Backup *string `json:"backup"`

	real string
}

// Difference is one thing that V2 does otherwise than V1.
type Difference struct {
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`
	access.Place
	Agents []string `json:"agents"`
	policy.Request
	// Before and After are set if the request gets another effect.
	Before  policy.Effect `json:"before,omitempty"`
	After   policy.Effect `json:"after,omitempty"`
	Message string        `json:"message"`
	Advice  string        `json:"advice,omitempty"`
}

// Note is something to know that changes no decision.
type Note struct {
	access.Place
	Message string `json:"message"`
}

// Settled reports whether nothing is left to look at.
func (r *Result) Settled() bool { return len(r.Obstacles)+len(r.Differences) == 0 }

func (r *Result) recordWrite(receipt fixes.Receipt) {
	r.Written = len(r.Files) > 0
	for i, listed := range r.Files {
		if backup := receipt.Backups[listed.real]; backup != "" {
			r.Files[i].Backup = &backup
		}
	}
}
