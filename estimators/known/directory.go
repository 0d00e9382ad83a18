package known

import (
	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/packed"
)

// directory leads from ids to nodes and back.
type directory struct {
	// texts numbers the ids. Unless the site is numbered, those numbers are the nodes.
	texts packed.Set

	// On a numbered site, keys holds for each node its number, or else −1 less its position
	// in texts. byText holds the node of each text, and byNumber that of each number, plus 1.
	numbered         adapters.Numbered
	keys             packed.Array[int32]
	byText, byNumber []Node
	// allRead is by number, and marks the opened nodes that have no unread slot.
	allRead []bool

	// refOf holds each node's position in refs, plus 1.
	refs  packed.List
	refOf packed.Array[int32]

	// aliases lead from a node that turned out to be another address to the real one.
	aliases map[Node]Node
	// givenAliases counts those that no list has named, such as a start's handle.
	givenAliases int
}

func newDirectory(site adapters.Site) (d directory) {
	d.aliases = map[Node]Node{}
	if d.numbered, _ = site.(adapters.Numbered); d.numbered != nil {
		d.byNumber, d.allRead = make([]Node, d.numbered.Accounts()), make([]bool, d.numbered.Accounts())
	}
	return d
}

func (d *directory) add(key int32) Node {
	d.keys.Append(key)
	return Node(d.keys.Len() - 1)
}

func (d *directory) key(v Node) int32 {
	if d.numbered == nil {
		return int32(-1 - v)
	}
	return *d.keys.At(int(v))
}

func (d *directory) node(id string) Node {
	if d.numbered == nil {
		return d.real(Node(d.texts.Add([]byte(id))))
	}
	if number, ok := d.numbered.Number(id); ok {
		return d.numberedNode(number)
	}
	at := d.texts.Add([]byte(id))
	if at == len(d.byText) {
		d.byText = append(d.byText, d.add(int32(-1-at)))
	}
	return d.real(d.byText[at])
}

// expect speeds up the search for some entries' ids.
func (d *directory) expect(entries []adapters.Profile) {
	d.texts.Warm(len(entries), func(i int) string { return entries[i].ID })
}

func (d *directory) numberedNode(number int32) Node {
	if d.byNumber[number] == 0 {
		d.byNumber[number] = d.add(number) + 1
	}
	return d.byNumber[number] - 1
}

func (d *directory) markRead(v Node) {
	if number := d.key(v); number >= 0 {
		d.allRead[number] = true
	}
}

func (d *directory) real(v Node) Node {
	if target, ok := d.aliases[v]; ok {
		return target
	}
	return v
}

func (d *directory) id(v Node) string {
	key := d.key(v)
	if key >= 0 {
		return d.numbered.Entry(key).ID
	}
	return d.texts.At(int(-1 - key))
}

func (d *directory) ref(v Node) string {
	if at := d.refOf.Get(int(v)); at > 0 {
		return d.refs.At(int(at - 1))
	}
	return ""
}

func (d *directory) setRef(v Node, ref string) {
	if ref != "" {
		d.refs.Append([]byte(ref))
		*d.refOf.Reach(int(v)) = int32(d.refs.Len())
	}
}
