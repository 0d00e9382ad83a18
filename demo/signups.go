package demo

import (
	"iter"
	"math"
	"sort"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// community is a group whose members mostly follow each other.
type community struct {
	language int
	// upTo is the share of all accounts in this community and those before it.
	upTo float64
	// lean scales its members' chance of holding the common opinion.
	lean float64
}

// layOutCommunities gives each language its part of the communities, whose
// sizes fall as 1/√rank.
func (n *Network) layOutCommunities(s *stream) {
	weights := n.shape.Languages[:min(len(n.shape.Languages), len(languages))]
	if len(weights) == 0 {
		weights = []float64{1}
	}
	var all, upTo, meanLean float64
	for _, weight := range weights {
		all += weight
	}
	for language, weight := range weights {
		count, ranks := max(1, int(float64(n.shape.Communities)*weight/all+0.5)), 0.0
		for rank := range count {
			ranks += 1 / math.Sqrt(float64(rank+1))
		}
		for rank := range count {
			share := weight / all / ranks / math.Sqrt(float64(rank+1))
			lean := languages[language].lean * (0.55 + 0.9*s.uniform())
			upTo, meanLean = upTo+share, meanLean+share*lean
			n.communities = append(n.communities, community{language, upTo, lean})
		}
	}
	for i := range n.communities {
		n.communities[i].lean /= meanLean
	}
}

func (n *Network) drawCommunity(s *stream) int {
	u := s.uniform()
	return sort.Search(len(n.communities)-1, func(i int) bool { return n.communities[i].upTo > u })
}

// wave is a run of accounts that signed up together.
type wave struct {
	first int
	// community is the one that the wave brought in.
	community int
	// dormant and pace hold for the wave alone. Pace is the time between sign-ups.
	dormant float64
	began   time.Time
	pace    time.Duration
	// An account's key is about firstKey + stride × its place in the wave.
	firstKey int64
	stride   float64
}

const (
	waveCount = 1500
	siteAge   = 1600 * day
)

// layOutWaves cuts the accounts into waves. Their sizes and durations vary
// independently, so sign-ups come in bursts.
func (n *Network) layOutWaves(s *stream) {
	var sizes, durations [waveCount]float64
	var allSizes, allDurations float64
	for i := range waveCount {
		sizes[i], durations[i] = math.Exp(1.2*s.normal()), math.Exp(s.normal())
		allSizes, allDurations = allSizes+sizes[i], allDurations+durations[i]
	}
	w, upTo := wave{began: n.now.Add(-siteAge - day), firstKey: 1}, 0.0
	for i := range waveCount {
		upTo += sizes[i] / allSizes
		size := int(upTo*float64(n.size)+0.5) - w.first
		duration := time.Duration(durations[i] / allDurations * float64(siteAge))
		if size > 0 {
			w.community, w.pace, w.stride = n.drawCommunity(s), duration/time.Duration(size), 1+3*s.uniform()*s.uniform()
			w.dormant = n.shape.Dormant + n.shape.Waves*min(n.shape.Dormant, 1-n.shape.Dormant)*(2*s.uniform()-1)
			n.waves = append(n.waves, w)
			w.first, w.firstKey = w.first+size, w.firstKey+int64(float64(size)*w.stride)+1
		}
		w.began = w.began.Add(duration)
	}
}

func (n *Network) waveOf(number int) *wave {
	return &n.waves[sort.Search(len(n.waves), func(i int) bool { return n.waves[i].first > number })-1]
}

// key is an account's place in a log of all that happens on the site. It grows
// with the account's number, with gaps that are longer in some waves.
func (n *Network) key(number int) int64 {
	w, s := n.waveOf(number), n.stream(forKey, number)
	return w.firstKey + int64(float64(number-w.first)*w.stride+s.uniform()*(w.stride-1))
}

// LastKey is the highest key that [Network.Signups] gives.
func (n *Network) LastKey() int64 { return n.key(n.size - 1) }

// Signups yields the key and the id of each account with a key in the span,
// oldest first and closed ones too. Keys are serial numbers with gaps.
func (n *Network) Signups(keys adapters.Span) iter.Seq2[int64, string] {
	return func(yield func(int64, string) bool) {
		for number := sort.Search(n.size, func(i int) bool { return n.key(i) >= keys.From }); number < n.size; number++ {
			if key := n.key(number); key >= keys.To || !yield(key, idOf(number)) {
				return
			}
		}
	}
}
