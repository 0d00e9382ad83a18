package chart

import (
	_ "embed"
	"html/template"
	"io"
	"sync"
)

//go:embed page.html
var pageSource string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Parse(pageSource))
})

// Page writes a whole HTML document that loads nothing and runs no script. Its
// style sheet covers headings, tables, code and these classes:
//
//	plots   a grid of figures, one column wide on a phone
//	scroll  a box around a table that may be wider than the screen
//	num     a cell with a number
//	note    secondary text
//	warn    a box with a warning
func Page(w io.Writer, title string, body template.HTML) error {
	return templates().Execute(w, struct {
		Title string
		Body  template.HTML
	}{title, body})
}
