package html

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
)

// One page can have many addresses. Some parts of an address never choose the
// page, and are dropped at once. Others do on some sites, as ?ref= does in a shop:
// for each of these, one page is read with it and without, and that decides for
// the whole site.

var (
	sessionInPath = regexp.MustCompile(`(?i);(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\([A-Z]\(\w{20,}\)\)`)
	neverChooses  = regexp.MustCompile(`(?i)^(?:utm_\w+|[fgd]b?clid|msclkid|yclid|gbraid|wbraid|igshid|mc_[ce]id|_ga|_gl|jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken)(?:=|$)`)
	mayTrack      = regexp.MustCompile(`(?i)^(?:(?:ref(?:_\w+|err?er)?|source|src|via|origin|campaign|share|trk|spm|sess(?:ion)?_?(?:id)?)=|from=\D)`)
	randomValue   = regexp.MustCompile(`=[\w-]{16,}$`)
	indexFile     = regexp.MustCompile(`(?i)/(?:index|default)\.(?:s?html?|php|aspx?|jsp)$`)
)

// indexPart stands for a folder's index file, among the names of parameters.
const indexPart = "/index"

// withoutParameters drops the name=value pairs that match.
func withoutParameters(id string, drop func(pair string) bool) string {
	path, query, hasQuery := strings.Cut(id, "?")
	if !hasQuery {
		return id
	}
	if kept := slices.DeleteFunc(strings.Split(query, "&"), drop); len(kept) > 0 {
		return path + "?" + strings.Join(kept, "&")
	}
	return path
}

// withoutSession drops what never chooses the page.
func withoutSession(path, search string) string {
	if strings.ContainsAny(path, ";(") {
		path = sessionInPath.ReplaceAllString(path, "")
	}
	if search = fetch.WithoutCacheBuster(strings.TrimPrefix(search, "?")); search == "" {
		return path
	}
	return withoutParameters(path+"?"+search, neverChooses.MatchString)
}

// doubtfulParts names the parts of an id that may not choose the page, with their values.
func doubtfulParts(id string) (parts map[string]string) {
	path, query, _ := strings.Cut(id, "?")
	if query == "" {
		if strings.Contains(path, ".") && indexFile.MatchString(path) {
			return map[string]string{indexPart: ""}
		}
		return nil
	}
	parts = map[string]string{}
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); mayTrack.MatchString(pair) || randomValue.MatchString(pair) && strings.ContainsAny(value, "0123456789") {
			parts[name] = value
		}
	}
	return parts
}

func withoutPart(id, part string) string {
	if part == indexPart {
		return indexFile.ReplaceAllString(id, "/")
	}
	return withoutParameters(id, func(pair string) bool { return strings.HasPrefix(pair, part+"=") })
}

// aliases holds what a site has shown of its addresses. It follows from the site
// alone, so every run and every worker finds the same.
type aliases struct {
	// mu is held during a comparison, so that each is made once.
	mu sync.Mutex
	// chooses says of each doubtful part whether it chooses the page, and
	// undecided counts the comparisons that could not tell.
	chooses   map[string]bool
	undecided map[string]int
	homes     map[string]content
}

// mostComparisons bounds the requests that one doubtful part can cost.
const mostComparisons = 5

// plainID drops the parts of an id that do not choose the page on this site.
func (s *Site) plainID(ctx context.Context, id string) (string, error) {
	parts := doubtfulParts(id)
	for _, part := range slices.Sorted(maps.Keys(parts)) {
		chooses, err := s.chooses(ctx, id, part)
		if err != nil {
			return "", err
		}
		if !chooses {
			return s.plainID(ctx, withoutPart(id, part))
		}
	}
	return id, nil
}

