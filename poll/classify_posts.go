package poll

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/question"
)

// classifyPosts classifies a subsample of the posts that were read, with at most the given
// number of calls. The dataset's posts are then that subsample. Classifying all would cost
// too much, as each page of a feed holds dozens.
func (e *enricher) classifyPosts(ctx context.Context, d *dataset, calls int) error {
	all := d.tableFor()
	if all.size == 0 {
		return nil
	}
	var screens []*query
	if where := e.queries.where; where != nil {
		screens = screensOf(where.source, e.queries.subject)
	}
	importance := indicator(all.size, func(i int) bool { return len(screens) == 0 || !failsAny(screens, all.account(i, true)) })
	subsample := weights.NewSubsample(all.sample, importance, func(row known.Node) float64 {
		post := all.account(int(row), true)
		return e.uniformOf(fmt.Sprint(post.ID, post.Fields.Get("date").Time.Unix(), post.Fields.Get("text").Text))
	})
	var subjects []question.Subject
	for _, i := range subsample.Order[:min(calls, len(subsample.Order))] {
		subjects = append(subjects, e.postAsRead(all.account(i, true), all.imputed[i]))
	}
	answers, err := e.answers(ctx, subjects, 0, len(subjects))
	if err != nil {
		return err
	}
	judged := listTable(&weights.Sample{}, nil)
	if len(answers) > 0 || len(subsample.Order) == 0 {
		judged = all.subset(subsample.Weights(len(answers), estimators.Stream(e.seed, streamPosts)), answers)
	}
	d.tables[tableKey{per: PerPost, stage: d.stage}] = judged
	return nil
}

// subset returns the posts of a subsample. more holds the classifier's fields for the last
// len(more) of them; the others were ruled out by --where.
func (t *table) subset(sample *weights.Sample, more []adapters.Fields) *table {
	rows, first := sample.Nodes, len(sample.Nodes)-len(more)
	part := *t
	part.sample, part.size, part.ends, part.imputed = sample, len(rows), [][]int{nil}, nil
	for _, row := range rows {
		part.ends[0], part.imputed = append(part.ends[0], t.ends[0][row]), append(part.imputed, t.imputed[row])
	}
	part.account = func(i int, withID bool) question.Account {
		post := t.account(int(rows[i]), withID)
		if i >= first {
			post.Fields += more[i-first]
		}
		return post
	}
	return &part
}

// postAsRead returns a row's post as the site showed it. An imputed post is a copy with
// another date. It gets the original's date back, so that both share one call.
func (e *enricher) postAsRead(row question.Account, imputed bool) question.Subject {
	get := row.Fields.Get
	post := adapters.Post{Text: get("text").Text, Date: get("date").Time, Lang: get("lang").Text, Reply: get("reply").Bool}
	if feed := e.feeds.All()[row.ID]; imputed {
		read := slices.Concat(feed.Posts, feed.Later)
		if at := slices.IndexFunc(read, func(p adapters.Post) bool { return p.Text == post.Text }); at >= 0 {
			post.Date = read[at].Date.Truncate(time.Millisecond).UTC()
		}
	}
	return question.Subject{Account: question.Account{ID: row.ID}, Post: &post}
}
