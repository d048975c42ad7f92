package check

import (
	"path/filepath"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// target is one folder to read, or the machine.
type target struct {
	root string
	live bool
	// files are the real paths to report on. With none, it is all of them.
	files []string
}

// targets groups the paths by the folder that is read for them.
func (o Options) targets() ([]target, error) {
	if o.Live {
		here, err := workspace.WorkingFolder()
		return []target{{root: here, live: true}}, err
	}
	var targets []target
	for _, path := range o.Paths {
		resolved, err := workspace.RealPath(path)
		if err != nil {
			return nil, err
		}
		t := target{root: workspace.FolderFor(resolved)}
		if t.root != resolved {
			t.files = []string{resolved}
		}
		switch at := slices.IndexFunc(targets, func(other target) bool { return other.root == t.root }); {
		case at < 0:
			targets = append(targets, t)
		case t.files == nil || targets[at].files == nil:
			targets[at].files = nil
		default:
			targets[at].files = append(targets[at].files, resolved)
		}
	}
	return targets, nil
}

func (t target) open(o session.Opener) (*session.Session, error) {
	if t.live {
		return o.LiveWithSettings()
	}
	return o.Repo(t.root)
}

// setups returns those that load the target's files. Where there is none but
// there are assertions, they are judged on OpenCode's defaults.
func (t target) setups(v *session.Session) []*opencode.Setup {
	setups := slices.DeleteFunc(slices.Clone(v.Setups), func(s *opencode.Setup) bool {
		if t.files == nil || slices.Contains(t.files, filepath.Join(v.Settings.Dir, settings.FileName)) {
			return s.Bare() && len(v.Settings.Assertions) == 0
		}
		return !slices.ContainsFunc(t.files, s.Reads)
	})
	if len(v.Setups) == 0 && (len(v.Settings.Assertions) > 0 || len(v.Unreadable) > 0) {
		return append(setups, v.Defaults())
	}
	return setups
}

func (t target) holds(f *finding.Finding) bool {
	return t.files == nil || slices.Contains(t.files, f.At.File.Real) ||
		slices.ContainsFunc(f.Related, func(r finding.Related) bool {
			return slices.Contains(t.files, r.At.File.Real) && f.Rule != "assertion-failed"
		})
}
