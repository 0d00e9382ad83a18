package question_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/question"
)

var (
	snapshot = time.Date(2026, 6, 30, 0, 0, 0, 0, time.UTC)
	schema   = question.Schema{Posts: true, Now: snapshot, Fields: map[string]adapters.Type{
		"bio": adapters.Text, "lang": adapters.Text, "home town": adapters.Text, "followers": adapters.Number,
		"age": adapters.Number, "following": adapters.Number, "bot": adapters.Bool, "created": adapters.Time,
		"last_post": adapters.Time, "topics": adapters.TextList, "type": adapters.Text,
	}}
	// ann has no lang, following, bot or last_post.
	ann = question.Account{
		ID: "7", Degree: 3,
		Fields: new(adapters.FieldWriter).Text("bio", "PhD,  Straße\nfan #GoLang #1 a.example/#top 原発反対").
			Number("followers", 11).Number("age", 40).Text("home town", "Oslo").Text("type", "User").
			Set("created", adapters.Value{Type: adapters.Time, Time: snapshot.AddDate(0, 0, -10)}).
			Set("topics", adapters.Value{Type: adapters.TextList, List: []string{"go", "maths"}}).Fields(),
		Posts: []adapters.Post{
			{Text: "NUCLEAR", Lang: "de", Date: snapshot.AddDate(0, 0, -1)},
			{Text: "power to #Wind", Lang: "en-GB", Date: snapshot.AddDate(0, 0, -50), Reply: true},
			{Text: "thermonuclear", Lang: "en", Date: snapshot.AddDate(0, 0, -60)},
		},
	}
)

func compile(tb testing.TB, source string, want question.Want) *question.Expr {
	tb.Helper()
	e, err := question.Compile(source, want, schema)
	if err != nil {
		tb.Fatal(err)
	}
	return e
}

func TestAnswers(t *testing.T) {
	for want, sources := range map[string][]string{
		"1": {
			`bio contains 'PhD'`, `followers == 11 && degree == 3 && id == "7"`, `followers in [10, 11]`, `followers % 2`,
			`bot || followers > 5`, `followers > 5 or bot`, `!(bot && followers > 50)`, `1 < followers < 12`,
			`lang == nil`, `nil != bio`, `!has(lang)`, `has(bio) && !has(following + 1)`, `(following ?? 0) < 1`,
			`(lang ?? "en") == "en"`, `followers > 5 ? true : bot`, `(has(following) ? following : 2) - 1`,
			`any(posts, .text matches "(?i)nuclear")`, `any(posts, .lang == (lang ?? "de"))`, `bot || any(posts, .reply && !false)`,
			`mentions(bio, "phd")`, `mentions(bio, "x", "STRASSE fan")`, `mentions(bio, "原発")`, `mentions(posts, "Nuclear")`,
			`mentions(filter(posts, .reply), "wind")`, `mentions(topics, "Go")`, `tagged(posts, "#WIND")`, `hashtags(bio) == ["golang"]`,
			`"fan" in words(bio)`, `age(created) == 10 && age == 40`, `count(posts, age(.date) <= 30)`,
			`language(posts) == "en"`, `language("pt_BR") == "pt"`, `created > date("2026-06-01")`, `now() - created == duration("240h")`,
			`$env["home town"] == "Oslo"`, `let n = followers; n > 1 && n < 20`, `"go" in topics`, `Type == "User"`,
			`max(followers, 2) == 11`, `median([1, followers, 20]) == 11`, `sum(map(posts, 1)) == 3`,
		},
		"0": {
			`bot && followers > 50`, `has(lang) && lang == "en"`, `bot ?? false`, `mentions(bio, "Ph")`,
			`mentions(posts, "nuclear power")`, `mentions(posts[2].text, "nuclear")`, `mentions(bio, "")`, `tagged(bio, "top")`,
		},
		"NaN": {
			`bot`, `!bot`, `bot == "yes"`, `lang == "en"`, `lang != "en"`, `lang not in ["en"]`, `following > 1`, `bot || followers > 50`, `bot && followers > 5`,
			`bot ? 1 : 0`, `followers / 0`, `followers / 0 > 1`, `age(last_post) < 30`, `language("") == "en"`, `(bot || false) == false`,
			`let n = following; n > 1`, `any(posts, .lang == lang)`, `mean(map(filter(posts, false), len(.text)))`, `followers > 50 ? 1 : nil`,
		},
	} {
		for _, source := range sources {
			e := compile(t, source, question.Quantity)
			if got := fmt.Sprint(e.Number(ann)); got != want {
				t.Errorf("%s = %s, want %s", source, got, want)
			}
			if n, err := e.Failures(); n > 0 {
				t.Errorf("%s failed: %v", source, err)
			}
		}
	}
}

