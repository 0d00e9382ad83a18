package jsonapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

// body is the JSON of a POST. A placeholder is always a whole value, and is filled
// in before the tree is encoded. So an id is data, in a GraphQL request too.
type body struct {
	tree any
	// names are the placeholders that it has.
	names []string
	// graphQL is set when it holds a query, whose errors come with status 200.
	graphQL bool
}

// bodyPlaceholder is a value such as {id}, or {id:number} to send it without quotes.
var bodyPlaceholder = regexp.MustCompile(`^\{(\w+)(:number)?\}$`)

// pagingPlaceholders stand for the parameter of the paging style of that name.
var pagingPlaceholders = []string{"{" + byCursor + "}", "{" + byPage + "}", "{" + byOffset + "}"}

// compileBody gives nil for a GET.
func compileBody(method string, text config.JSONBody, allowed []string) (*body, error) {
	switch method = strings.ToUpper(method); {
	case method != "" && method != "GET" && method != "POST":
		return nil, errors.New("method is GET or POST, since a crawl only reads")
	case method == "GET" && text != "":
		return nil, errors.New("a body goes with method: POST")
	case method != "POST" && text == "":
		return nil, nil
	case text == "":
		text = "{}"
	}
	b, decoder := &body{}, json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	if !json.Valid([]byte(text)) || decoder.Decode(&b.tree) != nil {
		return nil, errors.New(`body: give a mapping, such as {user: "{id}"}, or JSON`)
	}
	mapPlaceholders(b.tree, func(name string, _ bool) any { b.names = append(b.names, name); return nil })
	for _, name := range b.names {
		if !slices.Contains(allowed, name) && !slices.Contains(pagingPlaceholders, name) {
			return nil, fmt.Errorf("%s is not a placeholder that this body can have %v", name, allowed)
		}
	}
	if object, ok := b.tree.(map[string]any); ok {
		query, _ := object["query"].(string)
		b.graphQL = strings.Contains(query, "{") && !bodyPlaceholder.MatchString(query)
	}
	return b, nil
}

func (b *body) has(name string) bool { return b != nil && slices.Contains(b.names, name) }

// mapPlaceholders copies a tree with a value for each placeholder. A key whose
// placeholder gets nil is left out.
func mapPlaceholders(tree any, value func(name string, number bool) any) any {
	switch node := tree.(type) {
	case string:
		if found := bodyPlaceholder.FindStringSubmatch(node); found != nil {
			return value("{"+found[1]+"}", found[2] != "")
		}
	case []any:
		items := make([]any, len(node))
		for k, item := range node {
			items[k] = mapPlaceholders(item, value)
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(node))
		for key, child := range node {
			if filled := mapPlaceholders(child, value); filled != nil || child == nil {
				object[key] = filled
			}
		}
		return object
	}
	return tree
}

var wholeNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)$`)

// encode fills in the values. An id that should be a number and is none names no account.
func (b *body) encode(values map[string][]string) (encoded []byte, err error) {
	tree := mapPlaceholders(b.tree, func(name string, number bool) any {
		items := make([]any, len(values[name]))
		for k, text := range values[name] {
			switch items[k] = text; {
			case !number && name != "{"+byPage+"}" && name != "{"+byOffset+"}":
			case wholeNumber.MatchString(text):
				items[k] = json.Number(text)
			case name == "{"+byCursor+"}":
				err = fmt.Errorf("the cursor %.40q is no whole number: write {cursor} in the body", text)
			default:
				err = &fetch.WallError{Wall: adapters.Gone, Err: fmt.Errorf("%.40q is no whole number", text)}
			}
		}
		switch {
		case name == "{ids}":
			return items
		case len(items) == 0:
			return nil
		}
		return items[0]
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(tree)
}

// queryErrors is the failure that a GraphQL reply states. Its data may then lack
// anything, and a null there is no sign that an account is gone.
func (e *endpoint) queryErrors(reply Reply) error {
	if e.url.body == nil || !e.url.body.graphQL || len(reply.JSON.GetArray("errors")) == 0 {
		return nil
	}
	return fetch.Transient(fmt.Errorf("the query failed: %.200q", Text(reply.JSON.Get("errors", "0", "message"))))
}
