package opencode

// AsOnWindows makes the loader match patterns as it does on a Windows machine.
func (l *Loader) AsOnWindows() *Loader {
	l.letterCase = caseIgnored
	return l
}
