package table_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/table"
)

func ExampleReadSheet() {
	sheet, err := table.ReadSheet("testdata/excel.csv", nil)
	if err != nil {
		panic(err)
	}
	for row := range sheet.Rows() {
		fmt.Println(sheet.ID(row), sheet.Columns[0].Name, sheet.Columns[0].Value(row).Number)
	}
	// Output:
	// ann Share_of_posts 0.25
	// bob Share_of_posts 1.5
}

func isKnown(id string) bool {
	return slices.Contains([]string{"0", "1", "2", "7", "8", "9", "ann", "bo", "cy"}, id)
}

// describe prints a sheet as "id name=value …; id …", with text in quotes.
func describe(sheet *table.Sheet) string {
	var rows []string
	for row := range sheet.Rows() {
		line := sheet.ID(row)
		for _, c := range sheet.Columns {
			switch v := c.Value(row); v.Type {
			case adapters.Text:
				line += fmt.Sprintf(" %s=%q", c.Name, v.Text)
			case adapters.Number:
				line += fmt.Sprintf(" %s=%g", c.Name, v.Number)
			case adapters.Bool:
				line += fmt.Sprintf(" %s=%t", c.Name, v.Bool)
			case adapters.Time:
				line += fmt.Sprintf(" %s=%s", c.Name, v.Time.Format(time.DateOnly))
			default:
			}
		}
		rows = append(rows, line)
	}
	return strings.Join(rows, "; ")
}

func checkSheet(t *testing.T, name, content, want string) {
	t.Helper()
	for _, known := range []func(string) bool{nil, isKnown} {
		sheet, err := table.ReadSheet(write(t, content), known)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := describe(sheet); got != want {
			t.Errorf("%s (ids known: %t): got %s; want %s", name, known != nil, got, want)
		}
	}
}

func TestSheetLayouts(t *testing.T) {
	for name, content := range map[string]string{
		"clean":               "id,label\n7,1\n8,0\n9,\n",
		"no header":           "7,1\n8,0\n9,\n",
		"unknown name":        "person,label\n7,1\n8,0\n9,\n",
		"reversed":            "label,id\n1,7\n0,8\n,9\n",
		"blanks":              "id label\n7 1\n8 0\n9 NA\n",
		"commented header":    "# made today\n# id\tlabel\n7\t1\n8\t0\n9\t\n",
		"pandas":              ",id,label\n0,7,1.0\n1,8,0.0\n2,9,\n",
		"pandas, other name":  ",person,label\n0,7,1.0\n1,8,0.0\n2,9,\n",
		"pandas, ids as rows": ",label\n7,1.0\n8,0.0\n9,\n",
		"pandas, saved twice": ",Unnamed: 0,id,label\n0,0,7,1\n1,1,8,0\n2,2,9,NaN\n",
		"R write.csv":         "\"\",\"id\",\"label\"\n\"1\",7,1\n\"2\",8,0\n\"3\",9,NA\n",
		"R write.table":       "\"id\" \"label\"\n\"1\" 7 1\n\"2\" 8 0\n\"3\" 9 NA\n",
		"R row names":         "\"label\"\n\"7\" 1\n\"8\" 0\n\"9\" NA\n",
		"Excel":               "\ufeffMy nodes;;\r\nExported:;31.01.2024;\r\n;;\r\nID ;label ;\r\n7;1;\r\n8;0;\r\n9;#N/A;\r\n;;\r\n",
		"Excel, from B":       ",id,label\n,7,1\n,8,0\n,9,\n",
		"title":               "All my nodes\n\nperson,label\n7,1\n8,0\n9,\n",
		"two headers":         "who,what\nid,label\n7,1\n8,0\n9,\n",
		"repeated rows":       "id,label\n7,\n8,0\n7,1\nid,label\n9,\n8,0\n",
		"gzip":                gzipped("id,label\n7,1\n8,0\n9,\n"),
	} {
		checkSheet(t, name, content, "7 label=1; 8 label=0; 9")
	}
}

