package standin

import (
	"slices"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

// forum has a network's posts in the orders that forums list them. A post's id is its position in messages, plus 1.
type forum struct {
	*adaptertest.Network
	messages []adaptertest.Message
	// inThread holds ids oldest first, and byAuthor newest first.
	inThread, byAuthor map[int][]int
}

func newForum(n *adaptertest.Network) forum {
	f := forum{n, n.Messages(), map[int][]int{}, map[int][]int{}}
	for k, m := range f.messages {
		f.inThread[m.Thread], f.byAuthor[m.Author] = append(f.inThread[m.Thread], k+1), append(f.byAuthor[m.Author], k+1)
	}
	for _, ids := range f.byAuthor {
		slices.Reverse(ids)
	}
	return f
}

func (f forum) message(id int) adaptertest.Message { return f.messages[id-1] }

// isDeleted reports whether a post has gone with its author.
func (f forum) isDeleted(id int) bool {
	return f.Accounts[f.message(id).Author].State == adaptertest.Deleted
}
