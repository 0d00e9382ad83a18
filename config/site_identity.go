package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
)

// Identity tells one site's crawl folder from another's.
type Identity struct {
	// Name is the adapter and the address.
	Name string `json:"name"`
	// Rules is a digest of the keys that decide what a parsed page holds.
	Rules string `json:"rules,omitempty"`
}

// Identity leaves out whatever only changes how pages are fetched or walked:
// the rate, the starts, the contact and the names of secrets.
func (s Site) Identity() Identity {
	address := s.BaseURL
	if base, err := ParseBaseURL(address); err == nil {
		address = base.String()
	}
	id := Identity{Name: s.Adapter + " " + strings.TrimRight(address, "/")}
	if s.Scope == "fediverse" {
		id.Name += " (fediverse)"
	}
	if s.PageSize > 0 {
		id.Name += fmt.Sprintf(" (%d a page)", s.PageSize)
	}
	var rules any
	switch s.Adapter {
	case "html":
		if s.HTML.CookieEnv != "" {
			s.HTML.CookieEnv = "set"
		}
		s.HTML.LoggedIn, s.HTML.DirectoryMembers = "", ""
		rules = s.HTML
	case "json":
		if s.JSON.Posts != nil {
			s.JSON.Posts = new(*s.JSON.Posts)
			s.JSON.Posts.Count, s.JSON.Posts.Latest = "", ""
		}
		if s.JSON.Index != nil {
			s.JSON.Index = new(*s.JSON.Index)
			s.JSON.Index.Members = ""
		}
		s.JSON.Wait, s.JSON.TooFast = "", nil
		rules = s.JSON
	default:
		return id
	}
	sum := sha256.Sum256(withoutBlanks(rules))
	id.Rules = hex.EncodeToString(sum[:8])
	return id
}

// withoutBlanks encodes only the keys that are set, so that a key added in a
// later version leaves the digest as it was.
func withoutBlanks(rules any) []byte {
	var tree any
	data, _ := json.Marshal(rules) // what came from YAML into plain structs always encodes
	_ = json.Unmarshal(data, &tree)
	blank(tree)
	data, _ = json.Marshal(tree)
	return data
}

// blank prunes a JSON tree, and reports whether nothing is left of it.
func blank(tree any) bool {
	switch node := tree.(type) {
	case map[string]any:
		for key, child := range node {
			if blank(child) {
				delete(node, key)
			}
		}
		return len(node) == 0
	case []any:
		for _, child := range node {
			blank(child)
		}
		return len(node) == 0
	}
	return tree == nil || tree == "" || tree == false || tree == 0.0
}
