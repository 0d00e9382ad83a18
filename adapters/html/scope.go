package html

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// maxID is the longest path and query that counts as a page.
const maxID = 2048

// urlParser reads addresses as a browser does. It agrees with colly's.
var urlParser = whatwg.NewParser(whatwg.WithPercentEncodeSinglePercentSign())

// scope says which addresses are within the site: those on the base URL's host,
// in or below its folder.
type scope struct {
	origin, host string
	// folder begins and ends with a slash.
	folder string
}

// newScope also gives the id of the base URL's own page. Its last segment is a
// folder, unless it has an extension.
func newScope(base *url.URL) (s scope, start string, err error) {
	parsed, err := urlParser.Parse(base.String())
	if err != nil {
		return s, "", err
	}
	s = scope{origin: parsed.Protocol() + "//" + parsed.Host(), host: parsed.Host(), folder: "/"}
	start = s.idOf(parsed)
	path, _, hasQuery := strings.Cut(start, "?")
	if last := strings.LastIndexByte(path, '/') + 1; last == len(path) || hasQuery || extension.MatchString(path) {
		s.folder = path[:last]
	} else {
		s.folder, start = path+"/", path+"/"
	}
	return s, start, nil
}

var extension = regexp.MustCompile(`\.[A-Za-z]+$`)

func (s scope) url(id string) string { return s.origin + id }

// idOf gives a URL's path and query, or nothing if it is outside the site. The
// parser has dropped a default port, so http and https on theirs are one site.
func (s scope) idOf(u *whatwg.Url) string {
	if u.Host() != s.host || u.Scheme() != "http" && u.Scheme() != "https" {
		return ""
	}
	id := tidyEscapes(withoutSession(u.Pathname(), u.Search()))
	if len(id) > maxID || !s.holds(id) {
		return ""
	}
	return id
}

func (s scope) holds(path string) bool {
	return strings.HasPrefix(path, s.folder) || path+"/" == s.folder
}

// rooted makes a path from a site file or a flag absolute. It may be written
// from the host's root or from the base URL's folder.
func (s scope) rooted(path string) string {
	if s.holds(path) {
		return path
	}
	return s.folder + strings.TrimLeft(path, "/")
}

// idOfTyped takes a whole URL or a path.
func (s scope) idOfTyped(address string) string {
	if address == "" {
		return ""
	}
	if !wholeURL.MatchString(address) {
		address = s.url(s.rooted(address))
	}
	parsed, err := urlParser.Parse(address)
	if err != nil {
		return ""
	}
	return s.idOf(parsed)
}

var (
	wholeURL = regexp.MustCompile(`^[A-Za-z]+://`)
	escape   = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
	plain    = regexp.MustCompile(`^[A-Za-z0-9._~-]$`)
)

// tidyEscapes makes equivalent spellings one (RFC 3986 §6.2.2).
func tidyEscapes(id string) string {
	if !strings.Contains(id, "%") {
		return id
	}
	return escape.ReplaceAllStringFunc(id, func(code string) string {
		if octet, _ := strconv.ParseUint(code[1:], 16, 8); plain.Match([]byte{byte(octet)}) {
			return string(rune(octet))
		}
		return strings.ToUpper(code)
	})
}
