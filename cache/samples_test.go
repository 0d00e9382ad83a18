package cache

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

func TestASampleOfSeveralRowGroupsComesBackWhole(t *testing.T) {
	const rows = 2*rowGroup + 7
	want, full := &weights.Table{}, make([]float64, rows)
	for i := range rows {
		account := weights.Account{ID: fmt.Sprint("user", i), Degree: i%9 - 1}
		if full[i] = 1 + float64(i)/3; i%3 > 0 {
			account.Ref, account.Read = fmt.Sprint(i), time.UnixMilli(1e12+int64(i))
			account.Fields = new(adapters.FieldWriter).Text("bio", fmt.Sprint(i*i)).Fields()
		}
		want.Accounts = append(want.Accounts, account)
	}
	want.Sample = weights.OfDraws(weights.Rows(rows), full, 3)

	dir := t.TempDir()
	c, err := Open(dir, config.Identity{Name: "site"})
	must(t, err)
	defer c.Close()
	must(t, c.KeepSample("key", want.Sample, func(from, to int) ([]weights.Account, error) { return want.Accounts[from:to], nil }))
	got, err := ReadSample(dir, "key")
	if must(t, err); !reflect.DeepEqual(got, want) {
		t.Error("the sample that was read differs from the one that was kept")
	}
}
