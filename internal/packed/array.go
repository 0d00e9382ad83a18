package packed

import "iter"

const blockLength = 1024

// Array is a list that grows a block at a time. A slice of millions is copied some
// five times over as it grows, and is held twice meanwhile. The zero Array is empty.
type Array[T any] struct {
	blocks []*[blockLength]T
	length int
}

// Len is the number of items.
func (a *Array[T]) Len() int { return a.length }

// At returns the place of the i-th item, which never moves.
func (a *Array[T]) At(i int) *T { return &a.blocks[uint(i)/blockLength][uint(i)%blockLength] }

// Get returns the i-th item, or the zero value beyond the end.
func (a *Array[T]) Get(i int) (item T) {
	if i < a.length {
		return *a.At(i)
	}
	return item
}

// Reach is [Array.At], after adding zero values if the array is too short.
func (a *Array[T]) Reach(i int) *T {
	for i >= len(a.blocks)*blockLength {
		a.blocks = append(a.blocks, new([blockLength]T))
	}
	a.length = max(a.length, i+1)
	return a.At(i)
}

// Append adds an item at the end.
func (a *Array[T]) Append(item T) { *a.Reach(a.length) = item }

// All yields the items in order.
func (a *Array[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range a.length {
			if !yield(*a.At(i)) {
				return
			}
		}
	}
}
