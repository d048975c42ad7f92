package check

import (
	"cmp"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Repository is one of several that were checked together.
type Repository struct {
	// Name is its path from the working folder.
	Name string
	// Result is empty if there is an error.
	*Result
	Err error
}

// Troubled reports whether one of several repositories could not be checked.
func (r *Result) Troubled() bool {
	return slices.ContainsFunc(r.Repositories, func(repository *Repository) bool { return repository.Err != nil })
}

// combine lists the findings repository by repository. One that several share, as in a global folder, is there once.
func (o Options) combine(jobs []*job, top string) *Result {
	all := &Result{Top: top, FailOn: o.FailOn, HasPolicy: len(o.Policies) > 0}
	for _, j := range jobs {
		repository := &Repository{Name: o.FromHere(j.target.Root), Result: cmp.Or(j.result, &Result{}), Err: j.err}
		for _, f := range repository.Findings {
			nameRepository(f, repository.Name, j.target.Root)
		}
		all.Repositories = append(all.Repositories, repository)
		all.add(repository.Result)
	}
	kept := map[*finding.Finding]bool{}
	for _, f := range finding.Sorted(slices.Clone(all.Findings)) {
		kept[f] = true
	}
	all.Findings = slices.DeleteFunc(all.Findings, func(f *finding.Finding) bool { return !kept[f] })
	return all
}

// nameRepository makes a failed demand say whose it is, if its place does not.
func nameRepository(f *finding.Finding, name, root string) {
	isDemand := f.Enforced || f.Rule == "assertion-failed"
	if isDemand && !workspace.Holds(root, f.At.File.Path) {
		f.Message = "in " + name + ", " + f.Message
		f.Detail += " " + name
	}
}

func (r *Result) add(other *Result) {
	r.Setups = append(r.Setups, other.Setups...)
	r.Findings = append(r.Findings, other.Findings...)
	r.Baselined += other.Baselined
	r.Bypassed += other.Bypassed
	r.Accepted = settings.UniteKinds(r.Accepted, other.Accepted)
	r.Fixed = append(r.Fixed, other.Fixed...)
	r.Changes = append(r.Changes, other.Changes...)
	r.Access = append(r.Access, other.Access...)
	r.Backups = append(r.Backups, other.Backups...)
}
