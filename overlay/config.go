package overlay

import (
	"fmt"
	"math"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
)

// The paper's settings.
const (
	DefaultRho     = 200
	DefaultQuantum = 0.025
)

// MinQuantum bounds the set-up, which takes about 1/δ messages a node.
const MinQuantum = 1e-4

// Config is what all nodes of an overlay must agree on.
type Config struct {
	// Rho is ρ: each edge starts with probability 1/ρ, and no node takes more
	// than ρ neighbors.
	Rho int `json:"rho"`
	// Quantum is δ, the probability that one INCREASE moves.
	Quantum float64 `json:"quantum"`
	// MaxDegree is the largest degree, for the max-degree chain. If it is too
	// low or 0, that chain stays uniform by acting as Metropolis where it must.
	MaxDegree int `json:"max_degree"`
}

// Check reports settings that cannot work.
func (c Config) Check() error {
	if !(c.Quantum >= MinQuantum && c.Quantum <= 1) {
		return badinput.Errorf("the quantum is %g, but must be between %g and 1", c.Quantum, MinQuantum)
	}
	if least := max(1, c.MaxDegree); c.Rho < least {
		return badinput.Errorf("rho is %d, but must be at least the largest degree, %d", c.Rho, least)
	}
	return nil
}

// For fits the settings to a graph. A Rho of 0 becomes [DefaultRho], or the
// largest degree if that is more, which the note then says.
func (c Config) For(g *graph.Graph) (fitted Config, note string, err error) {
	c.MaxDegree = g.MaxDegree()
	if c.Rho == 0 {
		if c.Rho = max(DefaultRho, c.MaxDegree); c.Rho > DefaultRho {
			note = fmt.Sprintf("rho is raised from %d to %d, since it must be at least the largest degree.", DefaultRho, c.Rho)
		}
	}
	return c, note, c.Check()
}

// quanta is how many whole quanta the first self-loop of a node holds.
func (c Config) quanta(degree int) int {
	return int(math.Floor((1-float64(degree)/float64(c.Rho))/c.Quantum + 1e-9))
}

// Chain is a rule for a walk's steps under which a long walk ends at a uniform node.
type Chain uint8

// The chains that every node serves.
const (
	// RWD gives an edge 1/ρ and the quanta that its ends have agreed on.
	RWD Chain = iota
	// Metropolis gives an edge 1/max(d_i, d_j).
	Metropolis
	// MaxDegree gives an edge 1/d_max.
	MaxDegree
	// Levelled is uniform only at a walk's end, and needs [Node.Level].
	Levelled
	chains
)

var chainNames = [chains]string{"rwd", "metropolis", "max-degree", "levelled"}

func (c Chain) String() string { return chainNames[c] }

// ParseChain reads a chain's name.
func ParseChain(name string) (Chain, error) {
	for chain := range chains {
		if chain.String() == name {
			return chain, nil
		}
	}
	return 0, badinput.Errorf("there is no chain %q; use rwd, levelled, metropolis or max-degree", name)
}

// weight is the probability of an edge between nodes of two degrees.
func (c Config) weight(chain Chain, degree, otherDegree, quanta int) float64 {
	switch chain {
	case RWD:
		return 1/float64(c.Rho) + float64(quanta)*c.Quantum
	case MaxDegree:
		return 1 / float64(max(c.MaxDegree, degree, otherDegree))
	default:
		return 1 / float64(max(degree, otherDegree))
	}
}
