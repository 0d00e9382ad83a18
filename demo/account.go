package demo

import (
	"math/rand/v2"
	"strconv"
	"time"
)

const (
	day          = 24 * time.Hour
	handlePrefix = "user"
)

// Account is one account, with what only its owner could tell.
type Account struct {
	ID, Bio, Lang string
	Bot           bool
	// Hidden accounts are listed, but show neither their fields nor their lists.
	Hidden            bool
	Created, LastPost time.Time
	PostCount         int
	// Favours is the common opinion, held by about 30%. Exactly these accounts
	// have a post with [CommonTag] on the first page of their feed.
	Favours bool
	// Rare is the rare opinion, held by about 2%, and marked by [RareTag].
	Rare bool

	number    int
	community int
	lists     [2][]int32
}

// Handle is the name under which the account posts.
func (a *Account) Handle() string { return handlePrefix + a.ID }

// Degree counts followers and followed accounts, so a mutual counts twice.
func (a *Account) Degree() int { return len(a.lists[followers]) + len(a.lists[following]) }

var (
	trades  = []string{"Teacher", "Nurse", "Student", "Developer", "Retired", "Journalist", "Cook", "Engineer"}
	hobbies = []string{"cycling", "gardening", "old films", "chess", "birds", "baking", "trains", "jazz"}
)

// describe gives an account its fields, once its links are known.
func (a *Account) describe(number int, now time.Time, rng *rand.Rand) {
	chance := func(p float64) bool { return rng.Float64() < p }
	// reach runs from 0 for an isolated account towards 1 for a hub.
	reach := float64(a.Degree()) / float64(a.Degree()+12)
	remote := 1 - reach
	home := communities[a.community]

	a.number, a.ID, a.Lang = number, strconv.Itoa(number+1), home.lang
	a.Hidden = chance(0.07 * remote)
	a.Bot = chance(0.32 * remote * remote * remote)
	a.Favours = chance(home.favour * (0.03 + 0.74*reach))
	a.Rare = chance(0.032 * remote)

	a.Bio = pick(trades, rng) + ", into " + pick(hobbies, rng) + "."
	if chance(0.25 * reach) {
		a.Bio = "PhD. " + a.Bio
	}
	a.PostCount = opinionPosts + int(rng.ExpFloat64()*40*reach)
	a.LastPost = now.Add(-days(rng.ExpFloat64() * 120 * remote * remote))
	a.Created = a.LastPost.Add(-time.Duration(a.PostCount)*postGap - days(1500*rng.Float64()))
}

func days(count float64) time.Duration {
	return time.Duration(count * float64(day)).Truncate(time.Second)
}
