package config

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

var (
	keyParameter = regexp.MustCompile(`(?i)[?&;]([\w.\[\]-]*(?:key|token|secret|auth|sig|pass|app_?id|client_?id)[\w.\[\]-]*=([^&;#{}\s]+))`)
	// A long run of letters and digits is a key, under any name and in a path too.
	longWord = regexp.MustCompile(`[\w%.~+:-]{16,}`)
	mixed    = regexp.MustCompile(`\d.*[A-Za-z].*\d|[A-Za-z].*\d.*[A-Za-z].*\d|\d{12}`)
)

// Secrets gives the texts in the site's addresses that look like keys, in each
// spelling that a message might have.
func (s Site) Secrets() (secrets []string) {
	addresses := append([]string{s.BaseURL, s.JSON.Profile.URL, s.JSON.ProfileByID.URL, s.HTML.Profile, s.HTML.Directory}, s.HTML.Lists...)
	for _, list := range s.JSON.Lists {
		addresses = append(addresses, list.URL)
	}
	if s.HTML.Posts != nil {
		addresses = append(addresses, s.HTML.Posts.URL)
	}
	if s.JSON.Lookup != nil {
		addresses = append(addresses, s.JSON.Lookup.URL)
	}
	if s.JSON.Posts != nil {
		addresses = append(addresses, s.JSON.Posts.URL)
	}
	if s.JSON.Index != nil {
		addresses = append(addresses, s.JSON.Index.URL)
	}
	if s.JSON.Total != nil {
		addresses = append(addresses, s.JSON.Total.URL)
	}
	if index := s.JSON.PostIndex; index != nil {
		addresses = append(addresses, index.URL, index.Last.URL)
	}
	if threads := s.JSON.Threads; threads != nil {
		addresses = append(addresses, threads.OfAccount.URL, threads.People.URL, threads.Opener.URL)
	}
	for _, address := range addresses {
		for _, key := range keysIn(address) {
			plain, _ := url.QueryUnescape(key)
			if secrets = append(secrets, key); plain != "" {
				secrets = append(secrets, plain, url.QueryEscape(plain))
			}
		}
	}
	return secrets
}

func keysIn(address string) (keys []string) {
	if _, rest, isWhole := strings.Cut(address, "://"); isWhole {
		address = rest[max(0, strings.IndexAny(rest+"/", "/?")):]
	}
	for _, found := range keyParameter.FindAllStringSubmatch(address, -1) {
		// A short value alone would be found in other words too.
		const shortestAlone = 8
		if keys = append(keys, found[1]); len(found[2]) >= shortestAlone {
			keys = append(keys, found[2])
		}
	}
	for _, word := range longWord.FindAllString(address, -1) {
		if mixed.MatchString(word) {
			keys = append(keys, word)
		}
	}
	return keys
}

// WithoutSecrets puts a digest in place of each key in the name, so that the
// identity can be stored and shown. Applying it twice changes nothing more.
func (id Identity) WithoutSecrets() Identity {
	for _, key := range keysIn(id.Name) {
		digest := sha256.Sum256([]byte(key))
		id.Name = strings.ReplaceAll(id.Name, key, fmt.Sprintf("[secret %x]", digest[:4]))
	}
	return id
}
