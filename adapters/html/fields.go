package html

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/internal/sitefield"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// maxField is the most text that one field takes from a page.
const maxField = 4 << 20

// field is a rule for one field. Its Type is Missing if each value decides.
type field struct {
	adapters.FieldSpec
	selector  selector
	attribute string
}

// usualOnPages adds to [sitefield.Usual].
var usualOnPages = map[string]string{"title": "text"}

func compileFields(given map[string]config.HTMLField) (fields []field, err error) {
	all := map[string]config.HTMLField{"title": {Selector: "head > title"}}
	maps.Copy(all, given)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		rule := all[name]
		kind, known := sitefield.Types[cmp.Or(rule.Type, sitefield.Usual[name], usualOnPages[name])]
		f := field{FieldSpec: adapters.FieldSpec{Name: name, Type: kind}, attribute: strings.ToLower(rule.Attr)}
		switch f.selector, err = compileSelector(rule.Selector); {
		case sitefield.IsReserved(name) || name == "":
			return nil, fmt.Errorf("fields: the name %q is taken; choose another", name)
		case err != nil:
			return nil, fmt.Errorf("fields: %s: %w", name, err)
		case f.selector == nil:
			return nil, fmt.Errorf(`fields: %s has no selector; one that begins with # needs quotes, as in "#bio"`, name)
		case !known:
			return nil, fmt.Errorf("fields: %s: the type %q is not text, number, bool, time or list", name, rule.Type)
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func extract(fields []field, root *html.Node) (adapters.Fields, error) {
	var w adapters.FieldWriter
	for _, f := range fields {
		var nodes []*html.Node
		if f.Type == adapters.TextList {
			nodes = cascadia.QueryAll(root, f.selector)
		} else if first := cascadia.Query(root, f.selector); first != nil {
			nodes = append(nodes, first)
		}
		var texts []string
		size := 0
		for _, n := range nodes {
			if text, found := f.textOf(n); found {
				if size += len(text); size > maxField {
					return "", wall(adapters.Unreachable, "the field "+f.Name+" is longer than 4 MiB")
				}
				texts = append(texts, strings.Join(strings.Fields(text), " "))
			}
		}
		w.Set(f.Name, f.value(texts, root))
	}
	return w.Fields(), nil
}

// textOf gives what an element shows, or for <meta> and <time> what it means.
func (f field) textOf(n *html.Node) (string, bool) {
	switch {
	case f.attribute != "":
		return findAttribute(n, f.attribute)
	case n.DataAtom == atom.Meta:
		return findAttribute(n, "content")
	case f.Type == adapters.Time && attribute(n, "datetime") != "":
		return findAttribute(n, "datetime")
	}
	var text strings.Builder
	writeText(&text, n)
	return text.String(), true
}

// breaksLine holds the elements whose edges part words.
var breaksLine = map[atom.Atom]bool{
	atom.Br: true, atom.P: true, atom.Div: true, atom.Li: true, atom.Dt: true, atom.Dd: true, atom.Td: true, atom.Th: true,
	atom.H1: true, atom.H2: true, atom.H3: true, atom.H4: true, atom.H5: true, atom.H6: true,
	atom.Blockquote: true, atom.Pre: true, atom.Hr: true, atom.Section: true, atom.Article: true,
}

func writeText(text *strings.Builder, n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case breaksLine[child.DataAtom]:
			text.WriteByte(' ')
			writeText(text, child)
			text.WriteByte(' ')
		case child.DataAtom != atom.Script && child.DataAtom != atom.Style:
			writeText(text, child)
		}
	}
}

// value is missing where the page has no such element, or its text is not of
// the field's type.
func (f field) value(texts []string, root *html.Node) adapters.Value {
	switch {
	case f.Type == adapters.TextList:
		return adapters.Value{Type: f.Type, List: texts}
	case f.Type == adapters.Bool && len(texts) > 0:
		yes, isWord := textvalue.Bool(texts[0])
		return adapters.Value{Type: f.Type, Bool: yes || !isWord && texts[0] != "0"}
	case f.Type == adapters.Bool:
		return adapters.Value{Type: f.Type}
	case len(texts) == 0:
		return adapters.Value{}
	case f.Type == adapters.Time:
		return textvalue.Notation{}.Parse(texts[0], f.Type)
	case f.Type == adapters.Number,
		f.Type == adapters.Missing && (textvalue.Notation{Mark: textvalue.Point}).TypeOf(texts[0]) == adapters.Number:
		if number, ok := textvalue.Count(texts[0], f.decimalMark(texts[0], root)); ok {
			return adapters.Value{Type: adapters.Number, Number: number}
		}
		return adapters.Value{}
	}
	return adapters.Value{Type: adapters.Text, Text: texts[0]}
}

// decimalMark settles 1.234 by the page's language. Pages seldom show three
// decimals, so 1,234 is a whole number unless the language says otherwise.
func (f field) decimalMark(text string, root *html.Node) textvalue.Mark {
	declared := ""
	for n := range root.ChildNodes() {
		declared = cmp.Or(declared, attribute(n, "lang"))
	}
	tag, err := language.Parse(declared)
	switch hasComma := strings.Contains(text, ","); {
	case err != nil && (hasComma || f.attribute != ""):
		return textvalue.Point
	case err != nil:
		return textvalue.UnknownMark
	case !hasDecimalComma(tag):
		return textvalue.Point
	case hasComma, f.attribute != "": // The template may ignore the language.
		return textvalue.UnknownMark
	}
	return textvalue.Comma
}

// decimalCommas keeps the answers of [hasDecimalComma], as a printer is slow to make.
var decimalCommas sync.Map

func hasDecimalComma(tag language.Tag) bool {
	tag, _ = language.Compose(tag.Raw()) // Without extensions, there are only so many tags.
	has, known := decimalCommas.Load(tag)
	if !known {
		has = strings.Contains(message.NewPrinter(tag).Sprint(0.5), ",")
		decimalCommas.Store(tag, has)
	}
	return has == true
}