func TestSheetTypes(t *testing.T) {
	for content, want := range map[string]string{
		"id,x\nann,-1.5e3\nbo,−2\n":                           "ann x=-1500; bo x=-2",
		"id;x\nann;1,5\nbo;2,250\n":                           "ann x=1.5; bo x=2.25",
		"id,x\nann,TRUE\nbo,False\n":                          "ann x=true; bo x=false",
		"id,x\nann,2024-01-31\nbo,2024-02-01 10:00:00":        "ann x=2024-01-31; bo x=2024-02-01",
		"id,x\nann,NA\nbo,ZA\n":                               `ann x="NA"; bo x="ZA"`,
		"\"id\",\"x\"\n\"ann\",NA\n\"bo\",\"ZA\"\n":           `ann; bo x="ZA"`,
		"id,x\nann,1234567890123456789\nbo,1\n":               `ann x="1234567890123456789"; bo x="1"`,
		"id,x\nann,\"a,\r\n\"\"b\"\"\"\nbo,e\u0301\n":         `ann x="a,\n\"b\""; bo x="é"`,
		"id,Page type,2nd,x,x\nann,a,1,2,3\n":                 `ann Page_type="a" _2nd=1 x=2 x_5=3`,
		"ann,a,1\nbo,b,2\ncy,a,3\n":                           `ann column2="a" column3=1; bo column2="b" column3=2; cy column2="a" column3=3`,
		"name,kind\nann,user\nbo,bot\ncy,user\n":              `ann kind="user"; bo kind="bot"; cy kind="user"`,
		",label\n0,1\n1,1\n2,1\n":                             "0 label=1; 1 label=1; 2 label=1",
		",label\n0,1\n1,0\n2,1\n":                             "0 label=1; 1 label=0; 2 label=1",
		"id;x;y\nann;1.234;0,5\nbo;7;2\n":                     "ann x=1234 y=0.5; bo x=7 y=2",
		"id,x,y\nann,\"1,234\",0.5\nbo,7,2\n":                 "ann x=1234 y=0.5; bo x=7 y=2",
		"id;x\nann;1.234\nbo;7\n":                             `ann x="1.234"; bo x="7"`,
		"id;x;y\nann;WAHR;01/02/2024\nbo;FALSCH;31/01/2024\n": "ann x=true y=2024-02-01; bo x=false y=2024-01-31",
		"id,x\nann,01234\nbo,12345\n":                         `ann x="01234"; bo x="12345"`,
		"id,X,Y\n0,3,4\n":                                     "0 X=3 Y=4",
	} {
		checkSheet(t, content, content, want)
	}
}

// A label sheet's cell of posts may have more lines than the rest of the file.
func TestCellsOfManyLines(t *testing.T) {
	posts := strings.Repeat("well, a post\n", 800) + "the end"
	for _, separator := range []string{",", ";", "\t"} {
		content := strings.ReplaceAll("id|posts|label\nann|\""+posts+"\"|1\nbo|short|0\n", "|", separator)
		checkSheet(t, separator, content, fmt.Sprintf(`ann posts=%q label=1; bo posts="short" label=0`, posts))
	}
}

func TestDoubtfulNumbersAreTextWithANote(t *testing.T) {
	for _, cell := range []string{"1,234", "ca. 5", "(3)", "01/02/2024", "12%"} {
		sheet, err := table.ReadSheet(write(t, fmt.Sprintf("id,x\na,1\nb,%q\nc,2\n", cell)), nil)
		if err != nil {
			t.Fatal(err)
		}
		if sheet.Columns[0].Type != adapters.Text || len(sheet.Notes) != 1 || !strings.Contains(sheet.Notes[0], "line 3: \""+cell) {
			t.Errorf("%s: %s, notes %q", cell, describe(sheet), sheet.Notes)
		}
	}
}

func TestSheetMergesRepeatsAndCountsStrangers(t *testing.T) {
	sheet, err := table.ReadSheet(write(t, "id,x\n7,1\n8,2\n7,1\nTotal,four\n"), isKnown)
	if err != nil {
		t.Fatal(err)
	}
	if describe(sheet) != "7 x=1; 8 x=2" || sheet.Unknown != 1 || sheet.Line(1) != 3 {
		t.Errorf("%s: %+v", describe(sheet), sheet)
	}
}

func TestRefusedSheets(t *testing.T) {
	for content, want := range map[string]string{
		"":                               "no rows",
		"id,x\n":                         "a header but no rows",
		"id,x\n7,1\n8,0\n7,0\n":          `line 4: the id "7" has x = "0" here but "1"`,
		"id,x\n7,a\n8,b,c\n9,d\n1,e\n":   "line 3: the row has 3 cells",
		"id,x\n7,a,b\n8,b,c\n9,d,e\n":    "line 2: the row has 3 cells",
		"id,x\n7,a\n,b\n9,c\n":           "line 3: the row has no id",
		"id,x\n7,Andr\xe9\n":             "line 2: this is not UTF-8",
		"id,x\n7,\"open\n8,b\n9,c\n":     "line 2: a quote is not closed",
		gzipped("id,x\n7,1\n8,0\n")[:30]: "cut off",
	} {
		if _, err := table.ReadSheet(write(t, content), nil); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %q", content, err, want)
		}
	}
}

func TestIDLists(t *testing.T) {
	for content, want := range map[string]string{
		"ann\nbo\n\nann\ncy":                        "ann|bo|cy",
		"handle\r\nann\r\nbo\r\n":                   "ann|bo",
		"ann\nuser\nbo\n":                           "ann|user|bo",
		"# members\nMember number\n007\n8\n9\n":     "007|8|9",
		"Main Page\nParis, Texas\nNew York\nRome\n": "Main Page|Paris, Texas|New York|Rome",
		"Paris, Texas\nNew York\nRome\n":            "Paris, Texas|New York|Rome",
		"\"Paris, Texas\"\n\"Rome\"\n":              "Paris, Texas|Rome",
		",0\n0,ann\n1,bo\n2,cy\n":                   "ann|bo|cy",
		"\"\",\"x\"\n\"1\",\"ann\"\n\"2\",\"bo\"\n": "ann|bo",
		"name,handle,posts\nAnn,@ann@a.example,3\n": "@ann@a.example",
		"ann,\nbo,\n":                               "ann|bo",
	} {
		ids, err := table.ReadIDs(write(t, content))
		if got := strings.Join(ids, "|"); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", content, got, err, want)
		}
	}
}
