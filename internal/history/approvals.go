package history

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

// LoadApprovals gives a live setup the approvals that are saved for its
// project, or records why they were not seen. It leaves other setups alone.
func LoadApprovals(setup *opencode.Setup) {
	if !setup.Live() || !setup.Generation.SavesApprovals {
		return
	}
	database := Locate(setup.SearchPath)
	file := setup.Tree().Stub(workspace.At(string(database)))
	approvals, err := database.Approvals(ProjectOf(setup.SearchPath))
	if err != nil {
		setup.MissApprovals(file, err)
		return
	}
	setup.SetApprovals(file, approvals)
}

// Approvals returns what answers of "always" have allowed in a project, oldest first.
func (d Database) Approvals(project Project) ([]opencode.Approval, error) {
	var approvals []opencode.Approval
	err := d.read(func(s snapshot) error {
		if !s.tables["permission"] || !s.tables["project"] {
			return ErrUnknown
		}
		byProject, err := s.allApprovals()
		if err != nil || len(byProject) == 0 {
			return err // With no approvals at all, git need not be asked about the project.
		}
		ids, err := project.ids(s)
		slices.Sort(ids)
		for _, id := range slices.Compact(ids) {
			approvals = append(approvals, byProject[id]...)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return approvals, nil
}

func (s snapshot) allApprovals() (map[string][]opencode.Approval, error) {
	const query = `SELECT project_id, id, action, resource FROM permission ORDER BY time_created, id`
	byProject := map[string][]opencode.Approval{}
	var project string
	var approval opencode.Approval
	columns := []any{&project, &approval.ID, &approval.Action, &approval.Resource}
	err := s.each(query, nil, columns, func() { byProject[project] = append(byProject[project], approval) })
	return byProject, err
}
