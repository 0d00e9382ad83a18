package question

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

func TestAPostLeadsToItsAuthor(t *testing.T) {
	site := Schema{Fields: map[string]adapters.Type{"bot": adapters.Bool, "lang": adapters.Text}, Posts: true}
	schema := site.Scoped(PostFields, Author)
	author := Account{ID: "7", Degree: UnknownDegree, Fields: new(adapters.FieldWriter).Bool("bot", true).Text("lang", "de").Fields()}
	post := adapters.Post{Text: "#A #a #b", Lang: "en", Date: time.Date(2026, 3, 1, 0, 30, 0, 0, time.FixedZone("", 3600))}
	for source, want := range map[string]string{
		"author.lang + lang": "deen", "author.bot && !reply": "true", "author.id": "7", "author.degree": "", "author.degree ?? 3": "3",
		"year(date)": "2026", "month(date)": "2026-02", "week(date)": "2026-02-23", "day(date)": "2026-02-28", "hashtags(text)": "a b",
	} {
		e, err := Compile(source, List, schema)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := e.Values(Account{Fields: OfPost(post, e.Names()) + author.As(Author, e.Names())}); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
	for _, source := range []string{"bot", "id", "degree > 1", "author.nothing", "from.bot", "len(posts) > 0"} {
		if _, err := Compile(source, Category, schema); err == nil || !strings.Contains(err.Error(), "author.bot") {
			t.Errorf("%s: got %v, want the names that there are", source, err)
		}
	}
}

func TestDomains(t *testing.T) {
	for text, want := range map[string][]string{
		"see https://news.bbc.co.uk/a?b=c.de/f and (http://ann.github.io)": {"bbc.co.uk", "ann.github.io"},
		"www.example.org, then nytimes.com/2026/01/0…":                     {"example.org", "nytimes.com"},
		"https://bücher.example.de.":                                       {"example.de"},
		"@ann@social.example/ ann.bsky.social and/or 1.5/2 node.js/deno":   nil,
		"http://127.0.0.1/ http://10.20.30.40/a":                           nil,
	} {
		if got := domains(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestKnownSharesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"field,value,share\nlang,de,0.25\nbot,true,0.1\nlang,en,0.75\n",
		"\ufeffField;Value;Share\r\nlang;DE;0,25\r\nlang;en;0,75\r\nbot;WAHR;0,1\r\n",
		"share,value,field\n0.25,de,lang\n0.75,en,lang\n0.1,1,bot\n",
		"value,field,share\nde,lang,25%\nen,lang,75 %\nyes,bot,10%\n",
	} {
		all, err := ReadKnownShares(testenv.File(t, "shares.csv", text))
		if err != nil || len(all) != 2 || !slices.Equal(all[0].Shares, []float64{0.25, 0.75}) || all[0].Find("de") != 0 || all[1].Find("true") != 0 || all[1].Find("false") != -1 {
			t.Errorf("%q: got %+v, %v", text, all, err)
		}
	}
	for text, want := range map[string]string{
		"field,value,share\nlang,de,25\n":               "line 2: the share",
		"field,value,share\nlang,de,0.6\nlang,en,0.6\n": "add up to 1.2",
		"field,value,share\nlang,de,0.1\nlang,de,0.1\n": "listed twice",
		"lang,share\nde,0.1\nen,0.2\n":                  "needs the columns",
	} {
		if _, err := ReadKnownShares(testenv.File(t, "shares.csv", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
