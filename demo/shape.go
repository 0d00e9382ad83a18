package demo

// Shape gives a network its proportions. Each share holds on average.
type Shape struct {
	// Languages are the weights of English, German, French, Spanish, Japanese,
	// Portuguese, Russian and Korean, in that order. The list may end early.
	Languages []float64
	// Communities are groups of one language whose members mostly follow each other.
	Communities int
	// Follows is the mean number of ordinary accounts that an account follows.
	Follows float64
	// Across is the share of those follows that ignore language and community.
	Across float64
	// Waves, from 0 to 1, is how much accounts that signed up together are alike.
	Waves float64

	// Dormant accounts have never posted, and have few links. Isolated ones have none.
	Dormant, Isolated float64
	// Official is the share of the accounts with links that follow the site's own.
	Official float64
	// Celebrities, at most 63, follow few. The kth is followed by Fame/k of the accounts.
	Celebrities int
	Fame        float64

	// These shares are closed: see [adapters.Wall].
	Deleted, Hidden, OptedOut float64
	// Bots, NoBio and Directory are the shares that are automated, have an empty
	// bio, and are in the directory of the [Mastodon] view.
	Bots, NoBio, Directory float64

	// Opinion is the share that holds the common opinion, of those who have posted.
	Opinion float64
	// Zeal is how many more posts its holders write, and how many more remote
	// neighbors they have: 1 for twice as many.
	Zeal float64
	// Remote is the number of neighbors on other servers for each one on this
	// server. Only the [Mastodon] view shows them.
	Remote float64
}

// Live is the shape of a large public site: mostly idle accounts, of which many
// follow only the site's own. The proportions are plausible, not measured.
func Live() *Shape {
	return &Shape{
		Languages:   []float64{52, 7, 4, 6, 14, 12, 2, 3},
		Communities: 240, Follows: 10, Across: 0.03, Waves: 0.6,
		Dormant: 0.45, Isolated: 0.08, Official: 0.6, Celebrities: 16, Fame: 0.1,
		Deleted: 0.07, Hidden: 0.01, OptedOut: 0.03,
		Bots: 0.03, NoBio: 0.5, Directory: 0.2,
		Opinion: 0.28, Zeal: 0.8, Remote: 1,
	}
}

// Sociable is the shape of the demo command's site, which a walk covers well:
// most accounts take part, and none has a large share of all followers.
func Sociable() *Shape {
	return &Shape{
		Languages:   []float64{45, 20, 17, 10, 8},
		Communities: 12, Follows: 7, Across: 0.25, Waves: 0.3,
		Dormant: 0.1, Isolated: 0.03,
		Deleted: 0.01, Hidden: 0.03, OptedOut: 0.01,
		Bots: 0.1, NoBio: 0.25, Directory: 0.3,
		Opinion: 0.32, Zeal: 0.3, Remote: 0.5,
	}
}
