package report

import (
	"encoding/xml"
	"io"
	"reflect"
	"testing"
)

func awkwardLinks(yield func(from, to string) error) error {
	if err := yield(`a,"<b>"&`, "=1"); err != nil {
		return err
	}
	return yield("=1", "c")
}

func TestEdgeList(t *testing.T) {
	got := written(t, func(w io.Writer) error { return EdgeList(w, awkwardLinks) })
	if want := "source,target\n\"a,\"\"<b>\"\"&\",'=1\n'=1,c\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGraphMLDeclaresEachNodeOnce(t *testing.T) {
	type edge struct {
		Source string `xml:"source,attr"`
		Target string `xml:"target,attr"`
	}
	type document struct {
		Labels []string `xml:"graph>node>data"`
		Edges  []edge   `xml:"graph>edge"`
	}
	var got document
	err := xml.Unmarshal([]byte(written(t, func(w io.Writer) error { return GraphML(w, awkwardLinks) })), &got)
	want := document{[]string{`a,"<b>"&`, "=1", "c"}, []edge{{"n0", "n1"}, {"n1", "n2"}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
