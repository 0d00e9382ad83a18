package check

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/poll"
)

// Route is one way to a sample, with what a study would take by it.
type Route struct {
	// Name is index, walk, list or panel, and Flag what chooses it.
	Name string `json:"route"`
	Flag string `json:"flag,omitempty"`
	// Chosen marks the route that the study would take as it stands.
	Chosen bool `json:"chosen"`
	// Closed says why it cannot be taken. Otherwise Covers says whom it reaches.
	Closed string `json:"closed,omitempty"`
	Covers string `json:"covers,omitempty"`
	// Requests buy the Margin for a share of one half, which is 0 for a full count.
	Requests poll.Number `json:"requests"`
	Margin   poll.Number `json:"margin"`
	// Hours is unknown for a site without a limit.
	Hours poll.Number `json:"hours"`

	price estimators.Price
	// accounts is how many it draws from; 0 if that is not known.
	accounts int
}

// Routes forecasts each way to answer a study's questions.
func (f *Findings) Routes(o poll.Options, demand poll.Demand) []Route {
	var routes []Route
	switch owner, list := o.Audience(); {
	case o.Panel != nil:
		routes = []Route{{Name: "panel", Covers: "the accounts of the earlier study", price: estimators.PanelPrice(&f.Traits)}}
	case owner != "":
		routes = []Route{f.list(list, &demand.Plan)}
	case o.FrameFile() != "":
		routes = []Route{{Name: "file", Covers: "the accounts in the file", price: estimators.PanelPrice(&f.Traits)}}
	default:
		routes = []Route{f.index(o, &demand.Plan), f.walk(&demand.Plan)}
	}
	chosen := 0
	if len(routes) > 1 && o.Frame != poll.FrameSite && routes[1].Closed == "" && !f.samplesIndex(o, routes[0]) {
		chosen = 1
	}
	routes[chosen].Chosen = true
	for i := range routes {
		routes[i].forecast(o, demand)
	}
	return routes
}

// samplesIndex reports whether the default route is the index alone.
func (f *Findings) samplesIndex(o poll.Options, index Route) bool {
	return o.AllowsIndex() && index.Closed == "" && f.Traits.Index.Members == "" && !index.price.IsLong()
}

func (f *Findings) index(o poll.Options, plan *estimators.Plan) Route {
	r, index := Route{Name: "index", Flag: "--frame site"}, f.Traits.Index
	switch {
	case o.Per == poll.PerLink:
		r.Closed = "an index shows no links"
	case f.IndexClosed != nil:
		r.Closed = "the site's index cannot be read: " + f.IndexClosed.Error()
	case f.Index == nil:
		r.Closed = "this site has none"
	default:
		if r.accounts = f.Index.Total; index.Members == "" {
			r.accounts = cmp.Or(r.accounts, f.Totals.Accounts)
		}
		if index.Kind == adapters.CursorIndex && f.Index.Next == "" {
			r.accounts = len(f.Index.Entries)
		}
		var priced bool
		if r.price, priced = estimators.IndexPrice(&f.Traits, plan, len(f.Index.Entries), r.accounts); !priced {
			r.price.Setup = math.NaN()
		}
		r.Covers = strings.TrimSuffix(index.Covers, ".")
	}
	return r
}

func (f *Findings) walk(plan *estimators.Plan) Route {
	r := Route{Name: "walk", Flag: "--frame none", price: estimators.WalkPrice(&f.Traits, plan)}
	r.Closed, _ = f.WalkFault()
	if r.Covers = "those that links lead to, and so no isolated ones"; f.Traits.Index.Members != "" && f.Index != nil {
		r.Flag, r.Covers = "--frame auto", "those in the index, and those that links lead to from there"
	}
	if f.Traits.Scope != "" {
		r.Covers += ", " + f.Traits.Scope
	}
	return r
}

// list takes the start for the list's owner.
func (f *Findings) list(name string, plan *estimators.Plan) Route {
	r := Route{Name: "list"}
	at, err := estimators.FindList(&f.Traits, name)
	if err != nil {
		r.Closed = err.Error()
		return r
	}
	list := f.Lists[at]
	if r.accounts, r.Covers = max(list.Declared, list.First), fmt.Sprintf("the %s of %s", list.Name, f.Start.ID); list.First == 0 {
		r.Closed = "that list is empty or hidden"
	}
	if r.price = estimators.ListPrice(&f.Traits, plan, list.First, r.accounts); list.Declared < 0 && list.More {
		r.price.Setup, r.price.Whole = math.NaN(), 0
	}
	return r
}

func (r *Route) forecast(o poll.Options, demand poll.Demand) {
	if r.Requests, r.Margin, r.Hours = poll.Unknown(), poll.Unknown(), poll.Unknown(); r.Closed != "" {
		r.Covers = ""
		return
	}
	price := r.price
	if demand.Posts {
		price = price.WithFeeds(estimators.FeedPrice(!o.PostsSince.IsZero(), o.Per == poll.PerPost), r.accounts)
	}
	pages := math.Inf(1)
	if margin := o.Margin.Width; margin > 0 {
		if o.Margin.Relative {
			margin /= 2
		}
		pages = price.Pages(margin)
	} else if price.Whole > 0 {
		pages = price.Whole
	}
	if most := float64(o.MostPages()); most > 0 && !(pages < most) {
		pages = most
	}
	if r.Requests, r.Margin = poll.Number(pages), poll.Number(price.Margin(pages)); o.RequestsPerHour > 0 {
		r.Hours = poll.Number(pages / o.RequestsPerHour)
	}
}
