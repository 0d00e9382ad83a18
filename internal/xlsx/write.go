package xlsx

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
)

// maxCell is the most UTF-16 units of text that Excel keeps in a cell.
const maxCell = 32_767

// Cell is a text, or a number if IsNumber is set. Text is never taken for a
// formula, and never rounded.
type Cell struct {
	Text     string
	IsNumber bool
}

const (
	schemas   = "http://schemas.openxmlformats.org/"
	mainSpace = `xmlns="` + schemas + `spreadsheetml/2006/main"`
	relations = schemas + "officeDocument/2006/relationships"
	types     = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	linksOpen = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
)

// The styles of cells, as numbered in styles.xml.
const (
	plainStyle = iota
	textStyle
	headerStyle
)

var fixedParts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + types + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + types + `styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + types + `worksheet+xml"/></Types>`},
	{"_rels/.rels", linksOpen + `<Relationship Id="rId1" Type="` + relations + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook ` + mainSpace + ` xmlns:r="` + relations + `"><sheets><sheet name="labels" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/_rels/workbook.xml.rels", linksOpen + `<Relationship Id="rId1" Type="` + relations + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relations + `/styles" Target="styles.xml"/></Relationships>`},
	{"xl/styles.xml", `<styleSheet ` + mainSpace + `>` +
		`<fonts><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs>` +
		`<xf applyAlignment="1"><alignment vertical="top"/></xf>` +
		`<xf quotePrefix="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>` +
		`<xf fontId="1" applyFont="1"/></cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`},
}

// Write writes a workbook whose one sheet, named labels, keeps its header in view.
// It goes through the rows twice, first to fit the columns to their texts.
func Write(w io.Writer, header []string, rows iter.Seq[[]Cell]) error {
	widths, count := make([]int, len(header)), 1
	for cells := range rows {
		count++
		for i, c := range cells {
			widths[i] = max(widths[i], len(c.Text))
		}
	}
	if count > maxRows || len(header) > maxColumns {
		return fmt.Errorf("a workbook holds at most %d rows and %d columns; write a .csv file", maxRows, maxColumns)
	}
	archive := zip.NewWriter(w)
	var out *bufio.Writer // It keeps its first error for Flush.
	for _, part := range append(fixedParts, [2]string{"xl/worksheets/sheet1.xml", sheetStart(header, widths)}) {
		member, err := archive.Create(part[0])
		if err != nil {
			return err
		}
		if _, err := io.WriteString(member, xml.Header+part[1]); err != nil {
			return err
		}
		out = bufio.NewWriter(member)
	}
	names := make([]Cell, len(header))
	for i, name := range header {
		names[i].Text = name
	}
	writeRow(out, 1, names, headerStyle)
	number := 1
	for cells := range rows {
		number++
		writeRow(out, number, cells, textStyle)
	}
	fmt.Fprint(out, `</sheetData></worksheet>`)
	if err := out.Flush(); err != nil {
		return err
	}
	return archive.Close()
}

func sheetStart(header []string, widths []int) string {
	var start strings.Builder
	start.WriteString(`<worksheet ` + mainSpace + `><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`)
	for i, width := range widths {
		// Long texts wrap, so a column's width grows ever more slowly.
		width = max(len(header[i]), 8, min(width, int(4*math.Sqrt(float64(width))), 80))
		fmt.Fprintf(&start, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, min(width+2, 100))
	}
	return start.String() + `</cols><sheetData>`
}

func writeRow(out io.Writer, number int, cells []Cell, style int) {
	fmt.Fprintf(out, `<row r="%d">`, number)
	for i, c := range cells {
		switch place := columnName(i) + strconv.Itoa(number); {
		case c.Text == "":
		case c.IsNumber:
			fmt.Fprintf(out, `<c r="%s" s="%d"><v>%s</v></c>`, place, plainStyle, c.Text)
		default:
			text := c.Text
			if units := utf16.Encode([]rune(text)); len(units) > maxCell {
				text = string(utf16.Decode(units[:maxCell]))
			}
			fmt.Fprintf(out, `<c r="%s" s="%d" t="inlineStr"><is><t xml:space="preserve">`, place, style)
			_ = xml.EscapeText(out, []byte(escapedChar.ReplaceAllString(text, "_x005F${0}")))
			fmt.Fprint(out, `</t></is></c>`)
		}
	}
	fmt.Fprint(out, `</row>`)
}

// columnName gives A for 0 and AA for 26.
func columnName(i int) string {
	if i < 0 {
		return ""
	}
	return columnName(i/26-1) + string(rune('A'+i%26))
}
