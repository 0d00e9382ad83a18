package poll

import (
	"context"

	"github.com/montanaflynn/stats"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// DefaultSheetSize is the number of rows of a sheet that is given no size.
const DefaultSheetSize = 300

const streamSheet = 1<<63 + 1<<32

// drawSheet draws distinct accounts for labelling. They come from the study's last stage,
// so their profiles and posts have been read already. Each is drawn with a chance in
// proportion to its weight, which makes the sheet's weights nearly equal. The rows are
// shuffled, so the first n of them are a random sample too.
func (s *study) drawSheet(ctx context.Context, d *dataset) (*Result, error) {
	from, random := d.accountsFor(s.queries.needs()&^needLabels), estimators.Stream(s.options.Seed, streamSheet)
	inside := from.numbers(s.queries.where)
	var eligible []int
	for i := range inside {
		if inside[i] == 1 && from.sample.Full[i] > 0 {
			eligible = append(eligible, i)
		}
	}
	subsample := weights.NewSubsample(from.sample.Take(eligible), indicator(len(eligible), func(int) bool { return true }),
		func(known.Node) float64 { return 1 - random.Float64() })
	drawn := subsample.Weights(min(s.options.SheetSize, len(eligible)), random)
	accounts, err := d.wholeAccounts(ctx, drawn.Nodes)
	if err != nil {
		return nil, err
	}
	sheet := &Result{Where: s.options.Where}
	mean, _ := stats.Mean(drawn.Full)
	for _, i := range random.Perm(len(accounts)) {
		a := accounts[i]
		sheet.Samples = append(sheet.Samples, Account{ID: a.ID, Degree: a.Degree, Weight: drawn.Full[i] / mean, Fields: filterFields(a.Fields, s.queries.site.Has), Posts: a.Posts})
	}
	sheet.Columns, sheet.BlankColumns = s.queries.siteColumns(), s.queries.blankColumns()
	if s.queries.traits.Posts && !s.queries.needs().any(needPosts) {
		s.options.Note("No question reads posts, so the sheet shows none. For a sheet with posts, add a question such as --mean 'len(posts)'.")
	}
	return sheet, nil
}

// blankColumns names the columns of a sheet that people fill in.
func (qs *queries) blankColumns() []string {
	if fields := qs.classifierFields(); len(fields) > 0 {
		return fields
	}
	name := "label"
	for qs.site.Has(name) {
		name = "my_" + name
	}
	return []string{name}
}
