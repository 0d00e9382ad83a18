package fetch

import (
	"net/url"
	"slices"
	"strings"
)

// Link gives the first target of the Link headers (RFC 8288) that has the given
// relation, resolved against the reply's URL, or nil.
func (r *Response) Link(rel string) *url.URL {
	for _, rest := range r.Header.Values("Link") {
		for {
			_, after, opened := strings.Cut(rest, "<")
			target, after, closed := strings.Cut(after, ">")
			if !opened || !closed {
				break
			}
			var relations string
			relations, rest = cutRelations(after)
			if slices.Contains(strings.Fields(strings.ToLower(relations)), rel) {
				if link, err := r.URL.Parse(target); err == nil {
					return link
				}
			}
		}
	}
	return nil
}

// cutRelations reads one link's parameters, up to the first comma outside quotes.
func cutRelations(text string) (relations, rest string) {
	start, quoted := 0, false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || !quoted && (text[i] == ';' || text[i] == ','):
			name, value, _ := strings.Cut(text[start:i], "=")
			if relations == "" && strings.EqualFold(strings.TrimSpace(name), "rel") {
				relations = strings.Trim(value, "\" \t")
			}
			if start = i + 1; i < len(text) && text[i] == ',' {
				return relations, text[start:]
			}
		case text[i] == '"':
			quoted = !quoted
		case quoted && text[i] == '\\':
			i++
		}
	}
	return relations, ""
}
