// Package catalog turns what a user calls a site (a preset's name, a site file
// or an edge list) into an open site that reads through its crawl folder.
package catalog

import (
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

// Close frees the crawl folder.
func (s *Source) Close() error {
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
	plain := options
	plain.Pacer = source.pace.watch(fetch.NewLimiter(nil, o.Note))
	live, err := Connect(site, plain)
	if err != nil {
		return nil, inFile(name, err)
	}
	source.Name, source.pace.limits = live.Base().Host, live.Limits()
	if source.Site = live; o.NoFolder {
		return source, nil
	}
	// A preset may have found the address itself, such as in the start's handle.
	resolved := site
	resolved.BaseURL = live.Base().String()
	if source.Dir = s.Dir; s.Dir == "" {
		if source.Dir, err = defaultDir(resolved, live); err != nil {
			return nil, err
		}
	}
	if source.Folder, err = cache.Open(source.Dir, resolved.Identity()); err != nil {
		return nil, err
	}
	source.Snapshot, options.Ledger = source.Folder.Info().Began, source.Folder
	noteAge(source, o.Note)
	if source.Site, err = o.Connect(site, options); err == nil {
		source.Site, err = source.Folder.Wrap(source.Site, cache.Options{Offline: s.Offline, Notice: o.Note})
	}
	if err != nil {
		return nil, errors.Join(err, source.Close())
	}
	return source, nil
}
