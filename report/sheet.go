package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/question"
	"github.com/crawlsample/crawlsample/internal/table"
	"github.com/crawlsample/crawlsample/poll"
)

// SetAside moves a sheet that someone may have filled in out of the way of the
// result's new one, since labels are hours of work. It returns the file's new
// name, or nothing if there was nothing to save.
func SetAside(path string, r *poll.Result) (string, error) {
	if !mayHoldLabels(path, r) {
		return "", nil
	}
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	for n := 1; ; n++ {
		aside := fmt.Sprintf("%s.old-%d%s", stem, n, filepath.Ext(path))
		if _, err := os.Lstat(aside); err != nil {
			return aside, os.Rename(path, aside)
		}
	}
}

// mayHoldLabels looks for anything in a column that the new sheet does not fill.
func mayHoldLabels(path string, r *poll.Result) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	old, err := table.ReadRows(path)
	if err != nil || old.HasSiblings {
		return true
	}
	filled := append([]string{columnID, columnDegree, columnWeight, columnPosts, question.FieldDrawnWhere, question.FieldDrawOrder}, r.Columns...)
	return slices.ContainsFunc(old.Columns, func(column *table.Column) bool {
		for row := range old.Rows() {
			if column.Text(row) != "" {
				return !slices.Contains(filled, column.Name)
			}
		}
		return false
	})
}
