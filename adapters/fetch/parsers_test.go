package fetch

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestRobotsRules(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct{ file, allowed, disallowed string }{
		{"", "/ /x", ""},
		{all + "Disallow:", "/x", ""},
		{all + "Disallow: /", "/robots.txt", "/ /x"},
		{"\ufeffUSER-AGENT : * # all\rdisallow:/a#b\r\n", "/A /b", "/a /ab /a/b"},
		{all + "Allow: /$\nDisallow: /", "/", "/x/ /?q"},
		{all + "Disallow: /p\nAllow: /p", "/p", ""},
		{all + "Allow: /p/\nDisallow: /p/no.gif", "/p/yes.gif", "/p/no.gif"},
		{all + "Disallow: *.gif$\nDisallow: /a*b*c\nDisallow: /*?s=", "/x.gif?y /x.gifs /acb /x/abc", "/x.gif /.gif.gif /abc /a-b-c-d /x?s=1"},
		{all + "Disallow: /a*a$", "/a", "/aa"},
		{all + "Disallow: /%7Ea\nDisallow: /~b\nDisallow: /ツ\nDisallow: /c%2fd", "/c/d", "/~a /%7eb /%E3%83%84 /%e3%83%84 /c%2Fd"},
		{all + "Disallow: /file-%2A.html\nDisallow: /foo-%24\nDisallow: /a$b", "/file-x.html /foo- /a", "/file-*.html /foo-$ /a$b"},
		{all + "Crawl-delay: soon\nSitemap: /s\n\nnonsense\nDisallow: /x", "/", "/x"},
		{"Disallow: /x\nUser-agent: other\nDisallow: /y", "/x /y", ""},
		{all + "Disallow: /\nUser-agent: CrawlSample/1.0\nDisallow: /a\nUser-agent: b\nUser-agent: crawlsample\nUser-agent: c\nDisallow: /b\nUser-agent: d\nDisallow: /d", "/ /d", "/a /b"},
		{all + "Disallow: /\nUser-agent: crawlsample", "/x", ""},
		{all + "Disallow: /x\nUser-agent: crawl\nUser-agent: crawlsampler\nDisallow: /y", "/y", "/x"},
		{all + strings.Repeat("# padding\n", 50_000) + "Disallow: /x\n" + strings.Repeat("Disallow: /longer\n", 50_000), "/l", "/x"},
		{all + "Disallow: /" + strings.Repeat("*a", 500) + "b", "/" + strings.Repeat("a", 5000), ""},
	} {
		rules := parseRobots([]byte(c.file))
		for want, paths := range map[bool]string{true: c.allowed, false: c.disallowed} {
			for path := range strings.FieldsSeq(paths) {
				if rules.allow(path) != want {
					t.Errorf("%.80q: allow(%.40s) is not %t", c.file, path, want)
				}
			}
		}
	}
}

// The matcher agrees with the obvious translation into a regular expression.
func FuzzRobots(f *testing.F) {
	f.Add("/a*b$", "/abab")
	f.Add("*%7e*", "/~%")
	f.Fuzz(func(t *testing.T, pattern, path string) {
		parseRobots([]byte(pattern)).allow(path)
		var rules robotsRules
		if rules.add("disallow", pattern); len(rules.rules) == 0 || len(pattern) > 200 {
			return
		}
		rule, parts := rules.rules[0], []string{}
		for _, part := range rule.parts {
			parts = append(parts, regexp.QuoteMeta(part))
		}
		expression := "^" + strings.Join(parts, ".*") + map[bool]string{true: "$"}[rule.anchored]
		if path = normalizeOctets(path); rule.matches(path) != regexp.MustCompile(expression).MatchString(path) || normalizeOctets(path) != path {
			t.Errorf("%q against %q", pattern, path)
		}
	})
}

func linkOf(rel string, values ...string) string {
	base, _ := url.Parse("https://a.test/x/y")
	if link := (&Response{URL: base, Header: http.Header{"Link": values}}).Link(rel); link != nil {
		return link.String()
	}
	return ""
}

func TestLink(t *testing.T) {
	for header, want := range map[string]string{
		`<https://b.test/?a=1,2;3>; rel="next", <p>; rel="prev"`:           "https://b.test/?a=1,2;3",
		`<p>; title="a, <b>; rel=next \" x"; rel=prev,<n>;REL="last Next"`: "https://a.test/x/n",
		`<p>; rel=prev; rel=next`:                                          "", `<p>; rel="nextdoor"`: "", `<p; rel=next`: "", `<p>; a="\`: "",
	} {
		if got := linkOf("next", "<z>; rel=first", header); got != want {
			t.Errorf("%s: got %q, want %q", header, got, want)
		}
	}
}

func FuzzLink(f *testing.F) {
	f.Add(`<a>; title="x\"y", <b>; rel="next"`)
	f.Fuzz(func(t *testing.T, header string) {
		if linkOf("next", header) != "" && !strings.Contains(strings.ToLower(header), "next") {
			t.Errorf("found a link in %q", header)
		}
	})
}

// No header can ask for more than the longest wait, or upset the limiter.
func FuzzRateHeaders(f *testing.F) {
	f.Add("60, 60;w=1", "5", "1700000000", `"a";r=1;t=2`, `"a";q=1;w=2`, "Mon, 01 Jan 1990 00:00:00 GMT")
	f.Add("-1", "NaN", "9999-01-01T00:00:00Z", "limit=1, remaining=0, reset=1e99", "1;w=Inf", "1e18")
	f.Fuzz(func(t *testing.T, limit, remaining, reset, combined, policy, date string) {
		header := http.Header{
			"X-Ratelimit-Limit": {limit}, "X-Ratelimit-Remaining": {remaining}, "X-Ratelimit-Reset": {reset},
			"Ratelimit": {combined}, "Ratelimit-Policy": {policy}, "Date": {date}, "Retry-After": {reset},
		}
		report := readReport(header, RateHeaders{}, time.Hour)
		report.addRest(&retryError{slow: true}, header, time.Second, time.Hour)
		limiter := NewLimiter(nil, nil)
		permit, _ := limiter.Acquire(t.Context(), Claim{})
		permit.Done(report)
		if hold := limiter.gates[""].holdOn("", time.Now()); time.Until(hold.until) > time.Hour+2*time.Second {
			t.Errorf("%+v holds until %v", header, hold.until)
		}
	})
}
