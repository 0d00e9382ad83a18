package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
)

var listNames = []string{"followers", "following"}

const (
	userFields  = `databaseId login name bio createdAt company location isHireable`
	entryFields = userFields + ` followers { totalCount } following { totalCount }`
	listFields  = `totalCount pageInfo { hasNextPage endCursor } nodes { ` + entryFields + ` }`

	profileQuery = `query($login: String!) { user(login: $login) { ` + userFields +
		` followers(first: 100) { ` + listFields + ` } following(first: 100) { ` + listFields + ` } } }`
	listQuery = `query($login: String!, $after: String) { user(login: $login) { databaseId %s(first: %d, after: $after) { ` + listFields + ` } } }`

	fullPage, smallPage = 100, 20
)

// errTooHeavy is GitHub's refusal of a query that takes too much work. Such
// queries, and those that time out, are asked again in smaller parts: as walls
// they would remove the best connected users, and each timeout costs extra points.
// The parts make up the same page, so a passing 502 changes no result.
var errTooHeavy = errors.New("the query exceeds GitHub's resource limits")

func tooHeavy(page adapters.Page, err error) bool {
	return errors.Is(err, errTooHeavy) || err == nil && page.Profile.Wall == adapters.Unreachable
}

// graph reads profiles and lists through GraphQL, which finds users by login
// only. It leaves ids, and the reason why a user is not found, to REST.
type graph struct {
	rest     *jsonapi.Site
	url      string
	accounts *jsonapi.Accounts
}

func newGraph(rest *jsonapi.Site) (*graph, error) {
	accounts, err := jsonapi.NewAccounts(jsonapi.Describe(graphAPI))
	// An Enterprise server has REST at /api/v3 and GraphQL at /api/graphql.
	root := strings.TrimSuffix(rest.Root(), "/v3")
	return &graph{rest: rest, url: root + "/graphql", accounts: accounts}, err
}

func (g *graph) profile(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	name, id := login(req.ID), ""
	if strings.HasPrefix(req.ID, jsonapi.IDPrefix) {
		name, id = req.Ref, req.ID
	}
	if name != "" {
		page, err := g.query(ctx, query{Query: profileQuery, Variables: variables{Login: name}}, id, g.parseProfile)
		if tooHeavy(page, err) {
			return g.profileInParts(ctx, req)
		}
		if err != nil || page.Profile.Wall != adapters.Gone {
			return page, err
		}
	}
	return g.rest.Read(ctx, adapters.Request{Kind: adapters.KindProfile, ID: req.ID})
}

func (g *graph) profileInParts(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	page, err := g.rest.Read(ctx, req)
	if err != nil || page.Profile.Wall != adapters.NoWall {
		return page, err
	}
	for list := range listNames {
		first, err := g.listInParts(ctx, adapters.Request{ID: page.Profile.ID, List: list}, page.Profile.Ref)
		if err != nil {
			return adapters.Page{}, err
		}
		page.Chunks = append(page.Chunks, first.Chunks...)
	}
	return page, nil
}

func (g *graph) parseProfile(user *fastjson.Value) (page adapters.Page, err error) {
	if page.Profile, err = g.accounts.Profile(user, jsonapi.Whole, new(adapters.FieldWriter)); err != nil {
		return page, fetch.Transient(err)
	}
	page.Chunks = make([]adapters.Chunk, len(listNames))
	for list := 0; list < len(listNames) && err == nil; list++ {
		page.Chunks[list], err = g.parseChunk(user, list)
	}
	return page, err
}

func (g *graph) list(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	return jsonapi.WithRef(ctx, g.rest, req, func(name string) (adapters.Page, error) {
		if page, err := g.listPart(ctx, req, name, fullPage); !tooHeavy(page, err) {
			return page, err
		}
		return g.listInParts(ctx, req, name)
	})
}

func (g *graph) listInParts(ctx context.Context, req adapters.Request, name string) (adapters.Page, error) {
	whole := adapters.Chunk{List: req.List, Entries: []adapters.Profile{}}
	for range fullPage / smallPage {
		page, err := g.listPart(ctx, req, name, smallPage)
		if err != nil || page.Profile.Wall != adapters.NoWall {
			return page, err
		}
		part := page.Chunks[0]
		whole.Entries, whole.Next, whole.Total = append(whole.Entries, part.Entries...), part.Next, part.Total
		if req.Cursor = part.Next; req.Cursor == "" {
			break
		}
	}
	return adapters.Page{Chunks: []adapters.Chunk{whole}}, nil
}

func (g *graph) listPart(ctx context.Context, req adapters.Request, name string, size int) (adapters.Page, error) {
	q := query{fmt.Sprintf(listQuery, listNames[req.List], size), variables{name, req.Cursor}, size == smallPage}
	return g.query(ctx, q, req.ID, func(user *fastjson.Value) (adapters.Page, error) {
		chunk, err := g.parseChunk(user, req.List)
		return adapters.Page{Chunks: []adapters.Chunk{chunk}}, err
	})
}

