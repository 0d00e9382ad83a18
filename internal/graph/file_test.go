package graph_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/table"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/internal/xlsx"
)

// load gives a file's edges, and the field age of the nodes that have one.
func load(path string) (string, error) {
	file, err := graph.Load(path, nil)
	if err != nil {
		return "", err
	}
	var parts []string
	for u, v := range file.Graph.AllEdges() {
		parts = append(parts, file.Graph.ID(u)+"-"+file.Graph.ID(v))
	}
	for _, column := range file.Nodes.Columns {
		for row := range file.Nodes.Rows() {
			if value := column.Value(row); column.Name == "age" && value.Type == adapters.Number {
				parts = append(parts, fmt.Sprint(file.Nodes.ID(row), "=", value.Number))
			}
		}
	}
	return strings.Join(parts, " "), nil
}

func zipped(t testing.TB, namesAndTexts ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndTexts, 2) {
		member, _ := archive.Create(pair[0])
		fmt.Fprint(member, pair[1])
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// withAges holds the path a–b–c in each format that has attributes.
var withAges = map[string]string{
	"g.graphml": `<?xml version="1.0" encoding="ISO-8859-1"?><graphml><desc>caf` + "\xe9" + `</desc>
		<key id="d0" for="node" attr.name="age"><default>7</default></key><key id="d1" for="node" attr.name="name"/>
		<graph><edge source="n1" target="n0"><data key="d0">9</data></edge>
		<node id="n0"><data key="d1">a</data><data key="d0">31</data></node><node id="n1"><data key="d1">b</data>
		<graph><node id="n2"><data key="d1">c</data><data key="d0"/></node></graph></node><edge source="n1" target="n2"/></graph></graphml>`,
	"g.gexf": `<gexf><graph><attributes class="node"><attribute id="0" title="age"/></attributes>
		<attributes class="edge"><attribute id="0" title="kind"/></attributes><nodes>
		<node id="b"><attvalues><attvalue for="0" value="7"/></attvalues></node><node id="a" label="A"><attvalues><attvalue for="0" value="31"/></attvalues></node></nodes>
		<edges><edge source="a" target="b"><attvalues><attvalue for="0" value="9"/></attvalues></edge><edge source="b" target="c"/></edges></graph></gexf>`,
	"gml.txt": "Creator \"me\"\n# [\ngraph\n[ node [ id 5 label \"b\" age 7 graphics [ id 9 ] ] node[id 6 label \"&#97;\" age 31 note \"] #\n\"]\n" +
		"node [ id 7 label \"c\" ] edge [ source 5 target 6 ] edge [ target 5 source 7 ] ]",
	"lists.net":    "% three\n*Vertices 3\n1 \"b\" 0.1 0.2 box age 7\n2 a 0.3 0.4 0.5 age \"31\"\n3 \"c\"\n*Arcslist\n1 2 -3\n",
	"matrix.paj":   "*Partition age.clu\r\n*Vertices 3\r\n7\r\n31\r\nNA\r\n*Network n\r\n*Vertices 3 1\r\n1 b\r\n2 a\r\n3 c\r\n*Matrix\r\n1 2\r\n*Network m\r\n*Vertices 9\r\n",
	"ids.json":     `{"graph":{},"nodes":[{"id":"b","age":7},{"id":"a","age":31},{"id":"c","age":null}],"edges":[{"source":"a","target":"b","data":1},{"source":"c","target":"b"}]}`,
	"indexes.json": `{"links":[{"source":0,"target":1},{"source":0,"target":2}],"nodes":[{"name":"b","age":7},{"name":"a","age":31},{"name":"c"}]}`,
	"cyto.json": `{"elements":{"nodes":[{"data":{"id":"b","age":7}},{"data":{"id":"a","age":31}}],
		"edges":[{"data":{"source":"a","target":"b"}},{"data":{"source":"b","target":"c"}}]}}`,
}

func TestFormatsWithAttributes(t *testing.T) {
	for name, content := range withAges {
		for _, path := range []string{testenv.File(t, name, content), testenv.File(t, "g.zip", zipped(t, "g/README.txt", "Hello", "g/"+name, content))} {
			if got, err := load(path); got != "a-b b-c b=7 a=31" || err != nil {
				t.Errorf("%s in %s: got %q, %v", name, path, got, err)
			}
		}
		// No format with a closing mark passes for whole without it.
		if got, err := load(testenv.File(t, name, content[:len(content)-9])); !adapters.IsBadInput(err) && !strings.Contains(content, "*Vert") {
			t.Errorf("%s cut off: got %q, %v", name, got, err)
		}
	}
}

func TestFormatsOfEdgesAlone(t *testing.T) {
	var book, columns bytes.Buffer
	if err := xlsx.Write(&book, []string{"note", "Source", "Target"}, slices.Values([][]xlsx.Cell{
		{{Text: "two\nlines, \"quoted\""}, {Text: "1", IsNumber: true}, {Text: "2"}}, {}, {{}, {Text: "2"}, {Text: "3"}},
	})); err != nil {
		t.Fatal(err)
	}
	type row struct {
		When time.Time
		A    int64
		B    float64
	}
	if err := parquet.Write(&columns, []row{{time.Unix(0, 0), 1, 2}, {time.Unix(9, 0), 2, 3}}); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"g.adjlist": "#made today\n2 1 3 # both\n4\n",
		"g.mtx":     "%%MatrixMarket matrix coordinate real general\n%\n3 3 3\n1 2 0.5\n3 2 1\n1 3 0\n",
		"g.xlsx":    book.String(),
		"g.parquet": columns.String(),
		"book.zip":  zipped(t, "g.xlsx", book.String(), "__MACOSX/._g.xlsx", "x"),
		"pair.zip":  zipped(t, "nodes.csv", "id,x\n1,5\n", "edges.csv", "1,2\n2,3\n"),
	} {
		if got, err := load(testenv.File(t, name, content)); got != "1-2 2-3" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if got, err := load(testenv.File(t, "m", "%%MatrixMarket matrix coordinate pattern general\n1 2 2\n1 1\n1 2\n")); got != "left:1-right:1 left:1-right:2" {
		t.Errorf("a matrix that is not square: got %q, %v", got, err)
	}
}

func TestAPathGoesOnIntoAnArchive(t *testing.T) {
	path := testenv.File(t, "g.zip", zipped(t, "d/2023.csv", "1,2\n", "d/2024.csv", "2,3\n", "nodes.csv", "id,x\n1,5\n"))
	if _, err := load(path); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), "g.zip/d/2023.csv") {
		t.Errorf("got %v, want the choice", err)
	}
	if got, err := load(path + "/d/2024.csv"); got != "2-3" {
		t.Errorf("got %q, %v", got, err)
	}
	if sheet, err := table.ReadSheet(path, nil); err != nil || sheet.Columns[0].Name != "x" {
		t.Errorf("the table of nodes: %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	for _, content := range withAges {
		f.Add(content)
	}
	f.Add("%%MatrixMarket\n2 2 1\n1 2\n")
	f.Add("t,a,b,c\n1,x,y,z\n2,y,x,z\n")
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := load(testenv.File(t, "g", content)); err != nil && !adapters.IsBadInput(err) {
			t.Error(err)
		}
	})
}
