package html

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// pattern is a URL with placeholders, such as /u/{id} or /member.php?u={id}. A
// placeholder, or a *, stands for a run of characters without a slash.
type pattern struct {
	text  string
	names []string
	// path matches a whole path, with or without its last slash; prefix its start.
	path, prefix *regexp.Regexp
	slash        bool
	query        []parameter
}

type parameter struct {
	key   string
	value *regexp.Regexp
}

var (
	placeholder = regexp.MustCompile(`\{\w+\}|\*`)
	words       = regexp.MustCompile(`[A-Za-z]+`)
)

func compilePattern(text string, within scope) (*pattern, error) {
	if strings.ContainsAny(placeholder.ReplaceAllString(text, ""), `^$\{}[]`) {
		return nil, errors.New("write a URL with {id} where it varies, such as /u/{id}; this is not a regular expression")
	}
	// The placeholders are hidden from the URL parser, which would escape them.
	const mask = "PLACEHOLDER0"
	marks := placeholder.FindAllString(text, -1)
	id := within.idOfTyped(placeholder.ReplaceAllString(text, mask))
	if len(marks) == 0 || strings.Count(id, mask) != len(marks) {
		return nil, errors.New("write an address within the site, with {id} where it varies, such as /u/{id}")
	}
	p := &pattern{text: id}
	for _, mark := range marks {
		p.text = strings.Replace(p.text, mask, mark, 1)
		p.names = append(p.names, strings.Trim(mark, "{}"))
	}
	path, query, _ := strings.Cut(p.text, "?")
	path, p.slash = strings.CutSuffix(path, "/")
	p.path, p.prefix = expression(path, "/?$"), expression(path, "")
	for pair := range strings.FieldsFuncSeq(query, isSeparator) {
		key, value, _ := strings.Cut(pair, "=")
		if placeholder.MatchString(key) {
			return nil, errors.New("a parameter's name cannot vary; write, say, /member.php?u={id}")
		}
		p.query = append(p.query, parameter{key, expression(value, "$")})
	}
	return p, nil
}

func isSeparator(r rune) bool { return r == '&' || r == ';' }

func expression(text, end string) *regexp.Regexp {
	literals := placeholder.Split(text, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	return regexp.MustCompile("^" + strings.Join(literals, "([^/]+)") + end)
}

// match gives the address in the pattern's own form, and each placeholder's
// value. Parameters that the pattern lacks, such as a session id, are dropped.
func (p *pattern) match(id string) (canonical string, values map[string]string) {
	path, query, _ := strings.Cut(id, "?")
	found := p.path.FindStringSubmatch(path)
	if found == nil {
		return "", nil
	}
	values = map[string]string{}
	names := p.names
	keep := func(texts []string, unescape func(string) (string, error)) {
		for _, text := range texts {
			values[names[0]], _ = unescape(text)
			names = names[1:]
		}
	}
	keep(found[1:], url.PathUnescape)
	if canonical = strings.TrimSuffix(path, "/"); p.slash {
		canonical += "/"
	}
	separator := "?"
	for _, wanted := range p.query {
		pair, value := findParameter(query, wanted.key)
		if found = wanted.value.FindStringSubmatch(value); pair == "" || found == nil {
			return "", nil
		}
		keep(found[1:], url.QueryUnescape)
		canonical, separator = canonical+separator+pair, "&"
	}
	return canonical, values
}

func findParameter(query, key string) (pair, value string) {
	for pair := range strings.FieldsFuncSeq(query, isSeparator) {
		if name, value, _ := strings.Cut(pair, "="); name == key {
			return pair, value
		}
	}
	return "", ""
}

// begins reports whether an address is, or goes on from, one of the pattern's.
func (p *pattern) begins(id string) bool { return p.prefix.MatchString(id) }

// fill escapes the values, so that none can change the path or the query. It
// gives nothing for dots alone, which no escape keeps from being resolved.
func (p *pattern) fill(values map[string]string) string {
	for _, value := range values {
		if value == "." || value == ".." {
			return ""
		}
	}
	replace := func(text string, escape func(string) string) string {
		return placeholder.ReplaceAllStringFunc(text, func(mark string) string { return escape(values[strings.Trim(mark, "{}")]) })
	}
	path, query, hasQuery := strings.Cut(p.text, "?")
	if path = replace(path, url.PathEscape); hasQuery {
		return path + "?" + replace(query, url.QueryEscape)
	}
	return path
}

// lastWord names a list after its address, as in /u/{id}/friends.html.
func (p *pattern) lastWord() string {
	path, query, _ := strings.Cut(p.text, "?")
	name := extension.ReplaceAllString(path, "")
	for pair := range strings.FieldsFuncSeq(query, isSeparator) {
		if !placeholder.MatchString(pair) && words.MatchString(pair[strings.IndexByte(pair, '=')+1:]) {
			name = pair
		}
	}
	found := words.FindAllString("links "+placeholder.ReplaceAllString(name, ""), -1)
	return found[len(found)-1]
}
