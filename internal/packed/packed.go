// Package packed holds millions of short strings in one block of memory, where
// the garbage collector has no pointers to follow.
package packed

import (
	"hash/maphash"
	"strings"
)

// List is a growing list of strings. It must not be copied after the first Append.
type List struct {
	text strings.Builder
	ends Array[int]
}

// Append adds a copy of s.
func (l *List) Append(s []byte) {
	l.text.Grow(len(s)) // doubles, where Write alone would grow by a quarter
	l.text.Write(s)
	l.ends.Append(l.text.Len())
}

// Reserve makes room for that many more bytes.
func (l *List) Reserve(size int) { l.text.Grow(size) }

// Len is the number of strings.
func (l *List) Len() int { return l.ends.Len() }

// At returns the i-th string without allocating.
func (l *List) At(i int) string {
	start := 0
	if i > 0 {
		start = *l.ends.At(i - 1)
	}
	return l.text.String()[start:*l.ends.At(i)]
}

// Set numbers distinct strings from 0, in the order first seen.
type Set struct {
	list List
	// slots is an open-addressed table of hash<<32 | number+1.
	slots []uint64
	// warmth keeps the compiler from dropping the loads of Warm.
	warmth int
}

var seed = maphash.MakeSeed()

// Add returns the number of s, which is Len() if s is new.
func (s *Set) Add(text []byte) int {
	if 2*s.list.Len() >= len(s.slots) {
		s.grow()
	}
	hash, mask := maphash.Bytes(seed, text)>>32, uint64(len(s.slots)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := s.slots[i]
		if slot == 0 {
			s.list.Append(text)
			s.slots[i] = hash<<32 | uint64(s.list.Len())
			return s.list.Len() - 1
		}
		if number := int(uint32(slot)) - 1; slot>>32 == hash && s.list.At(number) == string(text) {
			return number
		}
	}
}

// Warm loads what adding some strings will read. In a large set each Add waits
// for three cache misses in turn; here those of many strings overlap.
func (s *Set) Warm(count int, text func(i int) string) {
	const worthwhile = 1 << 16
	var batch [32]uint64
	for from := 0; from < count && len(s.slots) >= worthwhile; from += len(batch) {
		some, all := batch[:min(len(batch), count-from)], s.list.text.String()
		for i := range some {
			some[i] = maphash.String(seed, text(from+i)) >> 32 & uint64(len(s.slots)-1)
		}
		for i, at := range some {
			some[i] = s.slots[at]
		}
		for i, slot := range some {
			some[i] = uint64(*s.list.ends.At(int(max(1, uint32(slot)) - 1)))
		}
		for _, end := range some {
			s.warmth += int(all[max(1, end)-1])
		}
	}
}

// Len is the number of distinct strings.
func (s *Set) Len() int { return s.list.Len() }

// At returns the string with that number.
func (s *Set) At(number int) string { return s.list.At(number) }

func (s *Set) grow() {
	old := s.slots
	s.slots = make([]uint64, max(16, 2*len(old)))
	mask := uint64(len(s.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := slot >> 32 & mask
		for s.slots[i] != 0 {
			i = (i + 1) & mask
		}
		s.slots[i] = slot
	}
}
