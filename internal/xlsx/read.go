// Package xlsx reads the cells of Excel workbooks (ECMA-376) as text, and writes
// workbooks of one sheet.
package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The size of a sheet in Excel.
const (
	maxRows    = 1 << 20
	maxColumns = 1 << 14
)

// Workbook is an open workbook.
type Workbook struct {
	// Sheets names the visible sheets that have a cell, in order.
	Sheets []string

	archive *zip.Reader
	parts   map[string]string // by the sheet's name
	shared  []richText
	isDate  []bool // by style
	epoch   time.Time
}

// richText is a text, whole or in runs of different fonts.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

var escapedChar = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

func (t richText) String() string {
	text := t.Text + strings.Join(t.Runs, "")
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedChar.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}

// Open reads what the sheets of a workbook share.
func Open(archive *zip.Reader) (*Workbook, error) {
	w := &Workbook{archive: archive, parts: map[string]string{}, epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			ID    string `xml:"id,attr"`
			State string `xml:"state,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.decode("xl/workbook.xml", &book); err != nil {
		return nil, fmt.Errorf("it is no .xlsx workbook: %w", err)
	}
	if book.Properties.From1904 {
		w.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	partByID, err := w.readRelations()
	if err != nil {
		return nil, err
	}
	for _, sheet := range book.Sheets {
		if w.parts[sheet.Name] = partByID[sheet.ID]; (sheet.State == "" || sheet.State == "visible") && w.hasCells(sheet.Name) {
			w.Sheets = append(w.Sheets, sheet.Name)
		}
	}
	return w, nil
}

func (w *Workbook) hasCells(sheet string) bool {
	for cells, err := range w.Rows(sheet) {
		if len(cells) > 0 || err != nil {
			return true
		}
	}
	return false
}

func (w *Workbook) decode(part string, into any) error {
	r, err := w.archive.Open(part)
	if err != nil {
		return err
	}
	defer r.Close()
	return xml.NewDecoder(r).Decode(into)
}

// readRelations finds the workbook's parts, and reads its texts and styles.
func (w *Workbook) readRelations() (partByID map[string]string, err error) {
	var relations struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	err = w.decode("xl/_rels/workbook.xml.rels", &relations)
	partByID = map[string]string{}
	for _, relation := range relations.All {
		part, absolute := strings.CutPrefix(relation.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		switch partByID[relation.ID] = part; path.Base(relation.Type) {
		case "sharedStrings":
			var texts struct {
				All []richText `xml:"si"`
			}
			err = errors.Join(err, w.decode(part, &texts))
			w.shared = texts.All
		case "styles":
			err = errors.Join(err, w.readStyles(part))
		}
	}
	return partByID, err
}

// literalInFormat is what a number format shows as it stands, or a colour.
var literalInFormat = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

// readStyles finds the styles that show a number as a date.
func (w *Workbook) readStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := w.decode(part, &styles)
	custom := map[int]bool{}
	for _, f := range styles.Custom {
		custom[f.ID] = strings.ContainsAny(literalInFormat.ReplaceAllString(f.Code, ""), "dDyY")
	}
	for _, f := range styles.Cells {
		builtIn := 14 <= f.ID && f.ID <= 17 || f.ID == 22 || 27 <= f.ID && f.ID <= 31 || f.ID == 36 || 50 <= f.ID && f.ID <= 58
		w.isDate = append(w.isDate, builtIn || custom[f.ID])
	}
	return err
}

type row struct {
	Number int    `xml:"r,attr"`
	Cells  []cell `xml:"c"`
}

type cell struct {
	Place  string   `xml:"r,attr"`
	Type   string   `xml:"t,attr"`
	Style  uint     `xml:"s,attr"`
	Value  string   `xml:"v"`
	Inline richText `xml:"is"`
}

// Rows yields every row of a sheet from the first, without its empty cells at
// the end. Dates are in ISO form, and a formula gives its last value.
func (w *Workbook) Rows(sheet string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		part, err := w.archive.Open(w.parts[sheet])
		if err != nil {
			yield(nil, err)
			return
		}
		defer part.Close()
		decoder := xml.NewDecoder(part)
		for number := 1; ; number++ {
			r, err := nextRow(decoder)
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(nil, err)
				}
				return
			}
			for ; number < min(r.Number, maxRows); number++ {
				if !yield(nil, nil) {
					return
				}
			}
			if !yield(w.texts(r)) {
				return
			}
		}
	}
}

func nextRow(decoder *xml.Decoder) (r row, err error) {
	for {
		token, err := decoder.Token()
		if err != nil {
			return r, err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "row" {
			err = decoder.DecodeElement(&r, &start)
			return r, err
		}
	}
}

func (w *Workbook) texts(r row) (texts []string, err error) {
	column := 0
	for _, c := range r.Cells {
		if column++; c.Place != "" {
			column = 0
			for _, letter := range strings.TrimRight(c.Place, "0123456789") {
				column = min(26*column+int(letter-'A')+1, maxColumns+1)
			}
		}
		text, ok := w.text(c)
		if !ok || column <= len(texts) || column > maxColumns {
			return nil, fmt.Errorf("the cell %.20s is damaged", c.Place)
		}
		if text != "" {
			texts = append(append(texts, make([]string, column-1-len(texts))...), text)
		}
	}
	return texts, nil
}

func (w *Workbook) text(c cell) (text string, ok bool) {
	switch {
	case c.Type == "inlineStr":
		return c.Inline.String(), true
	case c.Value == "":
	case c.Type == "s":
		i, err := strconv.ParseUint(c.Value, 10, 32)
		if err != nil || i >= uint64(len(w.shared)) {
			return "", false
		}
		return w.shared[i].String(), true
	case c.Type == "b":
		return strconv.FormatBool(c.Value == "1"), true
	case (c.Type == "" || c.Type == "n") && c.Style < uint(len(w.isDate)) && w.isDate[c.Style]:
		days, err := strconv.ParseFloat(c.Value, 64)
		when := time.Unix(w.epoch.Unix()+int64(math.Round(days*24*60*60)), 0).UTC()
		return strings.TrimSuffix(when.Format(time.DateTime), " 00:00:00"), err == nil
	}
	return c.Value, true
}
