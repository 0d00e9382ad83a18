package demo

// question is an expression, with the rule that gives its true answer.
type question struct {
	expr       string
	holds      func(*Account) bool
	readsPosts bool
}

var questions = []question{
	{`tagged(posts, "` + CommonTag + `")`, func(a *Account) bool { return a.Favours }, true},
	{`tagged(posts, "` + RareTag + `")`, func(a *Account) bool { return a.Rare }, true},
	{`bot`, func(a *Account) bool { return a.Bot }, false},
	{`lang == "de"`, func(a *Account) bool { return a.Lang == "de" }, false},
}

// Fractions are the expressions that the demo command asks about.
func Fractions() []string {
	exprs := make([]string, len(questions))
	for i, q := range questions {
		exprs[i] = q.expr
	}
	return exprs
}

// Answers gives the shares for [Fractions], the size and the average degree, as
// counted over the census. Only the first feeds accounts have their posts read.
func (c Census) Answers(feeds int) []float64 {
	var answers []float64
	for _, q := range questions {
		asked := c
		if q.readsPosts {
			asked = c[:min(feeds, len(c))]
		}
		answers = append(answers, asked.Share(q.holds))
	}
	return append(answers, float64(len(c)), c.AvgDegree())
}
