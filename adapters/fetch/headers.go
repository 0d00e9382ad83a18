package fetch

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// usualRateHeaders are in canonical form, which spares a conversion per reply.
var usualRateHeaders = []RateHeaders{
	{"X-Ratelimit-Limit", "X-Ratelimit-Remaining", "X-Ratelimit-Reset"},
	{"Ratelimit-Limit", "Ratelimit-Remaining", "Ratelimit-Reset"},
	{"X-Rate-Limit-Limit", "X-Rate-Limit-Remaining", "X-Rate-Limit-Reset"},
}

// readReport reads what a reply's headers say of the allowance.
func readReport(header http.Header, own RateHeaders, longest time.Duration) Report {
	allowance := readAllowance(header, own)
	if allowance == nil && header.Get("Retry-After") == "" {
		return Report{}
	}
	date, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		date = time.Now()
	}
	if allowance != nil && (allowance.ResetIn > longest || allowance.ResetAt.Sub(date) > longest) {
		allowance.ResetAt, allowance.ResetIn = time.Time{}, longest
	}
	// A reply that a cache has kept tells of an earlier window, and of someone else's.
	if age, ok := parseSeconds(header.Get("Age")); ok && age > 0 {
		allowance = nil
	}
	return Report{Date: date, Allowance: allowance}
}

func readAllowance(header http.Header, own RateHeaders) *Allowance {
	if own.Remaining != "" {
		if a := separateHeaders(header, own); a != nil {
			return a
		}
	}
	for _, names := range usualRateHeaders {
		if a := separateHeaders(header, names); a != nil {
			return a
		}
	}
	return combinedHeader(header)
}

// separateHeaders reads the three headers of GitHub, Mastodon, Bluesky and the
// IETF drafts through 06.
func separateHeaders(header http.Header, names RateHeaders) *Allowance {
	remaining := header.Get(names.Remaining)
	if remaining == "" {
		return nil
	}
	limit, _, _ := strings.Cut(strings.ReplaceAll(header.Get(names.Limit), ";", ","), ",")
	a := newAllowance(limit, remaining, header.Get(names.Reset))
	if a != nil {
		a.applyPolicy(header, "")
	}
	return a
}

// combinedHeader reads `limit=60, remaining=5, reset=20` (draft 07) and
// `"api";r=5;t=20` (08 onward). Of several limits it takes the nearest to its end.
func combinedHeader(header http.Header) (tightest *Allowance) {
	value := strings.Join(header.Values("Ratelimit"), ",")
	if value == "" {
		return nil
	}
	if _, p := parameters(";" + strings.ReplaceAll(value, ",", ";")); p["remaining"] != "" {
		if tightest = newAllowance(p["limit"], p["remaining"], p["reset"]); tightest != nil {
			tightest.applyPolicy(header, "")
		}
		return tightest
	}
	for item := range strings.SplitSeq(value, ",") {
		name, p := parameters(item)
		if a := newAllowance("", p["r"], p["t"]); a != nil && (tightest == nil || a.Remaining < tightest.Remaining) {
			a.applyPolicy(header, name)
			tightest = a
		}
	}
	return tightest
}

// applyPolicy takes the window from `3000;w=300` or `"api";q=60;w=60`.
func (a *Allowance) applyPolicy(header http.Header, name string) {
	for _, value := range header.Values("Ratelimit-Policy") {
		for item := range strings.SplitSeq(value, ",") {
			first, p := parameters(item)
			if name != "" && first == name {
				a.Limit, _ = parseCount(p["q"])
			} else if first != strconv.Itoa(a.Limit) {
				continue
			}
			a.Window, _ = parseSeconds(p["w"])
			return
		}
	}
}

// parameters splits `first;key=value;key=value`.
func parameters(item string) (first string, values map[string]string) {
	first, rest, _ := strings.Cut(item, ";")
	values = map[string]string{}
	for pair := range strings.SplitSeq(rest, ";") {
		key, value, _ := strings.Cut(pair, "=")
		values[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return strings.TrimSpace(first), values
}

// newAllowance is nil unless it is told both what remains and until when.
func newAllowance(limit, remaining, reset string) *Allowance {
	var a Allowance
	var ok bool
	if a.Remaining, ok = parseCount(remaining); !ok {
		return nil
	}
	a.Limit, _ = parseCount(limit)
	switch number, err := strconv.ParseFloat(reset, 64); {
	case err != nil:
		if a.ResetAt, err = time.Parse(time.RFC3339, reset); err != nil {
			a.ResetAt, err = http.ParseTime(reset)
		}
		ok = err == nil && a.ResetAt.Year() > 1970
	case number >= 1e11 && number < 1e14:
		a.ResetAt = time.UnixMilli(int64(number))
	case number > 1e8 && number < 1e11: // no window lasts three years
		a.ResetAt = time.UnixMilli(int64(math.Ceil(number * 1e3)))
	default:
		a.ResetIn, ok = parseSeconds(reset)
	}
	if !ok {
		return nil
	}
	return &a
}

// RetryAfter reads Retry-After (RFC 9110 §10.2.3); date is the server's own time.
func RetryAfter(header http.Header, date time.Time) (time.Duration, bool) {
	value := header.Get("Retry-After")
	if until, err := http.ParseTime(value); err == nil {
		return max(0, until.Sub(date)), true
	}
	return parseSeconds(value)
}

func parseCount(text string) (int, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(number) {
		return 0, false
	}
	return int(min(max(number, 0), 1e9)), true
}

func parseSeconds(text string) (time.Duration, bool) {
	if text == "" {
		return 0, false
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(seconds) || seconds < 0 {
		return 0, false
	}
	return time.Duration(min(seconds, 1e9) * float64(time.Second)), true
}
