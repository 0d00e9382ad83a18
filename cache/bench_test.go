package cache

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
)

// BenchmarkReplay reads pages of 20 entries with fields, in a scattered order,
// from a folder that has been closed and opened again.
func BenchmarkReplay(b *testing.B) {
	for _, pages := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			dir, templates := b.TempDir(), make([][]byte, 64)
			for i := range templates {
				page := read(b, &ring{}, list(1000*i+100_000))
				templates[i] = AppendPage(nil, &page)
			}
			c, _ := openRing(b, dir, &ring{}, Options{})
			for i := range pages {
				req := list(i * 7919 % pages)
				must(b, c.store.put(pageKey(&req), templates[i%len(templates)]))
			}
			stats, err := c.Stats()
			must(b, err)
			must(b, c.Close())
			_, site := openRing(b, dir, &ring{}, Options{Offline: true})
			for i := 0; b.Loop(); i++ {
				if _, found, err := site.ReadNow(list(i % pages * 7919 % pages)); !found || err != nil {
					b.Fatal(i, err)
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "pages/s")
			b.ReportMetric(float64(stats.Bytes)/float64(pages), "disk-B/page")
			reportMemory(b)
		})
	}
}

// reportMemory gives the peak resident size, mapped files included, on Linux.
func reportMemory(b *testing.B) {
	status, _ := os.ReadFile("/proc/self/status")
	for _, match := range regexp.MustCompile(`(VmHWM|RssAnon):\s*(\d+)`).FindAllSubmatch(status, -1) {
		kilobytes, _ := strconv.ParseFloat(string(match[2]), 64)
		b.ReportMetric(kilobytes/1024, string(match[1])+"-MiB")
	}
}
