package estimators

// The constants of [Auto] that were set by measurement. docs/methods.md says on which graphs.

// The walk. The estimator allows for each of these, so they change the cost and not the answer.
const (
	// dampingPower is how far a link's weight falls with the requests that its ends take.
	// At 1 the walk avoids the hubs that join the network, and at 0 it spends all on them.
	dampingPower = 0.8
	// leaningPower is β on a site without a directory.
	leaningPower = 0.35
	// jumpWeight is the weight of the jump for each open slot, and usualInverse is 1/ℓ for
	// the list that it stands for. bareJump is the whole weight where lists show no counts.
	jumpWeight, usualInverse, bareJump = 0.3, 0.1, 2.0
	// leastOpenSlots and leastInnerWeight keep every list of a known account within reach.
	leastOpenSlots, leastInnerWeight = 0.25, 0.3
	// Beyond mostInnerWeight, a walker would only go to and fro between an account's lists.
	mostInnerWeight = 5.0
	// bridgeShare is the share of the weight that links between unlike accounts get,
	// unless each would weigh more than highestContrast.
	bridgeShare, highestContrast = 0.3, 50.0
	// A long tour learns of new ground after shortestLag steps, or lagShare of its walker's.
	shortestLag, lagShare = 30, 0.05
	// It waits until the lists read have grown by growthToAge since it began.
	growthToAge = 1.15
	// pagesPerTourist are read for each walker that is added.
	pagesPerTourist = 1000
	// A list of more than longListPages is read by windows, each for stepsPerWindow steps.
	longListPages, stepsPerWindow = 2, 2
	// A page counts as fewestWindowSlots at least. A step takes windows until it has
	// fewestWindowLinks open links, or mostWindows.
	fewestWindowSlots, fewestWindowLinks, mostWindows = 60, 16, 64
	// It reads the whole list once that has at most wholePerWindow pages for each window taken.
	wholePerWindow = 4
	// directoryShare and hubShare of the pages go to a partial index and to hubs.
	directoryShare, hubShare = 0.08, 0.15
	// No hub is read that takes more than dearestHub of the pages so far.
	dearestHub = 0.4
	// K is a sliver while it holds less than sliverShare of the population.
	sliverShare = 0.12
	// A hub has fewestHubSlots, and could hold notableShare of the population. Where
	// lists show no counts, it has been listed fewestHubListings times.
	fewestHubSlots, notableShare, fewestHubListings = 64, 0.01, 3
)

// The estimator.
const (
	// burnInShare of the steps pass before a step has its full weight.
	burnInShare = 0.1
	// A list that adds largeShare of the population is a [find]. It is late after latestFind of the steps.
	largeShare, latestFind = 0.02, 0.5
	// Lists are trusted while at most mostBelied of their entries turn out wrong.
	mostBelied = 0.01
	// Steps are balanced in mostRuns runs, of at least stepsPerRun steps.
	mostRuns, stepsPerRun = 400, 8
	// The balance fits mostComponents, with runsPerComponent runs for each.
	mostComponents, runsPerComponent = 6, 10
	// balanceRidge keeps its factors near 1, and it ignores marks rarer than rarestMark.
	balanceRidge, rarestMark = 0.05, 0.002
	// A size from shared entries is taken to be off by sharedError times the share of steps in K.
	sharedError = 0.3
	// A group is entered once the lists of fewestEntered of its members have been read.
	fewestEntered = 10
	// Beyond mostWalls of the slots, the size rests on counts that few links bear out.
	mostWalls = 0.98
	// drawsPerRun is the most samples that a run of steps is expected to give.
	drawsPerRun = 0.5
	// mostRepeated of the samples may repeat an account for its heavy weight.
	mostRepeated = 0.02
)

// The intervals. docs/methods.md has the fits.
const (
	// tailVariance multiplies the variance of every walk. The plain jackknife misses in
	// 4% to 10% of runs on six of the seven public graphs.
	tailVariance = 1.15
	// Until unseenSteps, a community as large as all the rest may be unseen. Of twelve real
	// graphs, two need about 900 and the others less, so no one graph decides it.
	unseenSteps = 900
)
