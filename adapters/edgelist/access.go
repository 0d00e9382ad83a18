package edgelist

import (
	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Access is the kind of site that a graph imitates. In each, a node's first
// page also shows its own fields and degree, and a list's pages come in order.
type Access string

// The access models.
const (
	// Plain gives a node's whole list, as ids only, like an HTML page.
	Plain Access = "plain"
	// Batched gives 100 entries with their fields but no degree, or the fields
	// and degrees of any 25 nodes, like Bluesky.
	Batched Access = "batched"
	// Rich gives 80 entries with their fields and degrees, like Mastodon.
	Rich Access = "rich"
)

// ParseAccess reads the name of an access model. The empty name is [Plain].
func ParseAccess(name string) (Access, error) {
	switch access := Access(name); access {
	case "":
		return Plain, nil
	case Plain, Batched, Rich:
		return access, nil
	}
	return "", badinput.Errorf("there is no access model %q; use plain, batched or rich", name)
}

func (a Access) traits(fields []adapters.FieldSpec) adapters.Traits {
	traits := adapters.Traits{
		Name: "edgelist", Unit: "nodes", Fields: fields,
		Lists:          []adapters.List{{Name: "neighbors"}},
		ListsInProfile: true, Tidy: true, EntryWalls: true,
	}
	switch a {
	case Batched:
		traits.PageSize, traits.EntryFields, traits.LookupSize = 100, true, 25
	case Rich:
		traits.PageSize, traits.EntryFields, traits.EntryCounts = 80, true, true
	case Plain:
	}
	return traits
}
