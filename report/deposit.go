package report

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/internal/textvalue"
	"github.com/crawlsample/crawlsample/poll"
)

// Deposit writes the CSV file from which each estimate and its interval can be
// computed again: values, weights and replicate weights, pooled by value. It has
// no id, and no text from the site but the names of groups fit to publish.
func Deposit(w io.Writer, r *poll.Result) error {
	public, _ := publishable(r)
	replicates := 0
	for _, table := range public.Deposit {
		for _, row := range table.Rows {
			replicates = max(replicates, len(row.Replicates))
		}
	}
	header := []string{"estimate", "kind", "expr", "where", "group", "scale", "unseen", "seen", "effective_n", "value", "accounts", "weight"}
	for i := range replicates {
		header = append(header, "rep_"+strconv.Itoa(i+1))
	}
	records := [][]string{header}
	for i, table := range public.Deposit {
		for _, row := range table.Rows {
			record := make([]string, len(header))
			copy(record, depositCells(i+1, table, row))
			records = append(records, record)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

func decimal(x float64) string {
	return textvalue.Format(adapters.Value{Type: adapters.Number, Number: x})
}

func depositCells(number int, table poll.DepositTable, row weights.Pooled) []string {
	e := table.Estimate
	effectiveN := ""
	if e.EffectiveN > 0 {
		effectiveN = decimal(float64(e.EffectiveN))
	}
	cells := []string{
		strconv.Itoa(number), string(e.Kind), safetext.Cell(e.Expr), safetext.Cell(e.Where), safetext.Cell(e.Group),
		decimal(table.Scale), decimal(table.Unseen), decimal(table.Seen), effectiveN, decimal(row.Value), strconv.Itoa(row.Accounts), decimal(row.Weight),
	}
	for _, weight := range row.Replicates {
		cells = append(cells, decimal(weight))
	}
	return cells
}
