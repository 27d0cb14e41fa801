package broker

// extend appends a zero item and points to it. The caller fills it in there.
func extend[T any](items *[]T) *T {
	var zero T
	*items = append(*items, zero)
	return &(*items)[len(*items)-1]
}
