package poll

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/estimators"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/question"
)

// DefaultBudget is the number of pages that [Estimate] reads when it is given
// neither a budget nor a margin.
const DefaultBudget = 3000

// NoPosts is the [Options.PostsBudget] that allows no page of posts.
const NoPosts = -1

// The values of [Options.Frame] that name no file.
const (
	// FrameAuto, the default, samples the site's index where it has one, and walks
	// for the accounts that it lacks.
	FrameAuto = "auto"
	// FrameNone only walks.
	FrameNone = "none"
	// FrameSite only samples the site's index.
	FrameSite = "site"
)

// Options says what to ask and what to spend. The zero value estimates the size
// and the average degree from [DefaultBudget] pages.
type Options struct {
	// Fractions and Means are expressions over an account's fields.
	Fractions, Means []string
	// Quantiles give a number's quantiles at [Levels], and Tops the commonest values
	// of a text or a list.
	Quantiles, Tops []string
	// Title and Names put the study and its questions in plain words.
	Title string
	Names map[Question]string
	// Per says what the questions are about; by default, accounts.
	Per Per
	// Where keeps only the accounts for which it is true.
	Where string
	// By repeats every estimate within each of its values. Several make a cross-table.
	By []string
	// Versus names the group that the others are compared with. Without it, the
	// largest groups are compared in pairs.
	Versus string
	// Rake is the path of a table of known shares, to which the weights are calibrated.
	Rake string

	// FollowersOf and FollowingOf make one list of that account the population.
	FollowersOf, FollowingOf string
	// Panel makes it the accounts of an earlier study.
	Panel *Wave

	// Budget is the most distinct pages to read, those of posts included. If PostsBudget is
	// set, posts get that many pages on top of Budget.
	Budget, PostsBudget int
	// PostsSince leaves out older posts, and pages each feed back that far.
	// Without it, each account is judged by its first page of posts.
	PostsSince time.Time
	// PostsUntil leaves out the posts from that moment on.
	PostsUntil time.Time
	// Margin stops the run once every fraction is that precise.
	Margin Margin
	// MaxTime stops the run after that long.
	MaxTime time.Duration

	// Method is auto (the default), rejection, max-degree, metropolis or reweighted.
	Method string
	// SizeMethod is auto (the default) or katzir.
	SizeMethod string
	// Frame is [FrameAuto], [FrameNone], [FrameSite] or the path of a file of ids.
	Frame string
	// MixingTime and MaxDegree are estimated unless they are set.
	MixingTime, MaxDegree int
	// MaxList is the longest list worth paging through.
	MaxList int
	// Starts are handles, ids or profile URLs; by default the site's own.
	Starts []string
	// Seed fixes every random choice. The command's default is 1.
	Seed uint64

	// N is the number of accounts that [Sample] draws.
	N int
	// Power makes [Sample] draw in proportion to degree^Power.
	Power float64
	// Distinct makes [Sample] draw no account twice.
	Distinct bool
	// Stratify makes [Sample] draw equal numbers for each of its values.
	Stratify string
	// Sheet makes [Sample] prepare a sheet for labelling: it reads each account's
	// posts, adds [Result.BlankColumns] and leaves out the classifier's answers.
	Sheet bool

	// Ask holds questions in plain words, which Model answers into fields. If no expression
	// uses such a field, each of its possible answers gets a fraction.
	Ask   []Ask
	Model Model
	// Parallel is the number of calls in flight to Model or Classifier; 8 by default.
	Parallel int
	// Classifier is the command line of a program that adds fields to accounts.
	Classifier string
	// ClassifyBudget is the most accounts whose answers a result may rest on:
	// by default, as many as the crawl has pages.
	ClassifyBudget int
	// ClassifyTimeout is the longest wait for one answer; two minutes by default.
	ClassifyTimeout time.Duration
	// Labels is the path of a filled-in sheet.
	Labels string
	// Store keeps the classifier's answers between runs. It may be nil.
	Store Store
	// Archive keeps the weighted sample. It may be nil.
	Archive Archive

	// Detail asks for [Result.Detail], and Deposit for [Result.Deposit].
	Detail, Deposit bool
	// Rows asks for [Result.DataFrame], and SheetSize for a [Result.Sheet] of so many rows.
	Rows      bool
	SheetSize int

	// Snapshot is the date from which ages are measured; by default, now.
	Snapshot time.Time
	// Requests counts what the process has sent so far. Without it, every page
	// counts as one request.
	Requests func() int
	// RequestsPerHour is the site's allowance, for the forecast; 0 if unknown.
	RequestsPerHour float64
	// Progress and Note are called from one goroutine at a time, and may be nil.
	Progress func(Progress)
	Note     func(string)
}

// Question is one of the options' expressions, with the kind of row that it asks for.
type Question struct {
	Kind Kind
	Expr string
}

// Store keeps a classifier's answers, as a crawl folder does.
type Store = question.Store

// Margin is a target for the half-width of an interval. The zero value sets none.
type Margin struct {
	Width float64
	// Relative makes Width a share of the estimate.
	Relative bool
}

// ParseMargin reads "0.02" (two points either way) or "10%" (of the value).
func ParseMargin(text string) (Margin, error) {
	if text == "" {
		return Margin{}, nil
	}
	digits, relative := strings.CutSuffix(strings.TrimSpace(text), "%")
	width, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if relative {
		width /= 100
	}
	if inRange := width > 0 && width < 1; err != nil || !inRange {
		return Margin{}, badinput.Errorf(
			"--margin %q: give a number between 0 and 1, such as 0.02 for two points either way, or a share of the value, such as 10%%", text)
	}
	return Margin{Width: width, Relative: relative}, nil
}

// MaxSamples is the largest [Options.N].
const MaxSamples = 10_000_000

// MostPages is the most pages that [Estimate] reads, those of posts included. It is 0
// if only a margin ends the run.
func (o Options) MostPages() int {
	if budget := o.budgetOrDefault(); budget > 0 {
		return budget + max(0, o.PostsBudget)
	}
	return 0
}

func (o Options) budgetOrDefault() int {
	if o.Budget == 0 && o.Margin.Width == 0 {
		return DefaultBudget
	}
	return o.Budget
}

func (o Options) withDefaults(sampling bool) Options {
	if !sampling {
		o.Budget = o.budgetOrDefault()
		o = o.withAskedFractions()
	}
	o.Frame, o.Per = cmp.Or(o.Frame, FrameAuto), cmp.Or(o.Per, PerAccount)
	if o.Method == "" {
		o.Method = estimators.Methods[0].Name
	}
	if o.Snapshot.IsZero() {
		o.Snapshot = time.Now()
	}
	if o.Note == nil {
		o.Note = func(string) {}
	}
	return o
}

// SizeMethods are the values of [Options.SizeMethod]. The first is the default.
var SizeMethods = []string{"auto", sizeByCollisions}

const sizeByCollisions = "katzir"

func (o Options) plan(qs *queries, sampling bool) estimators.Plan {
	return estimators.Plan{
		WalkOnly: o.Frame == FrameNone, Links: o.Per == PerLink, Fields: qs.siteFields(), Degrees: qs.needs().any(needDegree),
		Seed: o.Seed, Starts: o.Starts, MixingTime: o.MixingTime, MaxDegree: o.MaxDegree, Collisions: o.SizeMethod == sizeByCollisions,
		Sampling: sampling, Distinct: o.Distinct, Power: o.Power, Note: o.Note,
	}
}
