package endurance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gocolly/colly/v2"
	"golang.org/x/sync/errgroup"

	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/poll"
)

// Each side of a comparison is a process of its own, as the command is, so that
// its CPU time is apart from the server's. sideVariable makes this program one.
const sideVariable = "ENDURANCE_SIDE"

// sides take a base URL, a folder, a number of pages and how many to keep in flight.
var sides = map[string]func(url, dir string, pages, inFlight int) error{
	"library": throughLibrary, "bare": bareClient, "colly": plainColly,
}

func (u *user) runSide(side, url, dir string, pages, inFlight int) *process {
	u.Helper()
	self, err := os.Executable()
	must(u, err)
	other := user{TB: u.TB, program: self, dir: u.dir, env: []string{sideVariable + "=" + side}}
	return other.run(url, dir, strconv.Itoa(pages), strconv.Itoa(inFlight)).ends(0)
}

func runSide(side string) {
	pages, _ := strconv.Atoi(os.Args[3])
	inFlight, _ := strconv.Atoi(os.Args[4])
	if err := sides[side](os.Args[1], os.Args[2], pages, inFlight); err != nil {
		log.Fatal(err)
	}
}

// throughLibrary polls the site that site.yaml describes.
func throughLibrary(_, dir string, pages, _ int) error {
	source, err := catalog.Open("site.yaml", config.Settings{Dir: dir}, catalog.Options{})
	if err != nil {
		return err
	}
	_, err = poll.Estimate(context.Background(), source.Site, poll.Options{Fractions: []string{opinion}, Starts: source.Starts, Seed: 1, Budget: pages})
	return errors.Join(err, source.Close())
}

// bareClient decodes as many lists into structs, and keeps nothing.
func bareClient(url, _ string, pages, inFlight int) error {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: inFlight}}
	var asked atomic.Int64
	var group errgroup.Group
	for range inFlight {
		group.Go(func() error {
			for page := asked.Add(1); page <= int64(pages); page = asked.Add(1) {
				response, err := client.Get(fmt.Sprintf("%s/api/%d/friends", url, 1e9+page))
				if err != nil {
					return err
				}
				var accounts []struct {
					ID, Handle, Bio string
					Created         time.Time
					Friends         int
					PostCount       int `json:"post_count"`
				}
				body, err := io.ReadAll(response.Body)
				if err := errors.Join(err, response.Body.Close(), json.Unmarshal(body, &accounts)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// plainColly reads the same field and follows the same links, until it has sent
// as many requests.
func plainColly(url, dir string, pages, inFlight int) error {
	c := colly.NewCollector(colly.Async(), colly.CacheDir(dir))
	c.WithTransport(&http.Transport{MaxIdleConnsPerHost: inFlight})
	var asked, holders atomic.Int64
	c.OnHTML(".bio", func(e *colly.HTMLElement) {
		if strings.Contains(e.Text, "PhD") {
			holders.Add(1)
		}
	})
	c.OnHTML("ul.friends a", func(e *colly.HTMLElement) {
		// A crawler without a budget would resolve every link, to see if it is new.
		if link := e.Request.AbsoluteURL(e.Attr("href")); asked.Load() < int64(pages) && c.Visit(link) == nil {
			asked.Add(1)
		}
	})
	err := errors.Join(c.Limit(&colly.LimitRule{DomainGlob: "*", Parallelism: inFlight}), c.Visit(url+"/u/"+firstAccount))
	c.Wait()
	return err
}
