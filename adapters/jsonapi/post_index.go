package jsonapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/internal/indexing"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// postIndex is what the index needs where its rows are posts.
type postIndex struct {
	posts  *Posts
	author *path
	// last has no name unless the posts are read one by one.
	last endpoint
}

func (c *compiler) postIndex(s *Site, spec config.JSON) {
	given, p := *spec.PostIndex, &postIndex{}
	const key = "post_index"
	if spec.Index != nil {
		c.failf(key, "give index or post_index: an index of accounts is the better frame")
	}
	if given.Author == "" || given.Count == "" {
		c.failf(key, "needs author, the path of a post's author, and count, the field that counts an account's posts in this index")
	}
	p.author, p.posts = c.path(key+": author", given.Author), c.posts(key, given.JSONPosts)
	index := adapters.Index{
		Kind: adapters.SerialIndex, PageSize: 1, PostCount: c.fieldOf(s, key+": count", given.Count, adapters.Number),
		Covers: cmp.Or(given.Covers, "those who have posted, and nobody who only reads"),
	}
	if given.Last.URL != "" {
		s.index, p.last = c.endpoint(key, given.Endpoint(), "{id}"), c.endpoint(key+": last", given.Last)
	} else {
		s.index = c.endpoint(key, given.Endpoint())
		s.index.paging = c.paging(&s.index, cmp.Or(given.Paging, spec.Paging))
		if index.Kind, index.PageSize = adapters.PagedIndex, s.index.paging.Size; !s.index.paging.Random {
			c.failf(key, "needs paging with random: true, or last, which finds the highest id of a post")
		}
	}
	s.postIndex, s.traits.Index = p, index
}

// indexedPosts gives the posts among some items, and beside each its author.
func (s *Site) indexedPosts(items []*fastjson.Value) (authors []adapters.Profile, feed adapters.Feed) {
	for k, item := range items {
		id, posts := Text(s.postIndex.author.first(item)), s.feedOf(s.postIndex.posts, items[k:k+1]).Posts
		if id != "" && s.accounts.ref != nil {
			id = IDPrefix + id
		}
		if id != "" && len(posts) > 0 && !s.traits.IsThread(id) {
			authors, feed.Posts = append(authors, adapters.Profile{ID: id}), append(feed.Posts, posts[0])
		}
	}
	return authors, feed
}

// readSerial reads the post with an id, or for 0 the highest id.
func (s *Site) readSerial(ctx context.Context, id int) (adapters.Page, error) {
	page, e := indexing.Page(adapters.Chunk{}), &s.index
	if id == 0 {
		e = &s.postIndex.last
	}
	request, err := s.request(e, e.url.expand("{id}", strconv.Itoa(id)), adapters.Request{})
	switch {
	case err != nil:
	case id == 0:
		err = indexing.Fetch(ctx, s.Client, request, Parser(func(reply Reply) error {
			highest := -1
			for _, id := range e.items.appendAll(nil, reply.JSON) {
				highest = max(highest, toCount(id))
			}
			if page.Chunks[0].Total = highest; reply.Status != http.StatusOK || highest < 0 {
				return cmp.Or(s.inspect(reply), indexing.NotIndex(reply.Response))
			}
			return nil
		}))
		if err == nil {
			err = s.checkLast(ctx, page.Chunks[0].Total)
		}
	default:
		err = Fetch(ctx, s.Client, request, func(reply Reply) error {
			item, err := s.serialPost(reply)
			page.Chunks[0].Entries, page.Feed = s.indexedPosts(item)
			return err
		})
	}
	err = s.stopPresetAtRobots(err)
	return fetch.OrWall(page, err)
}

// checkLast looks well past the highest id, since one that is too low would leave out the later posts without a sign.
func (s *Site) checkLast(ctx context.Context, last int) error {
	const margin = 100
	beyond, err := s.readSerial(ctx, 2*last+margin)
	if err == nil && len(beyond.Feed.Posts) > 0 {
		return badinput.Errorf("the highest id of a post is given as %d, yet there is a post %d (post_index: last)", last, 2*last+margin)
	}
	return err
}

// serialPost finds nothing where the id has no post that the site shows.
func (s *Site) serialPost(reply Reply) ([]*fastjson.Value, error) {
	if err := s.inspect(reply); err != nil || s.accounts.wall(reply.Status, reply.JSON) != adapters.NoWall {
		return nil, err
	}
	if reply.Status != http.StatusOK {
		return nil, reply.Unexpected()
	}
	found := s.index.items.appendAll(nil, reply.JSON)
	if err := s.index.queryErrors(reply); err != nil || len(found) == 0 {
		return nil, cmp.Or(err, s.index.lacks("post", reply))
	}
	// An error that came with status 200 has neither.
	if post := found[0]; !isNull(post) && s.postIndex.author.first(post) == nil && post.Get("id") == nil {
		return nil, fetch.Transient(errors.New("the reply has neither the id of a post nor its author"))
	}
	return found[:1], nil
}
