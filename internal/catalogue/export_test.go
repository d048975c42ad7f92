package catalogue

// Entries returns every entry.
func Entries() []*Entry { return load().entries }