func TestAgesCountFromWhenTheAccountWasRead(t *testing.T) {
	later := ann
	later.Read = snapshot.AddDate(0, 0, 30)
	for _, source := range []string{`age(created)`, `(now() - created).Hours() / 24`, `age(posts[0].date) + 9`} {
		e := compile(t, source, question.Quantity)
		if then, atFirst := e.Number(later), e.Number(ann); then != 40 || atFirst != 10 {
			t.Errorf("%s = %v, and %v without a time of reading; want 40 and 10", source, then, atFirst)
		}
	}
}

func TestUnreadPostsAndDegreesAreMissing(t *testing.T) {
	for _, source := range []string{`len(posts) == 0`, `degree < 5`} {
		if got := compile(t, source, question.Condition).Number(question.Account{Degree: question.UnknownDegree}); !math.IsNaN(got) {
			t.Errorf("%s = %v", source, got)
		}
	}
}

func TestFailuresAreMissingAndCounted(t *testing.T) {
	e := compile(t, `posts[5].reply`, question.Condition)
	got := e.Number(ann)
	if n, err := e.Failures(); !math.IsNaN(got) || n != 1 || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("got %v after %d failures: %v", got, n, err)
	}
}

func TestGroups(t *testing.T) {
	for source, want := range map[string]string{
		`lang`: "", `followers * 1e6`: "11000000", `followers > 5`: "true", `created.Year()`: "2026", `language(posts)`: "en",
	} {
		if got := compile(t, source, question.Category).Group(ann); got != want {
			t.Errorf("%s = %q, want %q", source, got, want)
		}
	}
}

func TestBadExpressions(t *testing.T) {
	for source, want := range map[string]string{
		``:                         "empty",
		`folowers > 1`:             `no field "folowers"; the fields are age, bio,`,
		`followers`:                "gives a number, not true or false",
		`bio > 3`:                  "mismatched types",
		`followers == "3"`:         "mismatched types",
		`bio contains`:             "unexpected token",
		`bio matches "("`:          "missing closing",
		`any(posts, .txt == "")`:   "no field txt",
		`mention(bio, "x")`:        `no function "mention"`,
		`age(bio) > 1`:             "cannot use string",
		`has()`:                    "not enough arguments",
		`lang == null`:             "write nil",
		`created > date("Monday")`: "invalid date",
		`median(followers) > 1`:    "--quantiles",
		`sum(degree * 2) > 1`:      "--quantiles",
		`bio matches "\w"`:         "between backticks",
		`mentions(bio, "*power")`:  "can only end",
		`len($env) > 1`:            "in quotes",
		strings.Repeat("(", 1<<20): "limit",
	} {
		_, err := question.Compile(source, question.Condition, schema)
		if !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.40s: got %v, want one line with %q", source, err, want)
		}
	}
}

func TestLongChainsOfWords(t *testing.T) {
	source := strings.Repeat(`bio contains "x" || `, 1000) + `bio contains "PhD"`
	if got := compile(t, source, question.Condition).Number(ann); got != 1 {
		t.Errorf("got %v", got)
	}
}

func BenchmarkNumber(b *testing.B) {
	for _, source := range []string{`followers == 1`, `bio contains "PhD" && age(created) < 30`, `mentions(type, "user")`, `lang == "en"`} {
		b.Run(source, func(b *testing.B) {
			e := compile(b, source, question.Condition)
			for b.Loop() {
				e.Number(ann)
			}
		})
	}
}

func ExampleCompile() {
	schema := question.Schema{Fields: map[string]adapters.Type{"bio": adapters.Text, "bot": adapters.Bool}}
	e, err := question.Compile(`mentions(bio, "phd") || bot`, question.Condition, schema)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, bio := range []string{"PhD student", "Baker"} {
		fields := new(adapters.FieldWriter).Text("bio", bio).Fields() // bot is missing
		fmt.Println(e.Number(question.Account{Fields: fields}))
	}
	// Output:
	// 1
	// NaN
}
