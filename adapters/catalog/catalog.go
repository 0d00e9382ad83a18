// Package catalog turns what a user calls a site (a preset's name, a site file
// or an edge list) into an open site that reads through its crawl folder.
package catalog

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/version"
)

// Source is an open site, with what a poll needs to know about it.
type Source struct {
	Site adapters.Site
	// Name is the site's host, or the edge list's file.
	Name string
	// Starts and MaxList come from the settings, or else from the site file.
	Starts  []string
	MaxList int
	// Folder is the crawl folder at Dir, and nil for an edge list that was given none.
	Folder *cache.Cache
	Dir    string
	// Snapshot is when a live site's folder was begun.
	Snapshot time.Time
	// Requests counts the requests sent. It is nil for an edge list.
	Requests func() int

	pace pace
	// inner is the live site below the folder.
	inner adapters.Site
	// cached is Site, where that reads through Folder, and renew starts a new snapshot.
	cached *cache.Site
	renew  func() error
}

// Options are the caller's part in opening a site. The zero value works.
type Options struct {
	// Note receives remarks for the user, from any goroutine.
	Note func(string)
	// NoFolder reads a live site afresh and keeps nothing.
	NoFolder bool
	// Connect replaces [Connect], such as to have workers fetch the pages.
	Connect func(config.Site, fetch.Options) (adapters.Site, error)
}

// Open opens a site by name. It sends no request.
func Open(name string, s config.Settings, o Options) (*Source, error) {
	if o.Note == nil {
		o.Note = func(string) {}
	}
	if o.Connect == nil {
		o.Connect = func(site config.Site, o fetch.Options) (adapters.Site, error) { return Connect(site, o) }
	}
	if isEdgeList(name) {
		return openEdgeList(name, s, o)
	}
	site, err := Describe(name, s)
	if err != nil {
		return nil, err
	}
	return openLive(name, site, s, o)
}

// Close drops the idle connections, and frees the crawl folder.
func (s *Source) Close() error {
	if client, ok := s.inner.(Live); ok {
		client.Close()
	}
	if s.Folder == nil {
		return nil
	}
	return s.Folder.Close()
}

func openEdgeList(path string, s config.Settings, o Options) (*Source, error) {
	if err := checkEdgeList(path, s); err != nil {
		return nil, err
	}
	access, err := edgelist.ParseAccess(s.Access)
	if err != nil {
		return nil, err
	}
	site, err := edgelist.Open(path, s.Nodes, access, strings.FieldsFunc(s.Columns, func(r rune) bool { return r == ',' })...)
	if err != nil {
		return nil, err
	}
	for _, note := range site.Notes() {
		o.Note(note)
	}
	if s.NATS != "" {
		o.Note("An edge list is read in this process, so no worker is used.")
	}
	source := &Source{Site: site, Name: filepath.Base(path), Starts: s.Starts, MaxList: s.MaxList, Dir: s.Dir}
	if s.Dir != "" {
		// The folder keeps the last run and the classifier's answers, but no pages.
		source.Folder, err = cache.Open(s.Dir, config.Identity{Name: "edge list " + source.Name})
	}
	return source, err
}

func openLive(name string, site config.Site, s config.Settings, o Options) (*Source, error) {
	requests := new(atomic.Int64)
	source := &Source{Starts: site.Start, MaxList: site.MaxList, Requests: func() int { return int(requests.Load()) }}
	options := fetch.Options{AllowPrivate: s.AllowPrivate, Version: version.Number, Notice: o.Note, Requests: requests}

	// This finds a fault in the description before a folder is made for it.
	plain, view := options, cache.Anonymous
	plain.OnSecret = func(string) { view = cache.SignedIn }
	// A site with cookie_env is never read without a login, though it may be replayed so.
	if site.HTML.CookieEnv != "" {
		view = cache.SignedIn
	}
	plain.Pacer = source.pace.watch(fetch.NewLimiter(nil, o.Note))
	live, err := Connect(site, plain)
	if err != nil {
		return nil, inFile(name, err)
	}
	source.Name, source.pace.limits = live.Base().Host, live.Limits()
	if source.Site = live; o.NoFolder {
		return source, nil
	}
	choice := folderChoice{site: site, live: live, view: view, settings: s, note: o.Note}
	// A preset may have found the address itself, such as in the start's handle.
	choice.site.BaseURL = live.Base().String()
	if source.Dir, source.Folder, err = choice.open(); err != nil {
		return nil, err
	}
	options.Ledger = folderLedger{source}
	inner, err := o.Connect(site, options)
	if err == nil {
		source.inner = inner
		err = source.wrap(&choice)
	}
	if err != nil {
		return nil, errors.Join(err, source.Close())
	}
	noteAge(source, o.Note)
	if s.Dir == "" {
		source.renew = func() error { return source.startAnew(&choice) }
	}
	return source, nil
}

// Run calls poll, which reads [Source.Site], until it has read one sound snapshot.
// It calls it again when an outage has put pages in doubt that poll used, and when
// poll would extend a default folder that has lain idle, which is then set aside.
// So poll must take what it needs from the source each time, and have no other effect.
func (s *Source) Run(ctx context.Context, poll func() error) error {
	for {
		err := poll()
		if s.cached == nil {
			return err
		}
		settling, stop := context.WithTimeout(ctx, longestSettling)
		revised := errors.Is(s.cached.Settle(settling), cache.ErrRevised)
		stop()
		switch {
		case revised && ctx.Err() != nil:
			return cache.ErrRevised
		case revised:
		case errors.Is(err, cache.ErrIdle) && s.renew != nil:
			if err := s.renew(); err != nil {
				return err
			}
		default:
			return err
		}
	}
}

// longestSettling keeps the check of a run's last walls from holding up its result,
// as it would where the allowance is spent.
const longestSettling = 15 * time.Second
