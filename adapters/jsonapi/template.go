package jsonapi

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// template is a request with placeholders, which stand only in its path, query and body.
type template struct {
	path, query string
	// body is nil for a GET, and values holds what its placeholders stand for.
	body   *body
	values map[string][]string
}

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

func (t template) has(name string) bool {
	return strings.Contains(t.path+"?"+t.query, name) || t.body.has(name)
}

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
	if t.body.has(name) {
		earlier := t.values
		t.values = map[string][]string{name: values}
		maps.Copy(t.values, earlier)
	}
	t.path, t.query = put(t.path, url.PathEscape), put(t.query, url.QueryEscape)
	return t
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
