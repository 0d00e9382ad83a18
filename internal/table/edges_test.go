package table_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/datafile"
	"github.com/crawlsample/crawlsample/internal/table"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

func write(t testing.TB, content string) string {
	t.Helper()
	return testenv.File(t, "file", content)
}

func gzipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(content)) // a buffer cannot fail
	_ = w.Close()
	return out.String()
}

func utf16(content string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	return encoded
}

func readEdges(path string, columns []string, add table.AddEdge) (note string, err error) {
	f, err := datafile.Open(path, datafile.Edges)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return table.ReadEdges(f, columns, add)
}

// edges reads a file into the form "a>b c>d".
func edges(t testing.TB, content string, columns ...string) (string, error) {
	t.Helper()
	var all []string
	_, err := readEdges(write(t, content), columns, func(from, to []byte) error {
		all = append(all, string(from)+">"+string(to))
		return nil
	})
	return strings.Join(all, " "), err
}

func checkEdges(t *testing.T, want string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		if got, err := edges(t, content); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestEdgesBetweenNumbers(t *testing.T) {
	const clean = "source,target\n5,2\n2,3\n3,5\n3,40\n"
	checkEdges(t, "5>2 2>3 3>5 3>40", map[string]string{
		"clean":                 clean,
		"no header":             "5,2\n2,3\n3,5\n3,40",
		"unknown header":        "person,friend\n5,2\n2,3\n3,5\n3,40\n",
		"gzip":                  gzipped(clean),
		"two gzip members":      gzipped(clean[:20]) + gzipped(clean[20:]),
		"SNAP":                  "# Directed graph: web.txt\n# Nodes: 4 Edges: 4\n# FromNodeId\tToNodeId\n5\t2\n2\t3\n3\t5\n3\t40\n",
		"SNAP, MUSAE":           "id_1,id_2\n5,2\n2,3\n3,5\n3,40\n",
		"SNAP, signed":          "5,2,4,1289241911.7\n2,3,-1,1289241941.5\n3,5,1,1289243140.3\n3,40,7,1289245277.3\n",
		"KONECT":                "% sym unweighted\n% 4 4 4\n5 2 \n2 3 \n3 5 \n3 40 \n",
		"KONECT, timed":         "% asym positive\n5 2  1 1100\n2 3  1 1200\n3 5  2 1300\n3 40  1 1400\n",
		"KONECT, mixed blanks":  "% asym positive\n5 2\t1\t1100\n2 3\t1\t1200\n3 5\t2\t1300\n3 40\t1\t1400\n",
		"Gephi":                 "Source,Target,Type,Id,Label,timeset,Weight\n5,2,Undirected,0,,,1\n2,3,Undirected,1,,,1\n3,5,Undirected,2,,,1\n3,40,Undirected,3,,,1\n",
		"networkx":              "5 2 {}\n2 3 {'weight': 1, 'a': 2}\n3 5 {'weight': 2}\n3 40 {'weight': 1, 'a': 2}\n",
		"pandas":                ",source,target\n0,5,2\n1,2,3\n2,3,5\n3,3,40\n",
		"pandas, unnamed":       ",0,1\n0,5,2\n1,2,3\n2,3,5\n3,3,40\n",
		"pandas, filtered":      ",a,b,w\n7,5,2,0.5\n9,2,3,1.5\n10,3,5,1.0\n31,3,40,2.0\n",
		"pandas, saved twice":   ",Unnamed: 0,a,b\n0,0,5,2\n1,1,2,3\n2,2,3,5\n3,3,3,40\n",
		"pandas, tabs":          "\ta\tb\n0\t5\t2\n1\t2\t3\n2\t3\t5\n3\t3\t40\n",
		"pandas, spaces":        " a b\n0 5 2\n1 2 3\n2 3 5\n3 3 40\n",
		"R write.csv":           "\"\",\"V1\",\"V2\"\n\"1\",5,2\n\"2\",2,3\n\"3\",3,5\n\"4\",3,40\n",
		"R write.csv2":          "\"\";\"from\";\"to\";\"w\"\n\"1\";5;2;0,5\n\"2\";2;3;1,5\n\"3\";3;5;2,5\n\"4\";3;40;0,1\n",
		"R write.table":         "\"V1\" \"V2\"\n\"1\" 5 2\n\"2\" 2 3\n\"3\" 3 5\n\"4\" 3 40\n",
		"R without quotes":      "from\tto\n1\t5\t2\n2\t2\t3\n3\t3\t5\n4\t3\t40\n",
		"Excel":                 "\ufeffMy network,,\r\n,,\r\nFrom,To,\r\n5,2,\r\n2,3,\r\n3,5,\r\n3,40,\r\n,,\r\n",
		"Excel, Unicode text":   utf16("from\tto\r\n5\t2\r\n2\t3\r\n3\t5\r\n3\t40\r\n"),
		"Excel, sep":            "sep=;\n5;2\n2;3\n3;5\n3;40\n",
		"Excel, from column B":  ",a,b\n,5,2\n,2,3\n,3,5\n,3,40\n",
		"decimal commas":        "5;2;0,5\n2;3;1,5\n3;5;2,5\n3;40;0,1\n",
		"semicolons in a note":  "5,2,a;b\n2,3,c;d\n3,5,e;f\n3,40,g;h\n",
		"bars":                  "5|2\n2|3\n3|5\n3|40\n",
		"old Mac":               "5,2\r2,3\r3,5\r3,40\r",
		"aligned":               "   5     2\n   2     3\n   3     5\n   3    40\n",
		"tabs and spaces":       "5\t2\n2 3\n3\t5\n3\t40\n",
		"spaced commas":         "5, 2\n2 , 3\n3, 5\n3, 40\n",
		"title":                 "Friends, as of 2024\n\n5 2\n2 3\n3 5\n3 40\n",
		"title with a year":     "Network 2024\n5 2\n2 3\n3 5\n3 40\n",
		"title from a year":     "2024 survey of friends\nu v\n5 2\n2 3\n3 5\n3 40\n",
		"export details":        "Exported:,2024-01-31\nRows:,4\n\nu,v\n5,2\n2,3\n3,5\n3,40\n",
		"units":                 "source,target\n(id),(id)\n5,2\n2,3\n3,5\n3,40\n",
		"reversed columns":      "weight,target,source\n1,2,5\n1,3,2\n1,5,3\n1,40,3\n",
		"row ids":               "id,source,target\n0,5,2\n1,2,3\n2,3,5\n3,3,40\n",
		"empty column":          "5,,2\n2,,3\n3,,5\n3,,40\n",
		"some weights":          "5 2\n2 3 0.5\n3 5\n3 40 2\n",
		"comments":              "#source,target\n5,2\n#9,9\n2,3\n  # \"open\n3,5\n// more\n3,40\n",
		"comment after an edge": "5 2 # old\n2 3\n3 5\n3 40\n",
		"comment in Latin-1":    "% J\xe9r\xf4me\n5 2\n2 3\n3 5\n3 40\n",
		"joined files":          "source,target\n5,2\n2,3\nsource,target\n3,5\n3,40\n",
		"code fence":            "```csv\n" + clean + "```\n",
	})
}

func TestEdgesBetweenNames(t *testing.T) {
	checkEdges(t, "Ann Lee>Bo Bo>Cy Cy>Ann Lee Cy>Di", map[string]string{
		"commas":        "Ann Lee,Bo\nBo,Cy\nCy,Ann Lee\nCy,Di\n",
		"tabs":          "Ann Lee\tBo\nBo\tCy\nCy\tAnn Lee\nCy\tDi\n",
		"title":         "Who knows whom\nsource;target\nAnn Lee;Bo\nBo;Cy\nCy;Ann Lee\nCy;Di\n",
		"title only":    "Who knows whom\nAnn Lee,Bo\nBo,Cy\nCy,Ann Lee\nCy,Di\n",
		"quoted blanks": "\"Ann Lee\"  Bo\nBo Cy\nCy \"Ann Lee\"\nCy Di\n",
		"bare index":    "0,Ann Lee,Bo\n1,Bo,Cy\n2,Cy,Ann Lee\n3,Cy,Di\n",
		"pandas":        ",user,friend\n0,Ann Lee,Bo\n1,Bo,Cy\n2,Cy,Ann Lee\n3,Cy,Di\n",
		"R write.table": "\"a\" \"b\"\n\"1\" \"Ann Lee\" \"Bo\"\n\"2\" \"Bo\" \"Cy\"\n\"3\" \"Cy\" \"Ann Lee\"\n\"4\" \"Cy\" \"Di\"\n",
		"weights":       "user,friend,weight\nAnn Lee,Bo,1\nBo,Cy,2\nCy,Ann Lee,1\nCy,Di,3\n",
		"long note":     "from,to,note\nAnn Lee,Bo,\"one,\n\n# two\"\nBo,Cy,\nCy,Ann Lee,5\" disk\nCy,Di,\n",
	})
}

func TestIDsAreOpaque(t *testing.T) {
	for want, content := range map[string]string{
		"7>007 007>7.0 7.0>1e3 1e3>7":               "7,007\n007,7.0\n7.0,1e3\n1e3,7\n",
		"12345678901234567890>12345678901234567891": "12345678901234567890 12345678901234567891\n",
		"#go>#rust #rust>c c>#go":                   "#go,#rust\n#rust,c\nc,#go\n",
		"%C3%89mile>Paris Paris>Rome":               "# links\n%C3%89mile\tParis\nParis\tRome\n",
		"Lee, Ann>say \"hi\" say \"hi\">虎":          "\"Lee, Ann\",\"say \"\"hi\"\"\"\n\"say \"\"hi\"\"\",虎\n",
		"NA>ZA ZA>null":                             "NA,ZA\nZA,null\n",
		"from>to to>be be>from":                     "from to\nto be\nbe from\n",
		"ann>1 1>2 2>3 3>ann":                       "ann,1\n1,2\n2,3\n3,ann\n",
		"a>Paris,_Texas b>a c>b a>c":                "a Paris,_Texas\nb a\nc b\na c\n",
		"Lee, Ann>Ray, Bo Ray, Bo>Fox, Cy":          "Lee, Ann;Ray, Bo\nRay, Bo;Fox, Cy\n",
		"left:1>right:1 left:1>right:2":             "% bip unweighted\n1 1\n1 2\n",
		"0>1 1>2 2>3 3>4":                           "0 1 0.5\n1 2 1.5\n2 3 1\n3 4 1\n",
		"auth0|a>auth0|b auth0|b>auth0|c":           "auth0|a,auth0|b\nauth0|b,auth0|c\n",
		"v1>v2 v3>v4 v5>v6":                         "v1,v2\nv3,v4\nv5,v6\n",
		"1>2 2>3 3>1 #4>1 2>#4":                     "1,2\n2,3\n3,1\n#4,1\n2,#4\n",
	} {
		checkEdges(t, want, map[string]string{"ids": content})
	}
}

func numberedRows(n int) string {
	var rows strings.Builder
	for i := range n {
		fmt.Fprintf(&rows, "%d,%d\r\n", i*7919%100_003, i*31%1009)
	}
	return rows.String()
}

func TestLongFileLosesNoRow(t *testing.T) {
	rows := numberedRows(50_000)
	want := strings.NewReplacer(",", ">", "\r\n", " ").Replace(strings.TrimSpace(rows))
	for name, content := range map[string]string{"plain": rows, "gzip": gzipped(rows), "UTF-16": utf16(rows), "CR": strings.ReplaceAll(rows, "\n", "")} {
		if got, err := edges(t, content); got != want || err != nil {
			t.Errorf("%s: %d bytes of edges for %d, %v", name, len(got), len(want), err)
		}
	}
}

func TestRefusedEdgeLists(t *testing.T) {
	long, zipped := numberedRows(20_000), gzipped(numberedRows(20_000))
	for _, test := range []struct{ content, want string }{
		{"1,2\n2,3\n3\n3,4\n", "line 3: an edge needs two ids"},
		{"7\n1,2\n2,3\n3,4\n", "line 1: an edge needs two ids"},
		{"a,b\nb,c\n,d\nc,d\n", "line 3: an edge needs two ids"},
		{long + "3,\r\n", "line 20001: an edge needs two ids"},
		{long + "3,\xe9\r\n", "line 20001: this is not UTF-8"},
		{"1,2\n2,NA\n3,4\n4,5\n", `line 2: "NA" stands for a missing value`},
		{"s,t\n1,2\n\"1,234\",3\n3,4\n4,5\n", `line 3: "1,234" is not one number`},
		{"1,2.0\n2,3.0\n3,1.0\n", `as "1" and the other as "2.0"`},
		{"a,b\nb,\"c\nc,d\nd,e\n", "line 2: a quote is not closed"},
		{"Al Bo\nAnn Lee Bo\nBo Cy\nCy Al\n", "line 2: the row has 3 cells"},
		{"0,5,2\n1,2,3\n2,3,5\n3,3,40\n", "--columns 2,3"},
		{";a;b;c\na;0;1;1\nb;1;0;0\nc;1;0;0\n", "adjacency matrix"},
		{"0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n", "adjacency matrix"},
		{"a;b;c;d;e\nb;a\nc;a;b\nd;a;b;c\n", "adjacency list"},
		{"1,2\n#N/A,3\n3,4\n4,5\n", `line 2: "#N/A" stands for a missing value`},
		{"1,2\n1.23457E+17,3\n3,4\n4,5\n", "line 2: \"1.23457E+17\" is how a spreadsheet rounds"},
		{"source,target\n", "a header but no edges"},
		{zipped[:len(zipped)/2], "cut off"},
		{zipped[:len(zipped)-4], "cut off"},
		{zipped[:5], "cut off"},
		{zipped[:len(zipped)-8] + "12345678", "checksum"},
		{"PK\x03\x04\x14\x00", "cut off"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it as .xlsx"},
		{`<?xml version="1.0"?><feed>`, "XML"},
		{"1," + strings.Repeat("x", table.MaxLine), "line 1: the line is longer than 16 MiB"},
	} {
		if got, err := edges(t, test.content); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %.40q, %v; want %q", test.content, got, err, test.want)
		}
	}
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent")} {
		if _, err := readEdges(path, nil, nil); !adapters.IsBadInput(err) {
			t.Errorf("%s gives %v", path, err)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{"", "a,b\n1,2\n", "\"\",\"x\"\n\"1\",\"a\nb\"\n", "sep=\"\n1\"2", "# id x\n1 2\n", ",,\n,\n;", "%\n\"", gzipped("1 2\n")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		path := write(t, content)
		_, edgesErr := readEdges(path, nil, func(from, to []byte) error {
			if len(from) == 0 || len(to) == 0 {
				t.Errorf("an edge from %q to %q", from, to)
			}
			return nil
		})
		_, idsErr := table.ReadIDs(path)
		_, knownErr := table.ReadSheet(path, isKnown)
		sheet, sheetErr := table.ReadSheet(path, nil)
		if sheetErr == nil {
			describe(sheet)
		}
		for _, err := range []error{edgesErr, idsErr, knownErr, sheetErr} {
			if err != nil && !adapters.IsBadInput(err) {
				t.Error(err)
			}
		}
	})
}
