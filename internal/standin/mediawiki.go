package standin

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

// Title is the title of account i's article.
func Title(i int) string { return "Topic " + strconv.Itoa(i) }

// Alias is the title of the redirect to account i's article, if it has one.
func Alias(i int) string {
	if i%10 > 1 {
		return ""
	}
	return "Alias " + strconv.Itoa(i)
}

// LinkTitles are the titles by which one article links to another: the
// article's own, its redirect's, or both.
func LinkTitles(from, to int) []string {
	if Alias(to) == "" {
		return []string{Title(to)}
	}
	return [][]string{{Title(to)}, {Alias(to)}, {Title(to), Alias(to)}}[from%3]
}

type wiki struct{ *adaptertest.Network }

// MediaWiki serves /api.php for a wiki with an article for each account and a
// link for each follow. Holders are in the category named after the opinion.
// Lists continue after 60 entries.
func MediaWiki(n *adaptertest.Network) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api.php", wiki{n}.query)
	return mux
}

func (k wiki) existing(list ...int) []int { return k.Without(list, adaptertest.Deleted) }

func (k wiki) named(r *http.Request) []int {
	var found []int
	for name := range strings.SplitSeq(r.FormValue("titles")+r.FormValue("pageids"), "|") {
		for _, prefix := range []string{"Topic ", "Alias ", "10"} {
			if i, ok := k.Numbered(strings.ReplaceAll(name, "_", " "), prefix, ""); ok {
				found = append(found, i)
			}
		}
	}
	return k.existing(found...)
}

func (k wiki) query(w http.ResponseWriter, r *http.Request) {
	query, more := object{}, object{}
	cut := func(key string, list []int) []int {
		offset := number(r, key, 0)
		page, continues := window(k.existing(list...), offset, 60)
		if continues {
			more[key], more["continue"] = strconv.Itoa(offset+60), "-||"
		}
		return page
	}
	pages := k.named(r)
	switch {
	case r.FormValue("meta") == "siteinfo":
		query["statistics"] = object{"articles": len(k.existing(k.All()...))}
		query["namespaces"] = object{"0": object{"id": 0, "content": true}, "1": object{"id": 1, "content": false}}
	case r.FormValue("generator") == "random":
		pages = k.random(r.FormValue("grncontinue"), more)
	case r.FormValue("generator") == "links" && len(pages) > 0:
		pages = cut("gplcontinue", k.Accounts[pages[0]].Following)
	case len(pages) == 0 && r.FormValue("prop") != "":
		query["pages"] = []object{{"ns": 0, "title": r.FormValue("titles"), "missing": true}}
	}
	if len(pages) > 0 {
		query["pages"] = each(pages, func(i int) object { return k.page(i, r.FormValue("prop")) })
	}
	if r.FormValue("list") == "backlinks" {
		i, ok := k.Numbered(r.FormValue("blpageid"), "10", "")
		if !ok || len(k.existing(i)) == 0 {
			reply(w, http.StatusOK, object{"error": object{"code": "nosuchpageid", "info": "There is no page with that ID."}})
			return
		}
		query["backlinks"] = k.backlinks(i, cut("blcontinue", k.Accounts[i].Followers))
	}
	body := object{"batchcomplete": true, "query": query}
	if len(more) > 0 {
		body["continue"] = more
	}
	reply(w, http.StatusOK, body)
}

// pageRandom is the number that orders an article among the random pages.
func pageRandom(i int) float64 {
	return float64(rand.New(rand.NewPCG(uint64(i), 0)).Int64N(1e12)) / 1e12
}

// random lists the articles of a continuation that has wrapped around, and adds the next to more.
func (k wiki) random(continuation string, more object) []int {
	endText, rest, _ := strings.Cut(continuation, "|")
	startText, _, _ := strings.Cut(rest, "|")
	end, _ := strconv.ParseFloat(endText, 64)
	start, _ := strconv.ParseFloat(startText, 64)
	pages := slices.DeleteFunc(k.existing(k.All()...), func(i int) bool { return pageRandom(i) < start || pageRandom(i) >= end })
	slices.SortFunc(pages, func(a, b int) int { return cmp.Compare(pageRandom(a), pageRandom(b)) })
	page, continues := window(pages, 0, 60)
	if continues {
		next := pages[len(page)]
		more["grncontinue"], more["continue"] = fmt.Sprintf("%s|%.12f|10%d|1", endText, pageRandom(next), next), "grncontinue||"
	}
	return page
}

func (k wiki) page(i int, props string) object {
	id, _ := strconv.Atoi("10" + strconv.Itoa(i))
	page := object{"pageid": id, "ns": 0, "title": Title(i)}
	if strings.Contains(props, "info") {
		page["length"], page["pagelanguage"] = len(k.Accounts[i].Bio), "en"
	}
	if strings.Contains(props, "categories") {
		categories := []object{{"ns": 14, "title": "Category:Birds"}}
		if k.Accounts[i].Holds() {
			categories = append(categories, object{"ns": 14, "title": "Category:" + adaptertest.Opinion})
		}
		page["categories"] = categories
	}
	return page
}

func (k wiki) backlinks(i int, sources []int) []object {
	direct, redirected := []object{}, []object{}
	for _, source := range sources {
		titles := LinkTitles(source, i)
		if slices.Contains(titles, Title(i)) {
			direct = append(direct, k.page(source, ""))
		}
		if slices.Contains(titles, Alias(i)) {
			redirected = append(redirected, k.page(source, ""))
		}
	}
	if Alias(i) == "" {
		return direct
	}
	return append(direct, object{"pageid": 9, "ns": 0, "title": Alias(i), "redirect": true, "redirlinks": redirected})
}
