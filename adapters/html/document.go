package html

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
)

// maxLinkBytes bounds the sum of a page's resolved addresses, which a long
// <base> could otherwise multiply.
const maxLinkBytes = 32 << 20

// document is a parsed page.
type document struct {
	root  *html.Node
	scope scope
	// id is where the page came from, and canonical where it says it belongs.
	id, canonical     string
	noIndex, noFollow bool
	// refreshes is set if the page soon gives way to refreshTo, which is empty outside the site.
	refreshes bool
	refreshTo string

	base     *whatwg.Url
	baseSize int
	// ids holds each address resolved so far, and linkBytes their size.
	ids       map[string]string
	linkBytes int
	// err is set once the links have passed their limit.
	err error
}

func parseDocument(within scope, r *fetch.Response) (*document, error) {
	root, err := parseTree(r.Body, r.Header.Get("Content-Type"))
	if err != nil {
		return nil, &fetch.WallError{Wall: adapters.Unreachable, Err: err}
	}
	d := &document{root: root, scope: within, ids: map[string]string{}}
	if d.base, err = urlParser.Parse(r.URL.String()); err != nil {
		return nil, &fetch.WallError{Wall: adapters.OutOfScope, Err: err}
	}
	d.id = within.idOf(d.base)
	for _, value := range r.Header.Values("X-Robots-Tag") {
		d.obey(value)
	}
	d.readHead(r.Header.Get("Refresh"))
	if link := r.Link("canonical"); link != nil && d.canonical == "" {
		d.canonical = d.resolve(link.String())
	}
	return d, nil
}

func parseTree(body []byte, contentType string) (*html.Node, error) {
	// colly has already decoded a charset that the headers declare.
	if !utf8.Valid(body) {
		text, err := charset.NewReader(bytes.NewReader(body), contentType)
		if err == nil {
			body, err = io.ReadAll(text)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := checkTreeSize(body); err != nil {
		return nil, err
	}
	return html.ParseWithOptions(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))), html.ParseOptionEnableScripting(false))
}

// readHead looks through the whole page, as a browser or a search engine would,
// but for the canonical link: one in the body may be a visitor's.
func (d *document) readHead(refresh string) {
	var base, canonical string
	for n := range d.root.Descendants() {
		switch n.DataAtom {
		case atom.Base:
			base = cmp.Or(base, attribute(n, "href"))
		case atom.Link:
			if hasRel(n, "canonical") && n.Parent.DataAtom == atom.Head {
				canonical = cmp.Or(canonical, attribute(n, "href"))
			}
		case atom.Meta:
			if name := strings.ToLower(attribute(n, "name")); name == "robots" || name == "crawlsample" {
				d.obey(attribute(n, "content"))
			}
			// One within <noscript> leads every page to the same notice.
			if strings.EqualFold(attribute(n, "http-equiv"), "refresh") && n.Parent.DataAtom != atom.Noscript {
				refresh = cmp.Or(refresh, attribute(n, "content"))
			}
		default:
		}
	}
	if base != "" {
		if parsed, err := d.base.Parse(base); err == nil {
			d.base = parsed
		}
	}
	if d.baseSize = len(d.base.Href(true)); canonical != "" {
		d.canonical = d.resolve(canonical)
	}
	if found := soonRefresh.FindStringSubmatch(refresh); found != nil {
		if d.refreshes, d.refreshTo = true, d.id; found[1] != "" {
			d.refreshTo = d.resolve(found[1])
		}
	}
}

// soonRefresh matches a refresh within ten seconds. A later one ends a session or
// renews a page that is meant to be read.
var soonRefresh = regexp.MustCompile(`(?i)^\s*0*(?:\d|10)(?:\.\d*)?\s*(?:$|[;,\s]\s*(?:url\s*=\s*)?['"]?(.*?)['"]?\s*$)`)

// obey reads robots rules. A crawler's name and a colon may come before some,
// which then hold for that crawler alone.
func (d *document) obey(rules string) {
	forUs := true
	for rule := range strings.SplitSeq(strings.ToLower(rules), ",") {
		if name, rest, found := strings.Cut(rule, ":"); found {
			if name = strings.TrimSpace(name); strings.HasPrefix(name, "max-") || name == "unavailable_after" || strings.Contains(name, " ") {
				continue
			}
			forUs, rule = name == "crawlsample", rest
		}
		for word := range strings.FieldsSeq(rule) {
			d.noIndex = d.noIndex || forUs && (word == "noindex" || word == "none")
			d.noFollow = d.noFollow || forUs && (word == "nofollow" || word == "none")
		}
	}
}

// resolve gives the id that a link leads to, or nothing if it leaves the site.
func (d *document) resolve(href string) string {
	href, _, _ = strings.Cut(href, "#")
	id, known := d.ids[href]
	if known || len(href) > fetch.MaxURL {
		return id
	}
	if d.linkBytes += d.baseSize + len(href); d.linkBytes > maxLinkBytes {
		d.err = wall(adapters.Unreachable, "its links are longer than 32 MiB in all")
		return ""
	}
	if target, err := d.base.Parse(href); err == nil {
		id = d.scope.idOf(target)
	}
	d.ids[href] = id
	return id
}

// targets yields the ids that the selected links lead to. An element that is no
// link stands for the links within it.
func (d *document) targets(links selector, evenNofollow bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		var walk func(n *html.Node, selected bool) bool
		walk = func(n *html.Node, selected bool) bool {
			for child := range n.ChildNodes() {
				if child.Type != html.ElementNode {
					continue
				}
				chosen := selected || links.Match(child)
				if href, isLink := linkOf(child); chosen && isLink && (evenNofollow || !hasRel(child, "nofollow")) {
					if id := d.resolve(href); id != "" && !yield(id) {
						return false
					}
				}
				if !walk(child, chosen) {
					return false
				}
			}
			return true
		}
		if links != nil {
			walk(d.root, false)
		}
	}
}

func linkOf(n *html.Node) (href string, isLink bool) {
	if n.DataAtom != atom.A && n.DataAtom != atom.Area && n.DataAtom != atom.Link {
		return "", false
	}
	return findAttribute(n, "href")
}

func findAttribute(n *html.Node, key string) (string, bool) {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return n.Attr[i].Val, true
	}
	return "", false
}

func attribute(n *html.Node, key string) string {
	value, _ := findAttribute(n, key)
	return value
}

func hasRel(n *html.Node, rel string) bool {
	for word := range strings.FieldsFuncSeq(attribute(n, "rel"), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		if strings.EqualFold(word, rel) {
			return true
		}
	}
	return false
}

func (d *document) shows(s selector) bool { return cascadia.Query(d.root, s) != nil }

// nextPage gives the first other page that a selector's links lead to, if any.
func (d *document) nextPage(next selector) string {
	for id := range d.targets(next, true) {
		if id != d.id {
			return id
		}
	}
	return ""
}
