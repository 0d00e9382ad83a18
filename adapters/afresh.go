package adapters

import "context"

type afreshKey struct{}

// Afresh marks a read that repeats an earlier one to check it. Its reply should
// come from the site itself, and not from a cache in front of it.
func Afresh(ctx context.Context) context.Context { return context.WithValue(ctx, afreshKey{}, true) }

// IsAfresh reports whether ctx comes from [Afresh].
func IsAfresh(ctx context.Context) bool { return ctx.Value(afreshKey{}) != nil }
