// Package envelope holds what the answers of the skill and rule commands share.
package envelope

import (
	"errors"

	"ocvet/fixes"
	"ocvet/internal/access"
	"ocvet/internal/opencode"
)

const schemaVersion = 1

// The codes of a failure that any command which edits may have.
const (
	ConfigUnparsable   = "config_unparsable"
	ConfigReadOnly     = "config_read_only"
	EditRefused        = "edit_refused"
	VerificationFailed = "verification_failed"
	InternalError      = "internal_error"
)

// Envelope is what every answer has.
type Envelope struct {
	SchemaVersion int          `json:"schemaVersion"`
	Action        string       `json:"action"`
	OK            bool         `json:"ok"`
	Warnings      []string     `json:"warnings"`
	Error         *Failure     `json:"error,omitempty"`
	Host          *access.Host `json:"host,omitempty"`
	// HasNoSign is set if nothing told the generation.
	HasNoSign bool `json:"-"`
}

// Failure is why a command refused. Its message ends with what to do next.
type Failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

// New starts the answer of a command, with a warning for each part of the setup that was not seen.
func New(action string, setup *opencode.Setup) Envelope {
	return Envelope{
		SchemaVersion: schemaVersion,
		Action:        action,
		OK:            true,
		Warnings:      access.Caveats(setup),
		Host:          new(access.HostOf(setup)),
		HasNoSign:     setup.HasNoSign(),
	}
}

// Failed returns the answer of a command that could not even read the setup.
func Failed(action string, err error) *Envelope {
	e := &Envelope{SchemaVersion: schemaVersion, Action: action, Warnings: []string{}}
	e.Fail(InternalError, err.Error())
	return e
}

// Warn adds a warning.
func (e *Envelope) Warn(text string) { e.Warnings = append(e.Warnings, text) }

// Fail makes the answer a failure.
func (e *Envelope) Fail(code, message string) {
	e.OK = false
	e.Error = &Failure{Code: code, Message: message}
}

// CodeOf tells a write that was refused from one that went wrong.
func CodeOf(err error) string {
	switch {
	case errors.Is(err, fixes.ErrReadOnly):
		return ConfigReadOnly
	case errors.Is(err, fixes.ErrHardLinked) || errors.Is(err, fixes.ErrChanged):
		return EditRefused
	case errors.Is(err, fixes.ErrVerification):
		return VerificationFailed
	default:
		return InternalError
	}
}

// Unparsable returns the failure for a file that has no tree to edit.
func Unparsable(s *opencode.Setup, layer *opencode.Layer) *Failure {
	const advice = "; mend that first, as ocvet check shows"
	err := layer.Doc.Err
	if err == nil {
		path := s.Tree().Shown(layer.Doc.File.Path)
		return &Failure{Code: ConfigUnparsable, Message: path + ": it holds no object" + advice}
	}
	code := ConfigUnparsable
	if !err.Checked() {
		code = EditRefused
	}
	return &Failure{Code: code, Message: access.PlaceOf(s, err.At).String() + ": " + err.Error() + advice}
}
