package poll

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/question"
	"github.com/crawlsample/crawlsample/internal/version"
)

// result describes a complete tally.
func (t *tally) result(ctx context.Context, stopped Stopped) *Result {
	if ctx.Err() != nil && (stopped == StoppedTime || needsOfAll(t.all()...).any(needSubsample|needLabels)) {
		stopped = whyEnded(ctx)
	}
	r := &Result{
		Site: t.traits.Name, Method: t.options.Method, Seed: t.options.Seed, Stopped: stopped, Version: version.Number,
		Starts: []string{}, Crawled: t.period(), Unit: t.traits.Unit, Walls: map[string]float64{}, Population: t.population(),
		Where: t.options.Where, By: t.options.By, Estimates: t.rows, Differences: t.differences, Deposit: t.deposit,
	}
	if t.options.Frame == "" {
		r.Starts = t.crawl.Starts()
	} else {
		r.Method = "frame"
	}
	for wall, share := range t.analysis.Walls {
		r.Walls[adapters.Wall(wall).String()] = share
	}
	for _, host := range t.crawl.Hosts() {
		if host.Unreachable {
			r.DeadHosts = append(r.DeadHosts, host.Name)
		}
	}
	t.describeSecondStage(r)
	r.Coverage = t.coverage(ctx)
	r.Cost, r.Forecast = t.cost(), t.forecast(r)
	t.judge(r)
	if t.options.Detail {
		r.Detail = t.detail()
	}
	return r
}

// period is when the pages were fetched, or now for a site that does not say.
func (s *survey) period() Period {
	from, to := s.crawl.Crawled()
	if from.IsZero() {
		from, to = s.began, time.Now()
	}
	return Period{from.UTC().Truncate(time.Second), to.UTC().Truncate(time.Second)}
}

var leftOut = map[adapters.Wall]string{
	adapters.Gone:        "are deleted or suspended",
	adapters.Hidden:      "are hidden",
	adapters.OptedOut:    "ask not to be crawled",
	adapters.OutOfScope:  "are out of scope",
	adapters.Unreachable: "could not be reached",
	adapters.LongList:    "are linked only through lists longer than --max-list",
	adapters.OneWay:      "are linked in one direction only",
}

// population says who is counted and who is not.
func (t *tally) population() string {
	var counted string
	var others []string
	switch t.options.Frame {
	case "":
		var lists []string
		for _, list := range t.traits.Lists {
			lists = append(lists, list.Name)
		}
		counted = fmt.Sprintf("that can be reached from %s through %s", joinWords(t.crawl.Starts(), "or"), joinWords(lists, "and"))
		others = append(others, "have no such path")
	case FrameSite:
		counted = "in the site's own index"
		if covers := t.traits.Index.Covers; covers != "" {
			counted += " (" + strings.TrimSuffix(covers, ".") + ")"
		}
		others = append(others, "are not in it")
	default:
		counted = "listed in " + filepath.Base(t.options.Frame)
		others = append(others, "are not listed")
	}
	if t.traits.Scope != "" {
		counted += ", " + t.traits.Scope
	}
	for _, wall := range slices.Sorted(maps.Keys(t.analysis.Walls)) {
		if phrase, ok := leftOut[adapters.Wall(wall)]; ok && t.analysis.Walls[wall] > 0 {
			others = append(others, phrase)
		}
	}
	return fmt.Sprintf("The %s %s; not those that %s.", t.traits.Unit, counted, joinWords(others, "or"))
}

func joinWords(words []string, conjunction string) string {
	const mostNamed = 8
	if len(words) > mostNamed {
		words = append(slices.Clone(words[:mostNamed]), fmt.Sprint(len(words)-mostNamed, " more"))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

func (t *tally) describeSecondStage(r *Result) {
	if len(t.feeds.byID) > 0 {
		r.Posts = t.feeds.summarize()
	}
	if c := t.classifier; c != nil && c.Answered() > 0 {
		r.Classifier = &Classified{Accounts: c.Answered(), Calls: c.Calls(), Fields: t.classifierFields()}
	}
	if t.sheet != nil {
		r.Labels = &Labelled{Rows: t.labels.Filled, Blank: t.labels.Blank, Fields: t.labelNames(), Pages: t.sheet.pages}
		r.Labels.Corrected = t.stage != nil && len(t.stage.classified) > 0 &&
			slices.ContainsFunc(t.classifierFields(), func(name string) bool { return slices.Contains(r.Labels.Fields, name) })
	}
}

// classifierFields lists the fields that the classifier adds to the site's.
func (s *survey) classifierFields() []string {
	if s.classifier == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.classifier.Types())), func(name string) bool {
		return s.site.Has(name) || name == question.FieldWeight
	})
}

// coverage sets the size beside the total of the site, or of the start's host.
func (t *tally) coverage(ctx context.Context) []Coverage {
	size, request, of := t.analysis.Size, adapters.Request{Kind: adapters.KindTotals}, t.traits.Unit
	if !t.traits.Totals || !Number(size.Value).Known() {
		return nil
	}
	if w := t.analysis.Weights; t.traits.ManyHosts {
		size = w.Total(indicator(len(w.Nodes), func(i int) bool { return t.atHome[w.Nodes[i]] }))
		request, of = t.crawl.Request(adapters.KindTotals, t.homeNode), of+" on "+t.home
	}
	page, err := readPage(ctx, t.source, request)
	if t.extraPages++; unlessEnded(ctx, err) != nil {
		t.options.Note("The site's own total could not be read, so the result has no coverage: " + err.Error())
	}
	declared := Number(page.Totals.Accounts)
	if declared <= 0 {
		return nil
	}
	share := Interval{Number(size.Value) / declared, Number(size.Low) / declared, Number(size.High) / declared}
	return []Coverage{{Of: of, Declared: page.Totals.Accounts, Share: share}}
}
