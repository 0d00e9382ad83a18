package jsonapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/internal/sitefield"
	"github.com/crawlsample/crawlsample/config"
)

// IDPrefix begins the ids of a site whose URLs take names, where an id could
// otherwise be taken for a name.
const IDPrefix = "id:"

// Detail says how much of an account is read.
type Detail struct {
	Fields, Counts bool
	// Own is set for a profile, which also has the fields that entries lack.
	Own bool
}

// Whole is the detail of a profile.
var Whole = Detail{Fields: true, Counts: true, Own: true}

// Accounts turns a site's JSON accounts into profiles.
type Accounts struct {
	id, ref *path
	fields  []field
	// counts are parallel to the site's lists, and nil where it has none.
	counts []*path
	walls  []wallRule
}

type wallRule struct {
	test
	status int
	wall   adapters.Wall
}

// NewAccounts compiles the id, ref, fields, counts and walls of a description.
// Lists are numbered in the order of their names.
func NewAccounts(spec config.JSON) (*Accounts, error) {
	var c compiler
	a := c.accounts(spec)
	return a, c.err
}

var fieldName = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

func (c *compiler) accounts(spec config.JSON) *Accounts {
	a := &Accounts{id: c.path("id", cmp.Or(spec.ID, "$.id")), ref: c.path("ref", spec.Ref)}
	fields := map[string]config.JSONField{}
	for _, name := range slices.Sorted(maps.Keys(spec.Lists)) {
		count := spec.Lists[name].Count
		a.counts = append(a.counts, c.path("lists: "+name+": count", count))
		if count != "" && (name == "followers" || name == "following") {
			fields[name] = config.JSONField{JSONTest: config.JSONTest{Path: config.List{count}}, ProfileOnly: !slices.Contains(spec.EntriesShow, "counts")}
		}
	}
	maps.Copy(fields, spec.Fields)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if sitefield.IsReserved(name) || !fieldName.MatchString(name) {
			c.failf("fields: "+name, "a field's name is a word of letters, digits and _, other than id, degree and posts")
		}
		a.fields = append(a.fields, c.field("fields: "+name, name, fields[name]))
	}
	for k, rule := range spec.Walls {
		a.walls = append(a.walls, c.wallRule(fmt.Sprintf("walls: rule %d", k+1), rule))
	}
	return a
}

func (c *compiler) wallRule(key string, spec config.JSONWall) wallRule {
	rule := wallRule{status: spec.Status}
	for _, wall := range []adapters.Wall{adapters.Gone, adapters.Hidden, adapters.OptedOut, adapters.OutOfScope} {
		if wall.String() == spec.Wall {
			rule.wall = wall
		}
	}
	switch status := spec.Status; {
	case rule.wall == adapters.NoWall:
		c.failf(key, "wall must be gone, hidden, opted_out or out_of_scope")
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500:
		c.failf(key, "status %d is a failure that may pass, so it cannot be a wall", status)
	case status == 0 || status == http.StatusOK || spec.Path != nil || spec.Is != nil || spec.Matches != "":
		rule.test = c.test(key, spec.JSONTest)
	}
	return rule
}

// Fields declares the fields that profiles have.
func (a *Accounts) Fields() []adapters.FieldSpec {
	specs := make([]adapters.FieldSpec, len(a.fields))
	for k := range a.fields {
		specs[k] = a.fields[k].FieldSpec
	}
	return specs
}

// Wall gives the wall that an account shows, if any.
func (a *Accounts) Wall(account *fastjson.Value) adapters.Wall { return a.wall(0, account) }

// wall applies the rules for replies with a status, or with 0 those for accounts.
func (a *Accounts) wall(status int, v *fastjson.Value) adapters.Wall {
	for k := range a.walls {
		if rule := &a.walls[k]; rule.status == status && (rule.paths == nil || rule.holds(v)) {
			return rule.wall
		}
	}
	if status == http.StatusNotFound || status == http.StatusGone {
		return adapters.Gone
	}
	return adapters.NoWall
}

// Profile reads one account. Its fields are added to those that w holds.
func (a *Accounts) Profile(account *fastjson.Value, detail Detail, w *adapters.FieldWriter) (adapters.Profile, error) {
	profile := adapters.Profile{ID: Text(a.id.first(account))}
	if profile.ID == "" {
		return profile, errors.New("an account in the reply has no id at " + a.id.text)
	}
	if a.ref != nil {
		profile.ID, profile.Ref = IDPrefix+profile.ID, Text(a.ref.first(account))
	}
	if profile.Wall = a.Wall(account); profile.Wall != adapters.NoWall {
		w.Fields()
		return adapters.Profile{ID: profile.ID, Wall: profile.Wall}, nil
	}
	if detail.Counts && len(a.counts) > 0 {
		profile.Counts = make([]int, len(a.counts))
		for k, count := range a.counts {
			profile.Counts[k] = toCount(count.first(account))
		}
	}
	for k := range a.fields {
		if f := &a.fields[k]; detail.Fields && (detail.Own || !f.ProfileOnly) {
			w.Set(f.Name, f.read(account))
		}
	}
	profile.Fields = w.Fields()
	return profile, nil
}

// Entries reads a list's items, each an account or a bare id. Nulls are skipped.
// Its error is one that may pass.
func (a *Accounts) Entries(items []*fastjson.Value, detail Detail) ([]adapters.Profile, error) {
	var w adapters.FieldWriter
	entries := make([]adapters.Profile, 0, len(items))
	for _, item := range items {
		if isNull(item) {
			continue
		}
		if id := Text(item); id != "" && detail == (Detail{}) {
			if a.ref != nil {
				id = IDPrefix + id
			}
			entries = append(entries, adapters.Profile{ID: id})
			continue
		}
		entry, err := a.Profile(item, detail, &w)
		if err != nil {
			return nil, fetch.Transient(err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
