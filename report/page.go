package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/poll"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle template.CSS
)

// page is what the template shows.
type page struct {
	Result                         *poll.Result
	Style                          template.CSS
	Title, Site, Dates             string
	Answer                         answer
	Partial, Verdict, Panel        string
	Sizes                          []line
	AnswerNotes, CoverageNotes     []string
	Walls                          []wall
	Matrices                       []matrix
	Withheld                       int
	Cost, Theory                   []fact
	WorstCases                     []worstCase
	WorstCaseNote, Advice, Command string
	Methods                        []string
	figures                        []pageFigure
}

// HTML writes a run as one page that needs no network and runs no script. It
// leaves out the samples, and groups so small that they could point to someone.
func HTML(w io.Writer, run Run) error {
	r, withheld := publishable(run.Result)
	p := page{
		Result: r, Style: pageStyle, Title: cmp.Or(r.Title, "A poll of "+run.site()), Site: run.site(), Dates: dates(r.Crawled),
		Answer: answerOf(r), Partial: partialNote(r), Verdict: verdictNote(r), Panel: panelNote(r),
		AnswerNotes: slices.Concat(missingNotes(r), stageNotes(r)), CoverageNotes: coverageNotes(r), Walls: walls(r), Matrices: matrices(r),
		Withheld: withheld, Cost: studyCost(r), Theory: theoryFacts(r.Cost), WorstCases: worstCases(r), WorstCaseNote: worstCaseNote(r),
		Advice: advice(r), Methods: methods(r, run.site()), Command: run.Command,
	}
	if run.Sent > 0 {
		p.Cost = append(p.Cost, fact{"requests by all runs of this crawl", sprintf("%d", run.Sent)})
	}
	for _, row := range overall(r) {
		if row.Kind == poll.KindSize || row.Kind == poll.KindAvgDegree {
			p.Sizes = append(p.Sizes, lineOf(r, row))
		}
	}
	for _, f := range Figures(run) {
		shown, err := showFigure(f)
		if err != nil {
			return err
		}
		p.figures = append(p.figures, shown)
	}
	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	var html strings.Builder
	if err := layout.Execute(&html, p); err != nil {
		return err
	}
	_, err = io.WriteString(w, safetext.Lines(html.String()))
	return err
}

// Figures returns the page's figures of some sorts.
func (p page) Figures(sorts ...string) []pageFigure {
	return slices.DeleteFunc(slices.Clone(p.figures), func(f pageFigure) bool { return !slices.Contains(sorts, f.Sort) })
}

// answer is the first estimate, in the parts that the page styles. It has a Name in
// plain words, or else the question's Code.
type answer struct{ Name, Code, Value, Of, Interval, Caveat string }

func answerOf(r *poll.Result) answer {
	if len(r.Estimates) == 0 || !r.Estimates[0].Value.Known() {
		return answer{Value: "no estimate", Of: "yet"}
	}
	row := r.Estimates[0]
	if row.Kind == poll.KindQuantile {
		row.Q = 0.5
		row = pooled(r, row)
	}
	l := lineOf(r, row)
	a := answer{Name: nameOf(r, row.Kind, row.Expr), Value: l.Value, Interval: "95% interval: " + l.Interval, Caveat: l.Caveat}
	if a.Name == "" {
		a.Code = row.Expr
	}
	if l.Interval == exact {
		a.Interval = "a full count"
	}
	who := denominator(r, row)
	if r.Verdict == poll.Partial {
		who = "covered " + who
	}
	switch row.Kind {
	case poll.KindFraction:
		a.Of = "of the " + who
	case poll.KindTop:
		a.Of = "of the " + who + " have the commonest value, " + row.Group
	case poll.KindMean:
		a.Of = "is the mean over the " + who
	case poll.KindQuantile:
		a.Of = "is the median of the " + who
	default:
		a.Of = unit(r) + " are within reach"
	}
	return a
}

// pageFigure is a figure as the page shows it, with its files as links that hold them.
type pageFigure struct {
	Figure
	Plot             template.HTML
	Ranges           ranges
	SVGFile, CSVFile template.URL
}

func showFigure(f Figure) (shown pageFigure, err error) {
	link := func(mediaType string, write func(io.Writer) error) template.URL {
		var file bytes.Buffer
		err = cmp.Or(err, write(&file))
		return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(file.Bytes())) //nolint:gosec // base64 is inert
	}
	shown = pageFigure{Figure: f, Ranges: rangesOf(f.block), SVGFile: link("image/svg+xml", f.SVG), CSVFile: link("text/csv;charset=utf-8", f.CSV)}
	if f.Sort != sortAnswers { // The figure says it once for all its rows.
		for i, row := range shown.Ranges.Rows {
			shown.Ranges.Rows[i].Caveat = strings.TrimPrefix(strings.TrimPrefix(row.Caveat, modelLabelled), ", ")
		}
	}
	if f.plot != nil && err == nil {
		shown.Plot, err = f.plot.Drawing(f.Title)
	}
	return shown, err
}
