package demo

import "strings"

// Question is an expression, with the rule that gives its true answer.
type Question struct {
	Name, Expr string
	Holds      func(*Account) bool
}

var (
	holdsCommon = Question{"holds", `tagged(posts, "` + CommonTag + `")`, func(a *Account) bool { return a.Favours }}
	holdsRare   = Question{"rare", `tagged(posts, "` + RareTag + `")`, func(a *Account) bool { return a.Rare }}
	isBot       = Question{"bot", `bot`, func(a *Account) bool { return a.Bot }}
	inGerman    = Question{"lang", `lang == "de"`, func(a *Account) bool { return a.Lang == "de" }}
)

func inBio(name, text string) Question {
	return Question{name, `bio contains "` + text + `"`, func(a *Account) bool { return strings.Contains(a.Bio, text) }}
}

// Questions can be asked of every view. "phd" goes with engagement and
// community, "german" with one language, and "holds" and "rare" are about posts.
var Questions = []Question{inBio("phd", "PhD"), inBio("german", germanSaying), holdsCommon, holdsRare, isBot}

var demoQuestions = []Question{holdsCommon, holdsRare, isBot, inGerman}

// Names puts [Fractions] in plain words.
var Names = []string{"Favours nuclear power", "Wants to ban cars", "Is a bot", "Writes in German"}

// Fractions are the expressions that the demo command asks about.
func Fractions() []string {
	exprs := make([]string, len(demoQuestions))
	for i, q := range demoQuestions {
		exprs[i] = q.Expr
	}
	return exprs
}

// Answers gives the shares for [Fractions], the size and the average degree, as
// counted over the census. Only the first feeds accounts have their posts read.
func (c Census) Answers(feeds int) []float64 {
	var answers []float64
	for _, q := range demoQuestions {
		asked := c
		if strings.Contains(q.Expr, "posts") {
			asked = c[:min(feeds, len(c))]
		}
		answers = append(answers, asked.Share(q.Holds))
	}
	return append(answers, float64(len(c)), c.AvgDegree())
}
