package bench

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

// runPublic runs on the named public graphs, or on all, with their baselines.
func runPublic(t *testing.T, o Options, names ...string) *Results {
	t.Helper()
	var subjects []*Subject
	for _, files := range must(Choose([]string{testenv.Shared(t, "graphs")}, names, "")) {
		subjects = append(subjects, must(files.Load("label", Walls{}, func(string) {})))
	}
	o.Baselines = must(ReadBaselines(testenv.Shared(t, "graphs/baselines.csv")))
	return must(Run(t.Context(), subjects, o))
}

// checkAgreement allows each method's errors, as a geometric mean over the cells,
// to differ from the baselines' by a factor, and one cell in 40 to be beyond noise.
func checkAgreement(t *testing.T, o Options, factor float64, names ...string) {
	t.Helper()
	o.Compare, o.Method = true, estimators.Reweighted.Name
	all := runPublic(t, o, names...).Agreements()
	methods := groupBy(all, func(a Agreement) string { return a.Here.Method })
	if len(methods) != 12 {
		t.Errorf("the baselines have %d methods", len(methods))
	}
	beyond := 0
	for _, group := range methods {
		ratio := stat.GeometricMean(each(group, func(a Agreement) float64 { return a.Ratio }), nil)
		if !(ratio < factor && ratio > 1/factor) {
			t.Errorf("%s has %.2f times the baselines' error", group[0].Here.Method, ratio)
		}
		for _, a := range group {
			beyond += int(indicator(!(math.Abs(a.Deviations()) <= 3)))
		}
	}
	if 40*beyond > len(all) {
		t.Errorf("%d of %d cells are beyond noise", beyond, len(all))
	}
}

func TestPublishedMethodsAgreeWithTheBaselines(t *testing.T) {
	checkAgreement(t, estimatesOnly(60, 1000), 1.2, "gnutella", "lastfm-asia", "twitch-de")
}

func TestPublishedMethodsAgreeInEveryCell(t *testing.T) {
	testenv.Long(t)
	checkAgreement(t, estimatesOnly(400, 1000, 3000), 1.08)
}
