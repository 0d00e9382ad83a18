package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/internal/xlsx"
)

func rowsOf(t *testing.T, file []byte) (rows [][]string) {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	book, err := xlsx.Open(archive)
	if err != nil || len(book.Sheets) != 1 {
		t.Fatalf("got %+v, %v; want one sheet", book, err)
	}
	for cells, err := range book.Rows(book.Sheets[0]) {
		if rows = append(rows, cells); err != nil {
			t.Fatal(err)
		}
	}
	return rows
}

func TestCellsAsSpreadsheetsSaveThem(t *testing.T) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, text := range map[string]string{
		"workbook.xml": `<workbook xmlns:r="r"><workbookPr date1904="1"/><sheets><sheet name="Empty" r:id="e"/><sheet name="Data" r:id="d"/>
			<sheet name="Old" state="hidden" r:id="d"/></sheets></workbook>`,
		"_rels/workbook.xml.rels": `<Relationships><Relationship Id="e" Target="e.xml"/><Relationship Id="d" Target="/xl/d.xml"/>
			<Relationship Type="x/sharedStrings" Target="t.xml"/><Relationship Type="x/styles" Target="s.xml"/></Relationships>`,
		"t.xml": `<sst><si><r><t>a</t></r><r><t>b_x000A_</t></r><rPh><t>sound</t></rPh></si></sst>`,
		"s.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0 &quot;days&quot;;[Red]0"/><numFmt numFmtId="165" formatCode="dd.mm.yy"/></numFmts>
			<cellXfs><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
		"e.xml": `<worksheet><sheetData><row r="1"><c r="A1" s="1"/></row></sheetData></worksheet>`,
		"d.xml": `<worksheet><sheetData><row r="2"><c r="B2" t="s"><v>0</v></c><c t="b"><v>1</v></c><c><f>1+1</f><v>2</v></c></row>
			<row><c s="1"><v>1</v></c><c s="2"><v>1.5</v></c><c t="e"><v>#N/A</v></c></row></sheetData></worksheet>`,
	} {
		member, _ := archive.Create("xl/" + name)
		fmt.Fprint(member, text)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	want := [][]string{nil, {"", "ab\n", "true", "2"}, {"1904-01-02", "1904-01-02 12:00:00", "#N/A"}}
	if got := rowsOf(t, file.Bytes()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	texts := append(make([]string, 26), "=1+1", " <a>\n_x0041_ ", "12345678901234567890")
	cells := make([]xlsx.Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	var file bytes.Buffer
	if err := xlsx.Write(&file, texts, slices.Values([][]xlsx.Cell{cells})); err != nil {
		t.Fatal(err)
	}
	if got := rowsOf(t, file.Bytes()); !reflect.DeepEqual(got, [][]string{texts, texts}) {
		t.Errorf("got %q", got)
	}
}
