package jsonapi

import (
	"slices"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/config"
)

// filter passes the items for which all tests of keep hold, and none of skip.
type filter struct{ keep, skip []test }

func (c *compiler) filter(key string, keep, skip []config.JSONTest) (f filter) {
	for _, spec := range keep {
		f.keep = append(f.keep, c.test(key+": keep", spec))
	}
	for _, spec := range skip {
		f.skip = append(f.skip, c.test(key+": skip", spec))
	}
	return f
}

func (f *filter) passes(item *fastjson.Value) bool {
	holds := func(t test) bool { return t.holds(item) }
	fails := func(t test) bool { return !t.holds(item) }
	return !slices.ContainsFunc(f.keep, fails) && !slices.ContainsFunc(f.skip, holds)
}
