package known

import (
	"math"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/crawlsample/crawlsample/adapters"
)

// Look is a digest of an account's fields, from which a walk can tell that two
// accounts are unlike each other. It does not depend on any question.
type Look struct {
	// words has a bit for each word of its free texts.
	words uint64
	// kinds holds its script, and then a hash of each short field. 0 is unknown.
	kinds [Facets - 1]uint8
}

// Facets is the number of ways in which looks are compared: words, script, and the
// site's first short fields.
const Facets = 9

// Unlike returns a bit for each facet that both looks have, and in which they differ.
func (l Look) Unlike(other Look) (facets uint16) {
	if l.words != 0 && other.words != 0 && l.words&other.words == 0 {
		facets = 1
	}
	for i, kind := range l.kinds {
		if kind != other.kinds[i] && kind != 0 && other.kinds[i] != 0 {
			facets |= 2 << i
		}
	}
	return facets
}

// Marks is the number of bits in [Look.Marks].
const Marks = 64

// Marks returns a bit for each of a look's words, and for its kind in some facets.
func (l Look) Marks(facets uint16) (marks uint64) {
	marks = l.words
	for i, kind := range l.kinds {
		if kind != 0 && facets&(2<<i) != 0 {
			marks |= 1 << ((int(kind) + 23*i) % Marks)
		}
	}
	return marks
}

// KeepLooks makes the graph keep the look of every account whose fields it is shown from now on.
func (g *Graph) KeepLooks() {
	g.facetOf = map[string]int{}
	for _, field := range g.Traits.Fields {
		if short := field.Type != adapters.Time && field.Type != adapters.TextList; short && !field.ProfileOnly && len(g.facetOf) < Facets-2 {
			g.facetOf[field.Name] = 1 + len(g.facetOf)
		}
	}
}

// Look returns v's look. It is that of the first fields seen, so it never changes.
func (g *Graph) Look(v Node) Look { return g.looks.Get(int(v)) }

// keepsLooks reports whether the page being entered gives its accounts a look. One
// of a complete index does not, as such an index leaves nothing to walk.
func (g *Graph) keepsLooks() bool {
	return g.facetOf != nil && (g.pages.At(g.Pages()-1).ask.kind != adapters.KindIndex || g.Traits.Index.Members != "")
}

func (g *Graph) keepLook(v Node, fields adapters.Fields) {
	var look Look
	for name, value := range fields.All() {
		hash := xxhash.Sum64String(value.Text) + math.Float64bits(value.Number)*0x9e3779b97f4a7c15>>32
		if value.Bool {
			hash++
		}
		if script := scriptOf(value.Text); script > 1 || strings.Contains(value.Text, " ") {
			look.kinds[0] = max(look.kinds[0], script)
			for word := range strings.FieldsSeq(value.Text) {
				look.words |= 1 << (xxhash.Sum64String(word) % 64)
			}
		} else if facet := g.facetOf[name]; facet > 0 && (value.Type != adapters.Text || value.Text != "") {
			look.kinds[facet] = 1 + uint8(hash%255)
		}
	}
	*g.looks.Reach(int(v)) = look
}

var scripts = []*unicode.RangeTable{
	unicode.Cyrillic, unicode.Arabic, unicode.Greek, unicode.Hebrew, unicode.Devanagari, unicode.Thai,
	unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana,
}

// scriptOf numbers the first script in a text that is not Latin, from 2. Those of
// Japanese count as one. It is 1 for any other text.
func scriptOf(text string) uint8 {
	const firstOther, han = 0x370, 7
	for _, r := range text {
		for i := 0; r >= firstOther && i < len(scripts); i++ {
			if unicode.Is(scripts[i], r) {
				return 2 + uint8(min(i, han))
			}
		}
	}
	return 1
}
