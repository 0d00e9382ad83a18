package poll

import (
	"time"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Result is what a run found. It survives a round trip through JSON, apart from
// Samples, their columns, Deposit, DataFrame and Sheet.
type Result struct {
	// Title is the study's own, if it has one.
	Title  string `json:"title,omitempty"`
	Site   string `json:"site"`
	Method string `json:"method"`
	// Design says how the site was sampled, with the method's sources.
	Design string `json:"design,omitempty"`
	// Route is "walk", "index" or "index and walk".
	Route   estimators.Route `json:"route,omitempty"`
	Seed    uint64           `json:"seed"`
	Stopped Stopped          `json:"stopped"`
	Version string           `json:"version"`
	Starts  []string         `json:"starts"`
	Crawled Period           `json:"crawled"`
	// Unit names what is counted, in the plural: "accounts", "pages".
	Unit string `json:"unit"`
	// Walls is the share of slots behind each kind of wall.
	Walls map[string]float64 `json:"walls"`
	// DeadHosts kept failing while others answered, and count as walls.
	DeadHosts []string `json:"dead_hosts,omitempty"`
	// Population says in one sentence who is counted and who is not.
	Population string     `json:"population"`
	Coverage   []Coverage `json:"coverage,omitempty"`

	// Per says what the questions are about.
	Per   Per    `json:"per,omitempty"`
	Where string `json:"where,omitempty"`
	By    string `json:"by,omitempty"`
	// Versus is the group that the others were asked to be compared with.
	Versus string `json:"versus,omitempty"`
	// Trend is set when the groups are periods. They then come in the order of time.
	Trend bool `json:"trend,omitempty"`
	// Estimates holds the fractions, means, quantiles and commonest values as asked,
	// the size, the average degree, the sub-population's size, and then the rows of
	// each group.
	Estimates   []Row        `json:"estimates"`
	Differences []Difference `json:"differences,omitempty"`
	// Raked names the fields whose known shares the weights were calibrated to.
	Raked []string `json:"raked,omitempty"`
	// Panel is set when the accounts of an earlier study were polled again.
	Panel *Panel `json:"panel,omitempty"`
	// Rows is set when the weighted sample was asked for.
	Rows *Replication `json:"rows,omitempty"`

	Posts      *PostsRead  `json:"posts,omitempty"`
	Classifier *Classified `json:"classifier,omitempty"`
	Labels     *Labelled   `json:"labels,omitempty"`

	Cost     Cost      `json:"cost"`
	Forecast *Forecast `json:"forecast"`
	Verdict  Verdict   `json:"verdict"`
	Warnings []Warning `json:"warnings"`

	// DataFrame and Sheet are set by [Options.Rows] and [Options.SheetSize]. Sheet has
	// nothing but samples and their columns.
	DataFrame *DataFrame `json:"-"`
	Sheet     *Result    `json:"-"`

	Samples []Account `json:"samples,omitzero"`
	// Columns names the fields that Samples may have, in the order to show them.
	Columns []string `json:"-"`
	// BlankColumns are the empty columns that end a sheet for labelling.
	BlankColumns []string `json:"-"`

	Detail  *Detail        `json:"detail,omitempty"`
	Deposit []DepositTable `json:"-"`
	// Archived holds the keys under which [Options.Archive] has the weighted samples.
	Archived ArchivedSamples `json:"-"`
}

// ArchivedSamples names a study's weighted samples in an [Archive].
type ArchivedSamples struct {
	// Listed is the sample of accounts whose fields some page has shown. Visited is
	// that of those whose own profile was read, and may be the same.
	Listed  string `json:"listed"`
	Visited string `json:"visited"`
	// Answered is the second stage with its answers, if there is one.
	Answered string `json:"answered,omitempty"`
}

// Stopped says why a run ended.
type Stopped string

// The reasons to stop.
const (
	StoppedBudget      Stopped = "budget"
	StoppedMargin      Stopped = "margin"
	StoppedTime        Stopped = "time"
	StoppedSamples     Stopped = "samples"
	StoppedExhausted   Stopped = "exhausted"
	StoppedInterrupted Stopped = "interrupted"
)

// Verdict says whether a result can be trusted.
type Verdict string

// The verdicts.
const (
	// OK says that the interval can be trusted for the population named, however wide
	// it is, and that nothing shows this to lack over a tenth of the site.
	OK Verdict = "ok"
	// Partial says that it can be trusted for a population that lacks more.
	Partial Verdict = "partial"
	// Unreliable says that it cannot be trusted.
	Unreliable Verdict = "unreliable"
)

func (v Verdict) worse(other Verdict) Verdict {
	if other == Unreliable || v == OK {
		return other
	}
	return v
}

// Warning says what was found, what follows from it and what to do.
type Warning struct {
	Found string `json:"found"`
	Means string `json:"means"`
	Do    string `json:"do"`
}

// Period is when the pages behind a result were read from the site.
type Period struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Kind says what a [Row] estimates.
type Kind string

// The kinds of estimate.
const (
	KindFraction  Kind = "fraction"
	KindMean      Kind = "mean"
	KindSize      Kind = "size"
	KindAvgDegree Kind = "avg_degree"
	// KindQuantile is the value that the share [Row.Q] of the population does not exceed.
	KindQuantile Kind = "quantile"
	// KindTop is the share that has the value [Row.Group], one of the commonest of
	// [Row.Expr]. It is no group of [Result.By].
	KindTop Kind = "top"
)

// Per says what a question counts.
type Per string

// What a question can count.
const (
	PerAccount Per = "account"
	PerPost    Per = "post"
	PerLink    Per = "link"
)

// Replication says how to get a variance from the replicate weights of the weighted
// sample: Scale·Σ_r (θ_r − θ)².
type Replication struct {
	Replicates int     `json:"replicates"`
	Scale      float64 `json:"scale"`
}

// Row is one estimate. The size of the whole population is the row of
// [KindSize] with no Per, Where or Group.
type Row struct {
	Kind Kind   `json:"kind"`
	Expr string `json:"expr,omitempty"`
	// Name is the question in plain words, if it was given any.
	Name string `json:"name,omitempty"`
	// Q is a quantile's level, such as 0.5 for the median.
	Q float64 `json:"q,omitempty"`
	// Per is set when the row counts posts or links. A size is then their number.
	Per Per `json:"per,omitempty"`
	// Where is set when the row is about the sub-population only.
	Where string `json:"where,omitempty"`
	// Group is a value of [Result.By]; never empty on a group's row.
	Group string `json:"group,omitempty"`
	Interval
	Verdict Verdict `json:"verdict"`
	// Whole bounds a share for the whole site, where accounts are known to be missing.
	Whole *Bounds `json:"whole,omitempty"`
	// EffectiveN is the number of independent draws that would be as precise.
	EffectiveN Number `json:"effective_n,omitzero"`
	// SE is the standard error of a share or a mean, by the replicate weights.
	SE Number `json:"se,omitzero"`
	// Weights names the column of [Result.DataFrame] that gives the row.
	Weights string `json:"weights,omitempty"`
	// Accounts counts the sampled accounts that have a commonest value, or whose posts or
	// links the row is about.
	Accounts int `json:"accounts,omitempty"`
	// Thin marks a group with too few accounts to trust.
	Thin bool `json:"thin,omitempty"`
	// ModelLabelled marks a row that takes a classifier's answers as true, without labels.
	ModelLabelled bool `json:"model_labelled,omitempty"`
	// Answers is set for fractions and means.
	*Answers

	doubt weights.Doubt
	// flawed marks an unreliable row that no further crawling would mend.
	flawed bool
	// among is the share of the population that the row is about.
	among float64
}

// Bounds hold a figure, whatever the missing accounts would answer.
type Bounds struct {
	Low  Number `json:"low"`
	High Number `json:"high"`
}

// Answers says who is behind a fraction or a mean.
type Answers struct {
	// Answered and Missing count the accounts seen with and without an answer.
	Answered int `json:"answered"`
	Missing  int `json:"missing"`
	// MissingShare estimates the share of the population with no answer.
	MissingShare Number `json:"missing_share"`
	// Denominator says in words whom the figure is about.
	Denominator string `json:"denominator"`
}

// Difference is a fraction or mean in Group minus the same in Versus.
type Difference struct {
	Kind   Kind   `json:"kind"`
	Expr   string `json:"expr"`
	Group  string `json:"group"`
	Versus string `json:"versus"`
	Interval
	Verdict Verdict `json:"verdict,omitempty"`
}

// Coverage sets the size beside what the site says of itself, or another sign of
// how many accounts it has.
type Coverage struct {
	// Of names what the site counted, such as "accounts".
	Of       string `json:"of"`
	Declared int    `json:"declared"`
	// Share is the estimate divided by Declared.
	Share Interval `json:"share"`
	// Missing is how many of them the population lacks.
	Missing Interval `json:"missing"`
	// Inferred is set if the site declares no total, and Declared is estimated from the
	// crawl.
	Inferred bool `json:"inferred,omitempty"`
}

// PostsRead describes the second stage that read posts.
type PostsRead struct {
	Accounts int       `json:"accounts"`
	Pages    int       `json:"pages"`
	Since    time.Time `json:"since,omitzero"`
	// Until is the first moment after the window.
	Until time.Time `json:"until,omitzero"`
	// CutShort counts the feeds that had more posts in the window than were read.
	CutShort int `json:"cut_short"`
	// Closed counts the feeds that could not be read. Their posts are missing.
	Closed int `json:"closed"`
	// Imputed is the estimated share of all posts that lie in the unread ends of feeds. The
	// posts that were read stand in for them.
	Imputed Number `json:"imputed,omitzero"`
}
