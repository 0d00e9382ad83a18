package question

import (
	"crypto/sha256"
	"fmt"

	"github.com/crawlsample/crawlsample/adapters"
)

// Subject is what a classifier is asked about: an account, or one of its posts.
type Subject struct {
	Account
	// Post is nil where the account is meant. Otherwise only the account's ID counts.
	Post *adapters.Post
}

// key tells a subject from all others. Posts have no id, so a digest stands in.
func (s Subject) key() string {
	if s.Post == nil {
		return s.ID
	}
	digest := sha256.Sum256(fmt.Append(nil, s.Post.Date.UnixNano(), s.Post.Text))
	return fmt.Sprintf("%s/%x", s.ID, digest[:8])
}

// object is the subject as JSON, without an id.
func (s Subject) object() map[string]any {
	if s.Post != nil {
		return map[string]any{"text": s.Post.Text, "date": s.Post.Date, "lang": s.Post.Lang, "reply": s.Post.Reply}
	}
	account := s.Object()
	delete(account, FieldID)
	return account
}
