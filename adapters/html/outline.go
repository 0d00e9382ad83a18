package html

import (
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/crawlsample/crawlsample/adapters/fetch"
)

// Outline is what any web page says of itself.
type Outline struct {
	// Meta holds the content of each meta element, by its name in lower case.
	Meta map[string]string
	// Related holds the address of each link element, by its rel in lower case.
	Related map[string]string
	// NoIndex is set when the page asks crawlers to leave it out.
	NoIndex bool
	// Links counts those within the host, and Scripts all.
	Links, Scripts int
}

// OutlineOf reads a page without a site file.
func OutlineOf(r *fetch.Response) (Outline, error) {
	within, _, err := newScope(r.URL.ResolveReference(&url.URL{Path: "/"}))
	if err != nil {
		return Outline{}, err
	}
	d, err := parseDocument(within, r)
	if err != nil {
		return Outline{}, err
	}
	o := Outline{Meta: map[string]string{}, Related: map[string]string{}, NoIndex: d.noIndex}
	for n := range d.root.Descendants() {
		switch {
		case n.DataAtom == atom.Meta:
			o.Meta[strings.ToLower(attribute(n, "name"))] = attribute(n, "content")
		case n.DataAtom == atom.Link:
			o.Related[strings.ToLower(attribute(n, "rel"))] = attribute(n, "href")
		case n.DataAtom == atom.Script:
			o.Scripts++
		case n.DataAtom == atom.A && attribute(n, "href") != "" && d.resolve(attribute(n, "href")) != "":
			o.Links++
		}
	}
	return o, nil
}
