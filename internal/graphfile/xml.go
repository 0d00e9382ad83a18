package graphfile

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// element is a tag that has just opened.
type element struct {
	xml.StartElement
	decoder *xml.Decoder
	// depth is 1 for the root.
	depth int
}

func (e element) attr(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// errEnough ends a walk early.
var errEnough = errors.New("enough")

// walkXML calls visit for each element. visit says if it has read it to its end.
func (n *network) walkXML(visit func(element) (consumed bool, err error)) error {
	text, err := n.Text()
	if err != nil {
		return err
	}
	e := element{decoder: xml.NewDecoder(text)}
	e.decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") { // Text has decoded it.
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	for err == nil {
		var token xml.Token
		switch token, err = e.decoder.Token(); token := token.(type) {
		case xml.StartElement:
			e.StartElement, e.depth = token, e.depth+1
			var consumed bool
			if consumed, err = visit(e); consumed {
				e.depth--
			}
		case xml.EndElement:
			e.depth--
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// declaration is an attribute's name and default, as GraphML and GEXF declare them.
type declaration struct {
	ID      string  `xml:"id,attr"`
	Name    string  `xml:"attr.name,attr"`
	Title   string  `xml:"title,attr"`
	For     string  `xml:"for,attr"`
	Default *string `xml:"default"`
}
