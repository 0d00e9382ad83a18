package mastodon

import (
	"slices"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/config"
)

// readers turn the JSON of one software into profiles and posts.
type readers struct {
	// accounts reads a server's own accounts, and copies those of other servers.
	accounts, copies *jsonapi.Accounts
	posts            *jsonapi.Posts
}

// newReaders compiles a description. Copies are read without the walls that they
// do not show truly.
func newReaders(spec config.JSON, untrueOfCopies func(config.JSONWall) bool) (r readers, err error) {
	if r.accounts, err = jsonapi.NewAccounts(spec); err != nil {
		return r, err
	}
	spec.Walls = slices.DeleteFunc(spec.Walls, untrueOfCopies)
	if r.copies, err = jsonapi.NewAccounts(spec); err != nil {
		return r, err
	}
	r.posts, err = jsonapi.NewPosts(*spec.Posts)
	return r, err
}

// profile reads an account, with its counts only if it is the server's own.
func (r readers) profile(account *fastjson.Value, own bool, w *adapters.FieldWriter) (adapters.Profile, error) {
	reader := r.copies
	if own {
		reader = r.accounts
	}
	return reader.Profile(account, jsonapi.Detail{Fields: true, Counts: own, Own: own}, w)
}
