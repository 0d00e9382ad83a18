package demo

import (
	"math"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

const (
	day          = 24 * time.Hour
	handlePrefix = "user"
)

// Account is one account, with what only its owner could tell.
type Account struct {
	ID, Bio, Lang string
	Bot           bool
	// Wall is set for an account that is deleted, hidden or has opted out.
	Wall adapters.Wall
	// InDirectory is set for those that the [Mastodon] view's directory lists.
	InDirectory bool
	// Followers and Following are the declared counts, which include deleted accounts.
	Followers, Following int
	// LastPost is zero for an account that has never posted.
	Created, LastPost time.Time
	PostCount         int
	// Favours is the common opinion. Exactly these accounts have a post with
	// [CommonTag], and it is among their three newest.
	Favours bool
	// Rare is an opinion that about 2% of those who post hold, marked by [RareTag].
	Rare bool

	number, language int
	// remote counts each list's entries on other servers, which only a [View] adds.
	remote [2]int
}

// Handle is the name under which the account posts.
func (a *Account) Handle() string { return handlePrefix + a.ID }

// Degree counts followers and followed accounts, so a mutual counts twice.
func (a *Account) Degree() int { return a.Followers + a.Following }

func (n *Network) account(number int) *Account {
	c, s, w := n.core(number), n.stream(forProfile, number), n.waveOf(number)
	home, counts := n.communities[c.community], c.counts()
	a := &Account{
		ID: idOf(number), Lang: languages[home.language].code, Wall: c.wall,
		Followers: counts[followers], Following: counts[following],
		Created: w.began.Add(time.Duration(number-w.first) * w.pace).Truncate(time.Second),
		number:  number, language: home.language,
	}
	idle := 1 - c.engagement
	a.Bot = s.chance(n.shape.Bots*3*idle*idle) || c.farmed
	// care has the mean 1: how much an account has done to present itself.
	care := 0.4
	if !c.dormant {
		care = (1 - 0.4*n.shape.Dormant) / (1 - n.shape.Dormant) * (0.7 + 0.6*c.engagement)
		a.Favours = s.chance(n.shape.Opinion * home.lean * (0.2 + 1.6*c.engagement))
		a.Rare = s.chance(0.045 * idle)
	}
	zeal := 1.0
	if a.Favours {
		zeal += n.shape.Zeal
	}
	if !c.dormant {
		a.PostCount = 1 + int(min(zeal*math.Exp(2.4+1.2*probit(c.engagement)+s.normal()), 200_000))
		silence := -math.Log(s.uniform()) * (1 + 400*idle*idle) * float64(day) / zeal
		a.LastPost = n.now.Add(-time.Duration(math.Mod(silence, float64(n.now.Sub(a.Created)-time.Hour)))).Truncate(time.Second)
	}
	a.InDirectory = s.chance(n.shape.Directory*care) && c.wall != adapters.Gone
	outside := n.shape.Remote * zeal * math.Exp(0.6*s.normal()-0.18)
	a.remote[followers] = s.round(outside * float64(c.stubs[inward]+c.stubs[mutual]))
	a.remote[following] = s.round(outside * float64(c.stubs[outward]+c.stubs[mutual]))
	if !c.farmed && s.chance((1-n.shape.NoBio)*care) {
		a.Bio = bio(&languages[home.language], &c, &s)
	}
	return a
}