func (g *graph) parseChunk(user *fastjson.Value, list int) (adapters.Chunk, error) {
	connection := user.Get(listNames[list])
	chunk := adapters.Chunk{List: list, Total: connection.GetInt("totalCount")}
	if nodes := connection.Get("nodes"); nodes == nil || nodes.Type() != fastjson.TypeArray {
		return chunk, fetch.Transient(errors.New("the reply lacks the list of " + listNames[list]))
	}
	if connection.GetBool("pageInfo", "hasNextPage") {
		chunk.Next = jsonapi.Text(connection.Get("pageInfo", "endCursor"))
	}
	var err error
	chunk.Entries, err = g.accounts.Entries(connection.GetArray("nodes"), jsonapi.Whole)
	for k, entry := range chunk.Entries {
		// Whoever is in a list has a neighbor, so these are a private profile's counts.
		if slices.Equal(entry.Counts, []int{0, 0}) {
			chunk.Entries[k] = adapters.Profile{ID: entry.ID, Wall: adapters.Hidden}
		}
	}
	return chunk, err
}

type query struct {
	Query     string    `json:"query"`
	Variables variables `json:"variables,omitzero"`
	// smallest is set when there is no lighter query to fall back on.
	smallest bool
}

type variables struct {
	Login string `json:"login"`
	After string `json:"after,omitempty"`
}

// query gives a page that is gone if there is no such user, or if the login has
// passed to another than the one with the given id.
func (g *graph) query(ctx context.Context, q query, id string, parse func(user *fastjson.Value) (adapters.Page, error)) (adapters.Page, error) {
	var page adapters.Page
	err := g.send(ctx, q, func(reply jsonapi.Reply) (err error) {
		switch user := reply.JSON.Get("data", "user"); {
		case slices.ContainsFunc(reply.JSON.GetArray("errors"), userNotFound):
			page = jsonapi.Walled(adapters.Gone)
		case user.GetObject() == nil:
			err = fetch.Transient(errors.New("the reply has neither a user nor an error"))
		case id != "" && id != jsonapi.IDPrefix+jsonapi.Text(user.Get("databaseId")):
			page = jsonapi.Walled(adapters.Gone)
		default:
			page, err = parse(user)
		}
		return err
	})
	return fetch.OrWall(page, err)
}

// send hands on a reply whose only errors are users that are not found, and entries that are withheld.
func (g *graph) send(ctx context.Context, q query, read func(jsonapi.Reply) error) error {
	body, err := json.Marshal(q)
	if err != nil {
		return err
	}
	request := fetch.Request{URL: g.url, Body: body, Bucket: graphBucket, Endpoint: "graphql"}
	if !q.smallest {
		request.TimeoutErr = errTooHeavy
	}
	return jsonapi.Fetch(ctx, g.rest.Client, request, func(reply jsonapi.Reply) error {
		err := g.failure(reply)
		if q.smallest && errors.Is(err, errTooHeavy) {
			return fetch.Transient(err)
		}
		if err != nil {
			return err
		}
		return read(reply)
	})
}

func userNotFound(problem *fastjson.Value) bool {
	return jsonapi.Text(problem.Get("type")) == "NOT_FOUND" && len(problem.GetArray("path")) <= 1
}

// failure reads a reply's errors. They mostly come with status 200, and may come
// beside a part of the data, which is then not used.
func (g *graph) failure(reply jsonapi.Reply) error {
	token := g.rest.Token()
	if err := inspect(reply, token); err != nil {
		return err
	}
	if reply.Status == http.StatusUnauthorized {
		return token.Refusal(reply)
	}
	if reply.Status != http.StatusOK {
		return reply.Unexpected()
	}
	for _, problem := range reply.JSON.GetArray("errors") {
		kind, message := jsonapi.Text(problem.Get("type")), jsonapi.Text(problem.Get("message"))
		if err := rateLimit(strings.ReplaceAll(kind, "_", " ") + " " + message); err != nil {
			return err
		}
		switch depth := len(problem.GetArray("path")); {
		case kind == "RESOURCE_LIMITS_EXCEEDED" || strings.Contains(message, "timeout"):
			return errTooHeavy
		case kind == "INSUFFICIENT_SCOPES" || strings.HasPrefix(message, "Resource not accessible by"):
			return token.Refusal(jsonapi.Reply{Response: reply.Response, JSON: problem})
		case userNotFound(problem):
		case (kind == "NOT_FOUND" || kind == "FORBIDDEN") && depth > 3:
			// One entry, at user.list.nodes.N, is withheld and null.
		case kind == "FORBIDDEN":
			return fetch.Refused(adapters.Hidden, fmt.Errorf("the token may not read this: %.200q", message))
		default:
			return fetch.Transient(fmt.Errorf("GraphQL error %.200q", message))
		}
	}
	return nil
}
