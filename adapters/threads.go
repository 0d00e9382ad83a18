package adapters

import "strings"

// ThreadPrefix begins the id of each thread, on a site with [Traits.Threads].
const ThreadPrefix = "thread:"

// IsThread reports whether an id is that of a thread, and so of no account.
func (t *Traits) IsThread(id string) bool { return t.Threads && strings.HasPrefix(id, ThreadPrefix) }
