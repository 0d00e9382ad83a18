package report

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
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
	Result                     *poll.Result
	Style                      template.CSS
	Name, Dates                string
	Answer                     answer
	Estimates                  []line
	AnswerNotes, CoverageNotes []string
	Walls                      []wall
	Curves                     []template.HTML
	Degrees                    template.HTML
	Groups, Walkers            []ranges
	Withheld                   int
	Cost                       []fact
	CostBars                   []rangeRow
	WorstCases                 []worstCase
	WorstCaseNote, Forecast    string
	Methods, Command           string
}

// HTML writes a run as one page that needs no network and runs no script. It
// leaves out the samples, and groups so small that they could point to someone.
func HTML(w io.Writer, run Run) error {
	r, withheld := publishable(run.Result)
	p := page{
		Result: r, Name: cmp.Or(run.Name, r.Site), Style: pageStyle, Dates: dates(r.Crawled), Answer: answerOf(r),
		AnswerNotes: answerNotes(r), CoverageNotes: coverageNotes(r), Walls: walls(r),
		Groups: groupRanges(r), Withheld: withheld, Cost: costFacts(r), CostBars: costBars(r.Cost),
		WorstCases: worstCases(r), WorstCaseNote: worstCaseNote(r), Forecast: forecastNote(r),
		Command: run.Command,
	}
	p.Methods = methods(r, p.Name)
	for _, row := range overall(r) {
		p.Estimates = append(p.Estimates, lineOf(r, row))
	}
	if r.Detail != nil {
		p.Walkers = walkerRanges(r)
		if err := p.draw(r); err != nil {
			return err
		}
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

// answer is the page's first sentence, in the parts that it styles.
type answer struct{ Lead, Value, Rest, Expr, Where, Interval string }

func answerOf(r *poll.Result) answer {
	rows := overall(r)
	if len(rows) == 0 || !rows[0].Value.Known() {
		return answer{Lead: "This run gives", Value: "no estimate", Rest: "yet"}
	}
	row := rows[0]
	l := lineOf(r, row)
	a := answer{Lead: "About", Value: l.Value, Expr: row.Expr, Where: row.Where, Interval: "95% interval: " + l.Interval}
	if row.Low == row.High {
		a.Lead, a.Interval = "In a full count,", ""
	}
	switch row.Kind {
	case poll.KindFraction:
		a.Rest = "of the " + unit(r) + " match"
		if row.Answers != nil && row.Missing > 0 {
			a.Rest = "of the " + unit(r) + " with an answer match"
		}
	case poll.KindMean:
		a.Rest = "is the mean of"
	default:
		a.Rest = unit(r) + " are within reach"
	}
	return a
}
