package jsonapi

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// template is a URL with placeholders, which stand only in its path and query.
type template struct{ path, query string }

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// compileTemplate appends a relative text to the base URL.
func compileTemplate(base *url.URL, text string, allowed ...string) (template, error) {
	for _, found := range placeholder.FindAllString(text, -1) {
		if !slices.Contains(allowed, found) {
			return template{}, fmt.Errorf("%s is not a placeholder that this URL can have %v", found, allowed)
		}
	}
	var t template
	t.path, t.query, _ = strings.Cut(text, "?")
	if !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") {
		if t.path != "" {
			t.path = "/" + strings.TrimPrefix(t.path, "/")
		}
		t.path = base.Scheme + "://" + base.Host + strings.TrimSuffix(base.EscapedPath(), "/") + t.path
		t.query = strings.Trim(base.RawQuery+"&"+t.query, "&")
	}
	// A brace is not valid in a host, so this also keeps ids from choosing one.
	parsed, err := url.Parse(t.path)
	if err != nil || parsed.Host == "" || parsed.User != nil || strings.ContainsAny(text, "# \t\r\n") {
		return t, errors.New("give a path such as /users/{id}, without spaces or #, and with placeholders only after the host")
	}
	return t, nil
}

func (t template) has(name string) bool { return strings.Contains(t.path+"?"+t.query, name) }

// expand puts values, joined by commas, in the place of name. Escaping leaves
// no brace, so one value is never taken for another placeholder.
func (t template) expand(name string, values ...string) template {
	put := func(text string, escape func(string) string) string {
		if !strings.Contains(text, name) {
			return text
		}
		escaped := make([]string, len(values))
		for k, value := range values {
			escaped[k] = escape(value)
		}
		return strings.ReplaceAll(text, name, strings.Join(escaped, ","))
	}
	return template{put(t.path, url.PathEscape), put(t.query, url.QueryEscape)}
}

// with adds a query parameter.
func (t template) with(name, value string) template {
	if t.query != "" {
		t.query += "&"
	}
	t.query += url.QueryEscape(name) + "=" + url.QueryEscape(value)
	return t
}

func (t template) String() string {
	if t.query == "" {
		return t.path
	}
	return t.path + "?" + t.query
}
