package github

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
)

// lookupSize users have 200 connections, which cost 2 points.
const lookupSize = 100

// named is a user's id, with the login that they last had.
type named struct{ id, login string }

// lookup reads users by their logins. Whoever has none, or is not found under it,
// is read alone by id, since they may have been renamed.
func (g *graph) lookup(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	var users []named
	for k, ref := range req.Refs {
		if loginSyntax.MatchString(ref) {
			users = append(users, named{req.IDs[k], ref})
		}
	}
	found := map[string]adapters.Profile{}
	if err := g.findAll(ctx, users, found); err != nil {
		return adapters.Page{}, err
	}
	var chunk adapters.Chunk
	for _, id := range req.IDs {
		profile, ok := found[id]
		if !ok {
			page, err := g.rest.Read(ctx, adapters.Request{Kind: adapters.KindProfile, ID: id})
			if err != nil {
				return adapters.Page{}, err
			}
			profile = page.Profile
			profile.ID = id
		}
		if profile.Wall != adapters.Gone {
			chunk.Entries = append(chunk.Entries, profile)
		}
	}
	return adapters.Page{Chunks: []adapters.Chunk{chunk}}, nil
}

// findAll asks for all users at once, or in parts if that is too heavy. It leaves
// out those of a query that keeps failing.
func (g *graph) findAll(ctx context.Context, users []named, found map[string]adapters.Profile) error {
	if len(users) == 0 {
		return nil
	}
	err := g.send(ctx, lookupQuery(users), func(reply jsonapi.Reply) error {
		for k := range users {
			if user := reply.JSON.Get("data", alias(k)); user.GetObject() != nil {
				profile, err := g.accounts.Profile(user, jsonapi.Whole, new(adapters.FieldWriter))
				if err != nil {
					return fetch.Transient(err)
				}
				found[profile.ID] = profile
			}
		}
		if reply.JSON.GetObject("data") == nil {
			return fetch.Transient(errors.New("the reply has neither users nor an error"))
		}
		return nil
	})
	if errors.Is(err, errTooHeavy) && len(users) > smallPage {
		for part := range slices.Chunk(users, smallPage) {
			if err := g.findAll(ctx, part, found); err != nil {
				return err
			}
		}
		return nil
	}
	if fetch.WallOf(err) != adapters.NoWall {
		return nil
	}
	return err
}

func alias(k int) string { return "u" + strconv.Itoa(k) }

// lookupQuery writes the logins into the query, which their syntax makes safe.
func lookupQuery(users []named) query {
	var text strings.Builder
	text.WriteString("query {")
	for k, user := range users {
		fmt.Fprintf(&text, ` %s: user(login: "%s") { ...account }`, alias(k), user.login)
	}
	text.WriteString(" } fragment account on User { " + entryFields + " }")
	return query{Query: text.String(), smallest: len(users) <= smallPage}
}
