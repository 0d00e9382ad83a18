package jsonapi

import (
	"cmp"
	"time"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
)

// Posts turns the items of a site's feed into posts.
type Posts struct {
	text, date, received, lang, reply field
	counts                            filter
}

// NewPosts compiles the paths and tests of a description.
func NewPosts(spec config.JSONPosts) (*Posts, error) {
	var c compiler
	p := c.posts("posts", spec)
	return p, c.err
}

func (c *compiler) posts(key string, spec config.JSONPosts) *Posts {
	read := func(name string, spec config.JSONField, kind adapters.Type) field {
		if spec.Path == nil && name != "text" {
			return field{}
		}
		f := c.field(key+": "+name, name, spec)
		if f.Type != kind {
			c.failf(key+": "+name, "cannot be of this type")
		}
		return f
	}
	p := &Posts{
		text: read("text", spec.Text, adapters.Text), date: read("date", spec.Date, adapters.Time),
		lang: read("lang", spec.Lang, adapters.Text), reply: read("reply", spec.Reply, adapters.Bool),
	}
	spec.Received.Type = cmp.Or(spec.Received.Type, "time")
	p.received = read("received", spec.Received, adapters.Time)
	p.counts = c.filter(key, spec.Keep, spec.Skip)
	return p
}

// Feed reads one page of items. Those without a text are no posts.
func (p *Posts) Feed(items []*fastjson.Value) adapters.Feed {
	var feed adapters.Feed
	for _, item := range items {
		date := p.dateOf(item)
		if !date.IsZero() {
			// The last item's date, since a pinned or backdated post may stand before it.
			feed.Oldest = date
		}
		if !p.counts.passes(item) {
			continue
		}
		if text := p.text.read(item); text.Type != adapters.Missing {
			feed.Posts = append(feed.Posts, adapters.Post{Text: text.Text, Date: date, Lang: p.lang.read(item).Text, Reply: p.reply.read(item).Bool})
		}
	}
	return feed
}

// feedOf is [Posts.Feed] with the preset's own reading of each text.
func (s *Site) feedOf(p *Posts, items []*fastjson.Value) adapters.Feed {
	feed := p.Feed(items)
	for k := 0; s.preset.PostText != nil && k < len(feed.Posts); k++ {
		feed.Posts[k].Text = s.preset.PostText(feed.Posts[k].Text)
	}
	return feed
}

// clockSlack allows for a wrong clock, and for a local time written without its zone.
const clockSlack = 24 * time.Hour

// dateOf does not take an author's word for a date: no post was written after
// the site received it, or after it was read. Such a date is unknown.
func (p *Posts) dateOf(item *fastjson.Value) time.Time {
	date, received := p.date.read(item).Time, p.received.read(item).Time
	if !received.IsZero() && (date.IsZero() || date.After(received)) {
		date = received
	}
	if time.Until(date) > clockSlack {
		return time.Time{}
	}
	return date
}
