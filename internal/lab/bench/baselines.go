package bench

import (
	"bytes"
	"encoding/csv"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/safetext"
)

// Baselines are the published methods' errors in each cell.
type Baselines map[Key][]Score

var baselineColumns = []string{"graph", "access", "budget", "task", "method", "rmse"}

// ReadBaselines reads a table with the columns graph, access, budget, task,
// method and rmse.
func ReadBaselines(path string) (Baselines, error) {
	rows, err := readRows(path)
	if err != nil {
		return nil, err
	}
	baselines := Baselines{}
	for i, row := range rows {
		access, accessErr := edgelist.ParseAccess(row[1])
		budget, budgetErr := strconv.Atoi(row[2])
		task := slices.Index(taskNames[:], row[3])
		rmse, rmseErr := strconv.ParseFloat(row[5], 64)
		if accessErr != nil || budgetErr != nil || task < 0 || rmseErr != nil || !(rmse >= 0) || math.IsInf(rmse, 0) {
			return nil, badinput.Errorf("row %d of %s is no baseline: it should read like github,plain,1000,fraction,reweighted,0.044", i+2, path)
		}
		key := Key{safetext.FromCell(row[0]), access, budget, Task(task)}
		baselines[key] = append(baselines[key], Score{Method: row[4], RMSE: rmse, Bias: math.NaN(), Noise: math.NaN()})
	}
	return baselines, nil
}

// covers reports whether there are baselines for every task and budget of a graph.
func (b Baselines) covers(s *Subject, access edgelist.Access, budgets []int) bool {
	for _, budget := range budgets {
		for _, task := range slices.DeleteFunc(s.tasks(), func(task Task) bool { return task == Mean }) {
			if b[Key{s.Name, access, budget, task}] == nil {
				return false
			}
		}
	}
	return true
}

// WriteBaselines writes the published methods' errors as [ReadBaselines] reads them.
func (r *Results) WriteBaselines(w io.Writer) error {
	rows := [][]string{baselineColumns}
	for _, c := range r.plotted {
		for _, score := range c.Published {
			if !math.IsNaN(score.RMSE) {
				rmse := strconv.FormatFloat(score.RMSE, 'g', 6, 64)
				rows = append(rows, []string{safetext.Cell(c.Graph), string(c.Access), strconv.Itoa(c.Budget), c.Task.String(), safetext.Cell(score.Method), rmse})
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// readRows returns the rows below the header.
func readRows(path string) ([][]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, &badinput.Error{Err: err}
	}
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).ReadAll()
	if err != nil {
		return nil, badinput.Errorf("%s is not a CSV file of baselines: %w", path, err)
	}
	if len(rows) < 2 || !slices.Equal(rows[0], baselineColumns) {
		return nil, badinput.Errorf("%s must hold baselines under the header %s, as --save-baselines writes them", path, strings.Join(baselineColumns, ","))
	}
	return rows[1:], nil
}
