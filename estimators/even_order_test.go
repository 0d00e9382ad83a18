package estimators

import (
	"math"
	"testing"
)

func TestEvenOrderGivesEveryNumberTheSameChance(t *testing.T) {
	const size, cut, seeds = 11, 5, 20_000
	var early [size]float64
	for seed := range uint64(seeds) {
		order, seen := newEvenOrder(size, Stream(seed, 0)), map[int64]bool{}
		for j := range size {
			number := order.next()
			if seen[number] = true; j < cut {
				early[number]++
			}
		}
		if len(seen) != size {
			t.Fatalf("seed %d draws only %v", seed, seen)
		}
	}
	const chance = float64(cut) / size
	for number, times := range early {
		if math.Abs(times/seeds-chance) > 3.5*math.Sqrt(chance*(1-chance)/seeds) {
			t.Errorf("%d is among the first %d in %.3f of the orders, want %.3f", number, cut, times/seeds, chance)
		}
	}
}
