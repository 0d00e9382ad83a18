package outage

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

const (
	// The first blanks of each endpoint are checked, and then one in auditEvery.
	firstChecks = 6
	auditEvery  = 16
	// surprise is the chance, at the usual rate, below which a run of blanks is checked.
	surprise = 0.005
	// rateMemory is the number of pages over which the usual rate and yield are averaged.
	rateMemory = 200
	// thinness is how many times less than the usual yield still counts as a blank.
	thinness = 3
	// witnesses are kept for each stream, since one may really be deleted.
	witnesses = 3
	// A retraction goes back over this many checks. If a quarter of the blanks are
	// false, all of them pass with probability 0.75^16 = 1%.
	checksRetracted = 16

	// A host's failure rate starts at firstFailureRate with its first false blank,
	// is averaged over failureMemory replies, and counts until it falls to calmRate.
	firstFailureRate = 0.25
	failureMemory    = 50
	calmRate         = 0.003
	// Meanwhile a blank is asked for until falseWall bounds the chance that every reply failed.
	falseWall = 1e-6
	mostAsks  = 12
)

// usual is what one endpoint gives on all hosts.
type usual struct {
	endpoint
	pages, blanks int
	// rate is the share of blanks, and logYield the mean log yield of the pages that have any.
	rate, logYield float64
	sound, yields  int
	// unproven is the first blank of an endpoint that has given nothing else, and
	// doubt covers all of those.
	unproven *blank
	doubt    Doubt
}

func (u *usual) isBlank(amount int) bool {
	return amount == 0 || float64(thinness*amount) < math.Exp(u.logYield)
}

// overturns allows for the few links by which a web page may vary.
func (u *usual) overturns(r *reply, b blank) bool {
	if !r.evidence {
		return r.amount > b.amount
	}
	return r.amount > 2*b.amount && !u.isBlank(r.amount)
}

func (u *usual) noteYield(amount int) {
	if amount > 0 {
		u.yields++
		u.logYield += (math.Log(float64(amount)) - u.logYield) / float64(min(u.yields, rateMemory))
	}
}

func (u *usual) count(isBlank float64) {
	u.pages++
	u.rate += (isBlank - u.rate) / float64(min(u.pages, rateMemory))
}

// host is how far one server's blanks can be believed.
type host struct {
	name string
	// failureRate is the recent share of false blanks among replies for pages that exist.
	failureRate float64
	// falseForm is that of the last false blank, if there was one.
	falseForm *form
	// outages counts the host's streams that are down.
	outages int
	// checks are the times of the latest checks that were passed, all after since.
	checks []time.Time
	since  time.Time
	// believed is set once a blank was passed on after few asks, and unchecked if
	// without a witness. mostBelieved is the largest yield of those.
	believed, unchecked bool
	mostBelieved        int
}

func (h *host) erratic() bool { return h.failureRate > calmRate }

// asks is how many replies in a row must be blank for a check to pass.
func (h *host) asks() int {
	if !h.erratic() {
		return 2
	}
	return int(min(math.Ceil(math.Log(falseWall)/math.Log(h.failureRate)), mostAsks))
}

func (h *host) noteFailure() {
	if h.erratic() {
		h.failureRate += (1 - h.failureRate) / failureMemory
	} else {
		h.failureRate = firstFailureRate
	}
}

func (h *host) noteCheck(now time.Time) {
	h.checks = append(h.checks[max(0, len(h.checks)+1-checksRetracted):], now)
}

func (h *host) trustedUntil() time.Time {
	if len(h.checks) < checksRetracted {
		return h.since
	}
	return h.checks[0]
}

// stream is one endpoint's replies on one host.
type stream struct {
	usual *usual
	host  *host
	// chance is that of the current run of blanks, and run its length.
	chance float64
	run    int
	// last is the latest blank that was believed unchecked. It is trailing while no
	// page that was asked for after it has been sound.
	last     blank
	trailing bool
	// witnesses are the latest sound pages, and soundAt is when the last was asked for.
	witnesses []witness
	soundAt   time.Time
	// down is when an outage was noticed, and recovered when the last one ended.
	down, recovered time.Time
	givenUp         bool
	// probing is held by the one caller who asks the witnesses.
	probing chan struct{}
}

type witness struct {
	request adapters.Request
	amount  int
}

// blank is a reply that is not yet believed.
type blank struct {
	request adapters.Request
	amount  int
	form    form
	// asked and came are the times of the request and of the reply.
	asked, came time.Time
}

// form tells one kind of blank from another.
type form struct {
	wall  adapters.Wall
	empty bool
}

type streamKey struct {
	host string
	endpoint
}

func (g *Guard) streamOf(req *adapters.Request) *stream {
	key := streamKey{hostOf(&g.traits, req), endpointOf(req)}
	s := g.streams[key]
	if s != nil {
		return s
	}
	key.host = strings.Clone(key.host)
	if g.usual[key.endpoint] == nil {
		g.usual[key.endpoint] = &usual{endpoint: key.endpoint}
	}
	if g.hosts[key.host] == nil {
		g.hosts[key.host] = &host{name: key.host, since: g.began}
	}
	s = &stream{usual: g.usual[key.endpoint], host: g.hosts[key.host], chance: 1, probing: make(chan struct{}, 1)}
	g.streams[key] = s
	return s
}

func (g *Guard) addWitness(s *stream, req *adapters.Request, page *adapters.Page, amount int) {
	u := s.usual
	u.sound++
	u.noteYield(amount)
	if len(s.witnesses) == witnesses {
		s.witnesses = append(s.witnesses[:0], s.witnesses[1:]...)
	}
	s.witnesses = append(s.witnesses, witness{*req, amount})
	if !g.traits.Posts || len(g.authors) == witnesses {
		return
	}
	g.addAuthor(&page.Profile)
	for _, chunk := range page.Chunks {
		for i := range chunk.Entries {
			g.addAuthor(&chunk.Entries[i])
		}
	}
}

// addAuthor keeps an account that declares many posts, as a witness for feeds before any is read.
func (g *Guard) addAuthor(account *adapters.Profile) {
	const manyPosts = 10
	if len(g.authors) < witnesses && account.Fields.Get(cmp.Or(g.traits.PostCount, "post_count")).Number >= manyPosts {
		g.authors = append(g.authors, witness{adapters.Request{Kind: adapters.KindPosts, ID: account.ID, Ref: account.Ref}, 1})
	}
}

// noteSound takes a reply as proof that the stream worked when it was asked for.
func (s *stream) noteSound(asked time.Time) {
	if asked.After(s.soundAt) {
		s.soundAt = asked
	}
	if !s.down.IsZero() && asked.After(s.down) {
		s.down, s.recovered, s.givenUp = time.Time{}, asked, false
		s.host.outages--
	}
	s.host.failureRate *= 1 - 1.0/failureMemory
}