func (s *Site) chooses(ctx context.Context, id, part string) (bool, error) {
	a := &s.aliases
	a.mu.Lock()
	defer a.mu.Unlock()
	if chooses, known := a.chooses[part]; known || a.undecided[part] == mostComparisons {
		return chooses || !known, nil
	}
	with, err := s.contentOf(ctx, id)
	if err != nil || with == nil {
		a.undecided[part]++
		return true, err
	}
	without, err := s.contentOf(ctx, withoutPart(id, part))
	if err == nil && without == nil {
		// One 404 may be a passing one, and would split every page for good.
		without, err = s.contentOf(adapters.Afresh(ctx), withoutPart(id, part))
	}
	if err == nil {
		a.chooses[part] = !with.isLike(without)
	}
	return a.chooses[part], err
}

// plainIDs applies [Site.plainID] to a page. A profile pattern has done that already.
func (s *Site) plainIDs(ctx context.Context, page *adapters.Page) (err error) {
	if s.profile != nil {
		return nil
	}
	if page.Profile.ID, err = s.plainID(ctx, page.Profile.ID); err != nil {
		return err
	}
	for i := range page.Chunks {
		chunk, seen := &page.Chunks[i], map[string]bool{page.Profile.ID: true}
		entries := chunk.Entries[:0]
		for _, entry := range chunk.Entries {
			if entry.ID, err = s.plainID(ctx, entry.ID); err != nil {
				return err
			}
			if !seen[entry.ID] {
				seen[entry.ID], entries = true, append(entries, entry)
			}
		}
		chunk.Entries = entries
	}
	return nil
}

// isHome reports whether an id is the site's front page. A canonical link to that is
// often a fault of the template, on every page.
func (s *Site) isHome(id string) bool {
	folder := strings.TrimSuffix(withoutPart(id, indexPart), "/") + "/"
	return id == s.start || folder == s.scope.folder
}

// isLikeHome reports whether a page is the front page under another address.
func (s *Site) isLikeHome(ctx context.Context, page content, home string) (_ bool, err error) {
	a := &s.aliases
	a.mu.Lock()
	defer a.mu.Unlock()
	front, known := a.homes[home]
	if !known {
		if front, err = s.contentOf(ctx, home); err != nil {
			return false, err
		}
		a.homes[home] = front
	}
	return page.isLike(front), nil
}

// content is a page's title, words and links, each under its own first character.
type content map[string]bool

// contentOf gives nil for a wall.
func (s *Site) contentOf(ctx context.Context, id string) (found content, err error) {
	err = s.visit(ctx, id, "profile", func(d *document) error {
		found = d.content(s.links)
		return nil
	})
	if fetch.WallOf(err) != adapters.NoWall {
		return nil, nil
	}
	return found, err
}

func (d *document) content(links selector) content {
	found := content{}
	for n := range d.root.Descendants() {
		switch {
		case n.Type != html.TextNode, n.Parent.DataAtom == atom.Script, n.Parent.DataAtom == atom.Style:
		case n.Parent.DataAtom == atom.Title:
			found["t"+n.Data] = true
		default:
			for word := range strings.FieldsSeq(n.Data) {
				found["w"+word] = true
			}
		}
	}
	// A session or a referrer may differ between two reads of the page, so it is left
	// out, unless it is all that tells two of the page's links apart.
	targets, values, varies := slices.Collect(d.targets(links, true)), map[string]string{}, map[string]bool{}
	for _, id := range targets {
		for part, value := range doubtfulParts(id) {
			rest := part + " " + withoutPart(id, part)
			earlier, seen := values[rest]
			values[rest], varies[part] = value, varies[part] || seen && earlier != value
		}
	}
	for _, id := range targets {
		for part := range doubtfulParts(id) {
			if !varies[part] {
				id = withoutPart(id, part)
			}
		}
		found["l"+id] = true
	}
	return found
}

// isLike allows a tenth of the links to differ, as a box of random pages does, and
// a tenth of the words or a few, as a counter or a clock does.
func (c content) isLike(other content) bool {
	const fewWords = 4
	all, differ := map[byte]int{}, map[byte]int{}
	for _, pair := range [][2]content{{c, other}, {other, c}} {
		for item := range pair[0] {
			if all[item[0]]++; !pair[1][item] {
				differ[item[0]]++
			}
		}
	}
	return other != nil && differ['t'] == 0 && 10*differ['l'] <= all['l'] && differ['w'] <= max(fewWords, all['w']/10)
}
