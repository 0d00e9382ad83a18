package demo

import "math"

// stream is a SplitMix64 generator (Steele, Lea and Flood, 2014). Unlike a
// rand.Rand it costs nothing to start, so each account and post has its own.
type stream uint64

// What a stream is for, so that no two uses share random numbers.
const (
	forLayout = iota
	forAccount
	forFarm
	forKey
	forProfile
	forPosts
	forLinks
	forList
)

// stream starts the random numbers that the seed and the labels determine.
func (n *Network) stream(labels ...int) stream {
	s := stream(n.seed)
	for _, label := range labels {
		s = stream(s.next() + uint64(label))
	}
	return stream(s.next())
}

func (s *stream) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	x := uint64(*s)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// uniform lies strictly between 0 and 1.
func (s *stream) uniform() float64 { return (float64(s.next()>>12) + 0.5) / (1 << 52) }

func (s *stream) chance(p float64) bool { return s.uniform() < p }

func (s *stream) below(limit int) int { return int(s.next() >> 32 * uint64(limit) >> 32) }

func (s *stream) normal() float64 { return probit(s.uniform()) }

// round goes up or down at random, which keeps the mean.
func (s *stream) round(x float64) int { return int(x + s.uniform()) }

// probit is the quantile function of the standard normal distribution.
func probit(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }

func pick[T any](items []T, s *stream) T { return items[s.below(len(items))] }

func shuffle[T any](items []T, s *stream) {
	for i := len(items) - 1; i > 0; i-- {
		j := s.below(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}
