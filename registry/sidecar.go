package registry

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// The names that ocvet shares with the plugin opencode-skill-management.
const (
	// Marker is the word in the comment after a rule that either tool wrote.
	Marker       = "skill_management"
	SidecarName  = Marker + ".state.json"
	BackupFolder = Marker + ".backups"
)

const emptySidecar = "{\n  \"version\": 1,\n  \"rules\": []\n}\n"

// ErrSidecarVersion is the error of a sidecar that some later tool wrote.
var ErrSidecarVersion = errors.New("its version is not 1")

// Record says that a tool wrote a rule for a skill.
type Record struct {
	ID     string
	Effect policy.Effect
	// FileName is the config file. The record's folder may be another
	// machine's, so the file is only ever looked for beside the sidecar.
	FileName string
	Node     *source.Node
}

// CreatedBlock reports whether there is a record, and its rule's list was made for it.
func (r *Record) CreatedBlock() bool { return r != nil && r.Node.Get("createdBlock").IsTrue() }

// Sidecar is the file of records in the global folder.
type Sidecar struct {
	File   *source.File
	Exists bool
	// Doc is nil if the file is missing or unreadable.
	Doc     *source.Document
	Records []Record
	// Err says why the file is unreadable. There are then no records.
	Err error

	unread bool
	byID   map[string]int
}

// ReadSidecar reads the sidecar of a global folder.
func ReadSidecar(tree *workspace.Tree, dir workspace.Entry) *Sidecar {
	file, err := tree.Read(tree.Child(dir, SidecarName))
	if errors.Is(err, fs.ErrNotExist) {
		return &Sidecar{File: file}
	}
	s := &Sidecar{File: file, Exists: true, Err: err, unread: err != nil}
	if err != nil {
		return s
	}
	doc := source.ParseJSONC(file, source.Substitutions{})
	switch version := doc.Root.Get("version"); {
	case doc.Err != nil || !json.Valid([]byte(strings.TrimPrefix(file.Text, source.BOM))):
		s.Err = errors.New("it is not valid JSON")
	case version != nil && !isOne(version):
		s.Err = ErrSidecarVersion
	case !doc.Root.Get("rules").Is(source.Array):
		s.Err = errors.New("it has no rules list")
	default:
		s.read(doc)
	}
	return s
}

// isOne reports whether a value is that number, however it is spelt.
func isOne(n *source.Node) bool {
	number, err := strconv.ParseFloat(n.Text, 64)
	return n.Kind == source.Number && err == nil && number == 1
}

func (s *Sidecar) read(doc *source.Document) {
	s.Doc = doc
	s.byID = map[string]int{}
	for _, node := range doc.Root.Get("rules").Items {
		if id := node.Get("id"); id.Is(source.String) {
			s.byID[id.Text] = len(s.Records)
			s.Records = append(s.Records, Record{
				ID:       id.Text,
				Effect:   policy.Effect(cmp.Or(node.Get("effect").Str(), string(policy.Deny))),
				FileName: path.Base(strings.ReplaceAll(node.Get("file").Str(), `\`, "/")),
				Node:     node,
			})
		}
	}
}

// Irreplaceable returns why a new sidecar must not take this one's place: it is
// a later tool's, or could not be read and so cannot be backed up.
func (s *Sidecar) Irreplaceable() error {
	if errors.Is(s.Err, ErrSidecarVersion) || s.unread || s.File.Template {
		return cmp.Or(s.Err, errors.New("it is a template"))
	}
	return nil
}

// Record returns the record of a skill, or nil.
func (s *Sidecar) Record(id string) *Record {
	if at, ok := s.byID[id]; ok {
		return &s.Records[at]
	}
	return nil
}

// Drop returns the edits that remove a record.
func (s *Sidecar) Drop(record *Record) []source.Edit { return s.Doc.Remove(record.Node) }

// Entry is a record as it is written.
type Entry struct {
	ID           string        `json:"id"`
	Effect       policy.Effect `json:"effect"`
	File         string        `json:"file"`
	InsertedAt   string        `json:"insertedAt"`
	CreatedBlock bool          `json:"createdBlock"`
}

// Timestamp writes a time as the plugin does.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// Replacing returns the sidecar's text with no record for the ids but the given
// ones. What else it holds, known or not, is kept.
func (s *Sidecar) Replacing(ids []string, entries []Entry) (string, error) {
	doc := s.Doc
	if doc == nil {
		doc = source.ParseJSONC(&source.File{Text: emptySidecar}, source.Substitutions{})
	}
	rules := doc.Root.Get("rules")
	var items []string
	for _, node := range rules.Items {
		if !slices.Contains(ids, node.Get("id").Str()) {
			items = append(items, node.Source())
		}
	}
	for _, entry := range entries {
		item, err := json.Marshal(entry)
		if err != nil {
			return "", err
		}
		items = append(items, string(item))
	}
	text := doc.File.Text[:rules.Start] + "[" + strings.Join(items, ",") + "]" + doc.File.Text[rules.End:]
	var out bytes.Buffer
	err := json.Indent(&out, []byte(strings.TrimSpace(strings.TrimPrefix(text, source.BOM))), "", "  ")
	return out.String() + "\n", err
}
