package known

import (
	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/packed"
)

// directory leads from ids to nodes and back.
type directory struct {
	// keys holds for each node its number on a numbered site, or else −1 less its
	// position in texts.
	keys  []int32
	texts packed.Set
	// byText holds the node of each text, and byNumber that of each number, plus 1.
	byText, byNumber []Node
	numbered         adapters.Numbered

	// refOf holds each node's position in refs, plus 1.
	refs  packed.List
	refOf []int32

	// aliases lead from a node that turned out to be another address to the real one.
	aliases map[Node]Node
	// givenAliases counts those that no list has named, such as a start's handle.
	givenAliases int
}

func newDirectory(site adapters.Site) (d directory) {
	d.aliases = map[Node]Node{}
	if d.numbered, _ = site.(adapters.Numbered); d.numbered != nil {
		d.byNumber = make([]Node, d.numbered.Accounts())
	}
	return d
}

func (d *directory) add(key int32) Node {
	d.keys = append(d.keys, key)
	return Node(len(d.keys) - 1)
}

func (d *directory) node(id string) Node {
	if d.numbered != nil {
		if number, ok := d.numbered.Number(id); ok {
			return d.numberedNode(number)
		}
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

func (d *directory) real(v Node) Node {
	if target, ok := d.aliases[v]; ok {
		return target
	}
	return v
}

func (d *directory) id(v Node) string {
	key := d.keys[v]
	if key >= 0 {
		return d.numbered.Entry(key).ID
	}
	return d.texts.At(int(-1 - key))
}

func (d *directory) ref(v Node) string {
	if int(v) >= len(d.refOf) || d.refOf[v] == 0 {
		return ""
	}
	return d.refs.At(int(d.refOf[v] - 1))
}

func (d *directory) setRef(v Node, ref string) {
	if ref != "" {
		d.refs.Append([]byte(ref))
		d.refOf = GrowTo(d.refOf, v)
		d.refOf[v] = int32(d.refs.Len())
	}
}
