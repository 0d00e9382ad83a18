package fetch

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	productToken = "crawlsample"
	// maxRobots is how much of a robots.txt is read; RFC 9309 §2.5 asks for 500 KiB.
	maxRobots = 512 << 10
)

// robotsRules are the rules that bind this crawler, the most specific first.
type robotsRules struct {
	rules []robotsRule
	delay time.Duration
}

type robotsRule struct {
	// parts are the pattern's pieces between its wildcards.
	parts    []string
	anchored bool
	length   int
	allow    bool
}

// parseRobots merges the groups that name this crawler, or else those for "*"
// (RFC 9309 §2.2.1).
func parseRobots(body []byte) robotsRules {
	if len(body) > maxRobots {
		body = body[:bytes.LastIndexAny(body[:maxRobots], "\r\n")+1]
	}
	var ours, anyones robotsRules
	var named, forUs, forAnyone, inRules bool
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(string(body), "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		if key == "user-agent" {
			if inRules {
				forUs, forAnyone, inRules = false, false, false
			}
			forUs = forUs || strings.EqualFold(agentToken(value), productToken)
			forAnyone = forAnyone || value == "*"
			named = named || forUs
			continue
		}
		inRules = inRules || key == "allow" || key == "disallow"
		if forUs {
			ours.add(key, value)
		} else if forAnyone {
			anyones.add(key, value)
		}
	}
	if !named {
		ours = anyones
	}
	slices.SortStableFunc(ours.rules, func(a, b robotsRule) int { return cmp.Compare(b.rank(), a.rank()) })
	return ours
}

// agentToken drops what follows the product's name, as in "crawlsample/1.0".
func agentToken(value string) string {
	if end := strings.IndexAny(value, "/ \t*("); end >= 0 {
		return value[:end]
	}
	return value
}

func (r *robotsRules) add(key, value string) {
	switch {
	case key == "crawl-delay":
		if delay, ok := parseSeconds(value); ok {
			r.delay = max(r.delay, delay)
		}
	case (key == "allow" || key == "disallow") && value != "":
		pattern, anchored := strings.CutSuffix(value, "$")
		rule := robotsRule{parts: strings.Split(pattern, "*"), anchored: anchored, allow: key == "allow"}
		rule.length = len(value) - len(pattern) + len(rule.parts) - 1
		for i, part := range rule.parts {
			rule.parts[i] = normalizeOctets(part)
			rule.length += len(rule.parts[i])
		}
		r.rules = append(r.rules, rule)
	}
}

// rank puts the longest pattern first, and Allow before Disallow (§2.2.2).
func (r robotsRule) rank() int {
	if r.allow {
		return 2*r.length + 1
	}
	return 2 * r.length
}

// allow reports whether a path with its query may be fetched.
func (r robotsRules) allow(path string) bool {
	if len(r.rules) == 0 || path == "/robots.txt" {
		return true
	}
	path = normalizeOctets(path)
	for _, rule := range r.rules {
		if rule.matches(path) {
			return rule.allow
		}
	}
	return true
}

// matches takes each piece at its first place, which never needs to backtrack.
func (r robotsRule) matches(path string) bool {
	rest, ok := strings.CutPrefix(path, r.parts[0])
	for i := 1; ok && i < len(r.parts); i++ {
		if r.anchored && i == len(r.parts)-1 {
			return strings.HasSuffix(rest, r.parts[i])
		}
		_, rest, ok = strings.Cut(rest, r.parts[i])
	}
	return ok && (!r.anchored || rest == "")
}

// normalizeOctets gives the form in which paths are compared (§2.2.2, §2.2.3):
// unreserved characters plain, other escapes in upper case, and whatever a URL
// cannot hold escaped, as are a literal * and $.
func normalizeOctets(path string) string {
	var out strings.Builder
	out.Grow(len(path))
	for i := 0; i < len(path); i++ {
		octet, escaped := path[i], false
		if octet == '%' && i+2 < len(path) {
			if value, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil {
				octet, escaped = byte(value), true
				i += 2
			}
		}
		if unreserved(octet) || !escaped && strings.IndexByte(":/?[]@!&'()+,;=", octet) >= 0 {
			out.WriteByte(octet)
		} else {
			fmt.Fprintf(&out, "%%%02X", octet)
		}
	}
	return out.String()
}

func unreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' || c == '.' || c == '_' || c == '~'
}
