package poll

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/llm"
)

// Classified describes the use of a model or a classifier.
type Classified struct {
	// Accounts counts the accounts or posts whose answers this result uses. Calls counts the
	// calls that this run made, and so leaves out answers from the store.
	Accounts int      `json:"accounts"`
	Calls    int      `json:"calls"`
	Fields   []string `json:"fields"`
	// Failed counts those for which the classifier gave an error; their answers are missing.
	// Shortened counts those that were longer than [Model.MaxInput].
	Failed    int `json:"failed,omitempty"`
	Shortened int `json:"shortened,omitempty"`
	// Model answered the Prompts.
	Model   string   `json:"model,omitempty"`
	Prompts []Prompt `json:"prompts,omitempty"`
}

// Prompt is a question with all that the model was told, apart from the site's data.
type Prompt struct {
	Ask
	Instructions string `json:"instructions"`
}

// Labelled describes the use of a sheet of labels.
type Labelled struct {
	// Rows counts the rows with at least one label, and Blank those with none.
	Rows   int      `json:"rows"`
	Blank  int      `json:"blank"`
	Fields []string `json:"fields"`
	// Pages counts the pages read about the labelled accounts, outside the budgets.
	Pages int `json:"pages"`
	// Corrected is set when the labels corrected a classifier's answers.
	Corrected bool `json:"corrected"`
	// Accuracy compares the classifier with the labels, for each labelled field that has
	// only a few classes.
	Accuracy []Accuracy `json:"accuracy,omitempty"`
	// MoreForHalf is how many more labels would halve the margin of the first
	// estimate that rests on them.
	MoreForHalf int `json:"more_for_half,omitempty"`
}

// Accuracy sets a classifier's answers beside the labels. It is weighted, and so
// speaks for the population from which the sheet was drawn.
type Accuracy struct {
	Field     string   `json:"field"`
	Agreement Interval `json:"agreement"`
	Classes   []Class  `json:"classes"`
}

// Class is one value of a field, or [GroupMissing] for the classifier's lack of one.
type Class struct {
	Name      string   `json:"name"`
	Precision Interval `json:"precision"`
	Recall    Interval `json:"recall"`
	// Confusion is this class's row of the confusion matrix. Entry j is the share of the
	// population that has this label and that the classifier puts in class j.
	Confusion []Number `json:"confusion"`
}

// mostClasses keeps free text, which may name people, out of a confusion matrix.
const mostClasses = 12

func (qs *queries) describeClassifier() *Classified {
	if qs.classifier == nil || qs.classifier.Answered() == 0 {
		return nil
	}
	tally := qs.classifier.Tally()
	c := &Classified{Accounts: tally.Answered, Calls: tally.Calls, Failed: tally.Failed, Shortened: tally.Shortened, Fields: qs.classifierFields()}
	for _, ask := range qs.asks {
		c.Model, c.Prompts = qs.model, append(c.Prompts, Prompt{Ask{ask.Name, ask.Text, ask.Choices}, ask.Instructions()})
	}
	return c
}

func (d *dataset) describeLabels() *Labelled {
	qs := d.queries
	if d.sheet == nil {
		return nil
	}
	l := &Labelled{Rows: qs.labels.Filled, Blank: qs.labels.Blank, Fields: qs.labelNames(), Pages: d.sheet.pages + d.sheet.feedPagesBeyond(d.feeds)}
	for _, name := range l.Fields {
		if slices.Contains(qs.classifierFields(), name) && d.sheet.predicted != nil {
			l.Corrected = d.stage != nil && d.stage.head() > 0
			if a, ok := d.sheet.accuracy(qs, name); ok {
				l.Accuracy = append(l.Accuracy, a)
			}
		}
	}
	if at := slices.IndexFunc(qs.asked, func(q *query) bool { return needsOfAll(q, qs.where).any(needLabels) }); at >= 0 {
		from := d.tableFor(qs.asked[at], qs.where)
		labels, own := from.labels(from.numbersWhere(qs.asked[at], qs.where))
		l.MoreForHalf = int(math.Ceil((labels.TimesForHalf(from.sample, own) - 1) * float64(l.Rows)))
	}
	return l
}

// accuracy reports false for a field that is no choice among a few classes.
func (l *labelled) accuracy(qs *queries, field string) (Accuracy, bool) {
	class := func(fields adapters.Fields) string {
		value := fields.Get(field)
		if value.Type == adapters.Bool {
			return llm.YesOrNo(value.Bool)
		}
		return value.Text
	}
	var rowWeights []float64
	var truth, predicted []string
	seen := map[string]bool{}
	for i, row := range qs.labels.Rows {
		label, guess := class(qs.labelsOf(row)), cmp.Or(class(l.predicted[i].Fields), GroupMissing)
		if label != "" {
			rowWeights, truth, predicted = append(rowWeights, row.Weight), append(truth, label), append(predicted, guess)
			seen[label], seen[guess] = true, true
		}
	}
	if len(truth) < 2 || len(seen) > mostClasses {
		return Accuracy{}, false
	}
	order := slices.Concat(qs.choices(field), []string{llm.Yes, llm.No}, slices.Sorted(maps.Keys(seen)))
	rank := func(name string) int {
		if name == GroupMissing {
			return len(order)
		}
		return slices.Index(order, name)
	}
	names := slices.SortedFunc(maps.Keys(seen), func(a, b string) int { return rank(a) - rank(b) })
	positions := func(classes []string) (at []int) {
		for _, name := range classes {
			at = append(at, slices.Index(names, name))
		}
		return at
	}
	c := weights.NewConfusion(rowWeights, positions(truth), positions(predicted), len(names))
	a := Accuracy{Field: field, Agreement: interval(c.Agreement)}
	for i, name := range names {
		a.Classes = append(a.Classes, Class{Name: name, Precision: interval(c.Precision[i]), Recall: interval(c.Recall[i])})
		for _, share := range c.Shares[i] {
			a.Classes[i].Confusion = append(a.Classes[i].Confusion, Number(share))
		}
	}
	return a, true
}
