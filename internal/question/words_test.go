package question_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/question"
)

func holdsFor(tb testing.TB, bio, source string) bool {
	tb.Helper()
	return compile(tb, source, question.Condition).Number(question.Account{Fields: new(adapters.FieldWriter).Text("bio", bio).Fields()}) == 1
}

func TestWordsInAnyScript(t *testing.T) {
	for _, c := range []struct{ bio, holds, fails string }{
		{"İklim krizi", `mentions(bio, "iklim")`, `mentions(bio, "klim")`},
		{"KADIN hakları", `mentions(bio, "kadın") && "kadın" in words(bio)`, `mentions(bio, "haklari")`},
		{"kadın", `mentions(bio, "KADIN")`, `mentions(bio, "KADİN")`},
		{"#İklim", `tagged(bio, "#iklim") && tagged(bio, "ikl*")`, `tagged(bio, "ikl")`},
		{"#می\u200cخواهم", "tagged(bio, '#می\u200cخواهم')", `tagged(bio, "#می") || mentions(bio, "می")`},
		{"🇦🇺🇸🇪", `mentions(bio, "🇸🇪")`, `mentions(bio, "🇺🇸")`},
		{"❤️ 👍🏽 👩‍🔬", `mentions(bio, "❤") && mentions(bio, "👍") && len(words(bio)) == 0`, `mentions(bio, "👩")`},
		{"l’énergie nucléaire", `mentions(bio, "énergie")`, `mentions(bio, "nucl")`},
		{"Nuclear power", `mentions(bio, "nucle*") && mentions(bio, "nuclear*") && mentions(bio, "nuc* pow*")`, `mentions(bio, "clear*", "nuc* pow")`},
		{"Lehrer*innen", `mentions(bio, "lehrer*innen")`, `mentions(bio, "lehr*innen")`},
		{"反原発デモ 원자력은", `mentions(bio, "原発") && mentions(bio, "원자력")`, `mentions(bio, "発電")`},
		{"a word here", `bio matches "\bword\b"`, `bio matches "\bwor\b"`},
		{"за Климат сегодня", `bio matches "(?i)\\bклимат\\b.*\\bсег\\w+$"`, `bio matches "\\bлимат"`},
		{"dağlar", "bio matches `\\Blar\\b` && bio matches `^[\\w-]+$`", "bio matches `\\blar\\b|\\W`"},
	} {
		if !holdsFor(t, c.bio, c.holds) || holdsFor(t, c.bio, c.fails) {
			t.Errorf("%q: want %s, and not %s", c.bio, c.holds, c.fails)
		}
	}
}

func TestPatternsAgreeWithGosOnASCII(t *testing.T) {
	parts := []string{`\b`, `\B`, "a", "(?i:B)", " ", ".", ".*", `\w+`, `\W`, "[^a]", "(?m:^)", "(?m:$)", "^", "$", "|", `(a\b|b){2}`}
	for seed := range 500 {
		pattern := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 5).Example(seed), "")
		bio := rapid.StringOfN(rapid.RuneFrom([]rune("ab \n-")), 0, 6, -1).Example(seed + 1000)
		if want := regexp.MustCompile(pattern).MatchString(bio); holdsFor(t, bio, "bio matches "+strconv.Quote(pattern)) != want {
			t.Errorf("%q matches %s: want %t", bio, pattern, want)
		}
	}
}
