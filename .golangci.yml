version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    gocognit:
      min-complexity: 35
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        estimators:
          files: ["**/estimators/**", "!$test"]
          deny:
            - { pkg: github.com/crawlsample/crawlsample/adapters/, desc: a method knows sites by their traits alone }
            - { pkg: github.com/crawlsample/crawlsample/crawler, desc: a method states its needs and reads no page }
            - { pkg: github.com/crawlsample/crawlsample/internal/question, desc: the sample does not depend on the question }
            - { pkg: os, desc: estimators does no I/O }
            - { pkg: io, desc: estimators does no I/O }
            - { pkg: net, desc: estimators does no I/O }
        one-http-client:
          files: ["$all", "!**/adapters/fetch/**", "!$test"]
          deny:
            - { pkg: github.com/gocolly/colly, desc: adapters/fetch is the only HTTP client }
        light-program:
          files: ["$all", "!$test"]
          deny:
            - { pkg: gonum.org/v1/gonum/mat$, desc: it makes the program larger by over 1 MB }
            - { pkg: gonum.org/v1/gonum/stat, desc: it links gonum/mat; use montanaflynn/stats or gonum/mathext }
        one-store:
          files: ["$all", "!**/cache/**", "!$test"]
          deny:
            - { pkg: github.com/dgraph-io/badger, desc: only cache knows how pages are stored }
        sources:
          files: ["**/adapters/**", "**/cache/**", "**/graph/**", "**/table/**", "**/config/**", "!$test"]
          deny:
            - { pkg: github.com/crawlsample/crawlsample/crawler, desc: data goes from the site to the crawler }
            - { pkg: github.com/crawlsample/crawlsample/poll, desc: data goes from the site to the crawler }
            - { pkg: github.com/crawlsample/crawlsample/report, desc: data goes from the site to the crawler }
        crawler:
          files: ["**/crawler/*.go", "!$test"]
          deny:
            - { pkg: github.com/crawlsample/crawlsample/adapters/, desc: the crawler knows sites by their interface alone }
            - { pkg: github.com/crawlsample/crawlsample/internal/graph, desc: a crawl sees only what it paid for }
            - { pkg: github.com/crawlsample/crawlsample/internal/question, desc: the walk does not depend on the question }
        graph:
          files: ["**/graph/*.go", "!$test"]
          deny:
            - { pkg: net/http, desc: graph works in memory }
        top:
          files: ["$all", "!**/cmd/**", "!**/lab/**", "!$test"]
          deny:
            - { pkg: github.com/crawlsample/crawlsample/internal/lab, desc: only the command uses lab }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
