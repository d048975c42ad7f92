package history

import (
	"slices"
)

// Approval is temporary.
type Approval struct{ ID, Action, Resource string }

// Approvals returns what answers of "always" have allowed in a project, oldest first.
func (d Database) Approvals(project Project) ([]Approval, error) {
	var approvals []Approval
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

func (s snapshot) allApprovals() (map[string][]Approval, error) {
	const query = `SELECT project_id, id, action, resource FROM permission ORDER BY time_created, id`
	byProject := map[string][]Approval{}
	var project string
	var approval Approval
	columns := []any{&project, &approval.ID, &approval.Action, &approval.Resource}
	err := s.each(query, nil, columns, func() { byProject[project] = append(byProject[project], approval) })
	return byProject, err
}
