package demo

import "github.com/crawlsample/crawlsample/adapters"

// shown is an account as a view shows it on its own page, and in a list.
type shown struct {
	account        *Account
	profile, entry adapters.Profile
}

// account gives the counts and the wall that the view shows.
func (v *View) account(number int) *Account {
	a := v.Network.account(number)
	switch {
	case v.api == Mastodon:
		a.Followers, a.Following = a.Followers+a.remote[followers], a.Following+a.remote[following]
	case v.api == Bluesky && a.Wall == adapters.Hidden:
		// Bluesky has no private accounts, but deactivated ones.
		a.Wall = adapters.Gone
	}
	return a
}

func (v *View) shown(number int) *shown {
	place := &v.recent[number%len(v.recent)]
	if s := place.Load(); s != nil && s.account.number == number {
		return s
	}
	a := v.account(number)
	s := &shown{account: a, profile: adapters.Profile{ID: a.ID, Wall: a.Wall}}
	if a.Wall == open {
		s.profile.Counts, s.profile.Fields = []int{a.Followers, a.Following}, v.fields(a, true)
	}
	if s.entry = s.profile; a.Wall == open && v.api == Bluesky {
		s.entry.Counts, s.entry.Fields = nil, v.fields(a, false)
	}
	place.Store(s)
	return s
}

func (v *View) fields(a *Account, withCounts bool) adapters.Fields {
	var w adapters.FieldWriter
	w.Text("handle", a.Handle()).Text("bio", a.Bio).Bool("bot", a.Bot).
		Set("created", adapters.Value{Type: adapters.Time, Time: a.Created})
	if withCounts {
		w.Number("followers", float64(a.Followers)).Number("following", float64(a.Following)).Number("post_count", float64(a.PostCount))
	}
	if v.api != Bluesky && a.PostCount > 0 {
		w.Set("last_post", adapters.Value{Type: adapters.Time, Time: a.LastPost})
	}
	switch v.api {
	case Own:
		w.Text("lang", a.Lang)
	case Mastodon:
		w.Bool("in_directory", a.InDirectory)
	}
	return w.Fields()
}
