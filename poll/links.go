package poll

import (
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/question"
)

// linksTable returns the links that the walk has sampled, with the fields of both ends.
func (d *dataset) linksTable() *table {
	links := d.analysis.Links()
	if links == nil {
		return listTable(&weights.Sample{}, nil)
	}
	g, names := d.accounts.crawl.Graph(), d.queries.shown
	t := &table{sample: links.Sample, size: len(links.From)}
	var fields [2][]adapters.Fields
	for side, end := range []struct {
		owner string
		nodes []known.Node
	}{{question.From, links.From}, {question.To, links.To}} {
		var needed needs
		for _, name := range names {
			if field, ok := strings.CutPrefix(name, end.owner+"."); ok {
				needed |= d.queries.needsOfFields([]string{field}, false)
			}
		}
		withID := slices.Contains(names, end.owner+"."+question.FieldID)
		owners, seen := make([]int, t.size), make([]bool, g.Len())
		fields[side] = make([]adapters.Fields, g.Len())
		for i, v := range end.nodes {
			if owners[i] = int(v); seen[v] {
				continue
			}
			seen[v], fields[side][v] = true, d.accounts.of(v, withID).As(end.owner, names)
			if needed.any(needProfile) && !g.Profiled(v) || needed.any(needDegree) && g.Degree(v) < 0 {
				t.troubles = []Warning{{
					"A question about links names a field that the site's lists do not show.",
					"It is known for the accounts that the walk has visited only, which have more links than most.",
					"Ask about the fields that lists show, such as bio.",
				}}
			}
		}
		t.ends = append(t.ends, owners)
	}
	t.account = func(i int, withID bool) question.Account {
		from, to := links.From[i], links.To[i]
		link := question.Account{Degree: question.UnknownDegree, Read: g.ReadAt(from), Fields: fields[0][from] + fields[1][to]}
		if withID {
			link.ID = g.ID(from)
		}
		return link
	}
	return t
}
