package poll_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/poll"
)

// withColumn adds to a sheet a column that has one cell throughout.
func withColumn(t *testing.T, sheet, name, cell string) string {
	t.Helper()
	text, err := os.ReadFile(sheet)
	if err != nil {
		t.Fatal(err)
	}
	header, rows, _ := strings.Cut(string(text), "\n")
	return writeFile(t, header+","+name+"\n"+strings.ReplaceAll(rows, "\n", ","+cell+"\n"))
}

func TestASheetSpeaksOnlyForWhereItWasDrawn(t *testing.T) {
	const where = "post_count > 20"
	sheet := fillIn(t, sample(t, demoSite(), poll.Options{N: 200, Where: where}).Samples, "favours", favours)
	o := poll.Options{Budget: 600, Fractions: []string{"favours"}, Labels: withColumn(t, sheet, "drawn_where", where)}
	for _, o.Where = range []string{"", "!bot", where + " || bot"} {
		if _, err := poll.Estimate(t.Context(), demoSite(), o); !adapters.IsBadInput(err) {
			t.Errorf("--where %q: got %v", o.Where, err)
		}
	}
	o.Where, o.By = "!bot and (post_count>20)", []string{"favours"}
	truth := population().Where(func(a *demo.Account) bool { return !a.Bot && a.PostCount > 20 }).Share(favours)
	for _, o.Classifier = range []string{"", noisyClassifier} {
		r := estimate(t, demoSite(), o)
		wantNear(t, "the share", r.Estimates[0].Interval, truth)
		if size := find(t, r, poll.KindSize, o.Where, "true"); size.Value.Known() {
			t.Errorf("the sheet gave a size: %+v", size)
		}
	}
}

func TestABlankColumnStaysTheClassifiers(t *testing.T) {
	sheet := fillIn(t, sample(t, demoSite(), poll.Options{N: 100}).Samples, "favours", favours)
	r := estimate(t, demoSite(), poll.Options{
		Budget: 500, Fractions: []string{"favours"}, Where: "!rare", Classifier: noisyClassifier, Labels: withColumn(t, sheet, "rare", ""),
	})
	if wantNear(t, "the share", r.Estimates[0].Interval, population().Share(favours)); !warned(r, "rare are model-labelled") {
		t.Errorf("got %v", r.Warnings)
	}
}

func TestAMeanThatNeverVariedHasNoInterval(t *testing.T) {
	r := estimate(t, demoSite(), poll.Options{Budget: 600, Means: []string{"followers > 1e6 ? followers : 0"}})
	if row := r.Estimates[0]; row.Value != 0 || row.High.Known() || r.Verdict != poll.Unreliable || !warned(r, "the same for all") {
		t.Errorf("got %+v and %v", row, r.Warnings)
	}
}

func TestAFrameOfUnknownIDsIsNoResult(t *testing.T) {
	r := estimate(t, demoSite(), poll.Options{Frame: writeFile(t, "nobody\nnoone\nnone\n"), Fractions: []string{"bot"}})
	if r.Verdict != poll.Unreliable || !warned(r, "100% of the ids") {
		t.Errorf("got %s and %v", r.Verdict, r.Warnings)
	}
}

func TestASampleReadsFewPostsBeyondItsOwn(t *testing.T) {
	r := sample(t, demoSite(), poll.Options{N: 30, Where: inFavour})
	if len(r.Samples) != 30 || r.Posts.Pages > 400 {
		t.Errorf("got %d samples from %+v", len(r.Samples), r.Posts)
	}
}

// firstPagesOnly is a site whose paging is described wrongly.
type firstPagesOnly struct{ adapters.Site }

func (s firstPagesOnly) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	page, err := s.Site.Read(ctx, req)
	page.Chunks = slices.Clone(page.Chunks)
	for i, chunk := range page.Chunks {
		page.Chunks[i].Entries, page.Chunks[i].Next = chunk.Entries[:min(8, len(chunk.Entries))], ""
	}
	return page, err
}

func TestListsThatEndEarlyAreNoticed(t *testing.T) {
	o := poll.Options{Budget: 1000, Starts: []string{tiny().Population()[0].ID}}
	for want, site := range map[bool]adapters.Site{false: tiny().Site(), true: firstPagesOnly{tiny().Site()}} {
		if r := estimate(t, site, o); warned(r, "Lists end before") != want {
			t.Errorf("want a warning: %t; got %v with %v", want, r.Warnings, r.Walls)
		}
	}
}
