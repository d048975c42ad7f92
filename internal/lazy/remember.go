package lazy

// Remember returns the value that a map has for a key, and works it out first if need be.
func Remember[K comparable, V any](known map[K]V, key K, compute func() V) V {
	value, found := known[key]
	if !found {
		value = compute()
		known[key] = value
	}
	return value
}
