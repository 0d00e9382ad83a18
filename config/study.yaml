# A study: the site, the settings and the questions. It can be registered before the
# crawl, shared, and run again.
#
#   crawlsample check --study study.yaml       the requests and hours that it would take
#   crawlsample estimate --study study.yaml
#
# Any flag of estimate is a key, and a flag on the command line overrides it. Paths
# start from this file's folder. Put single quotes around expressions. A key that runs
# a program or sends a secret, such as classifier, also needs --trust-study.

title: Who is on this site?

# A preset (bluesky, mastodon, …), a site file or an edge list.
site: demo.yaml
# start: '@ann@social.example'

# Each question has a name in plain words, and one of fraction, mean, quantiles and top.
questions:
  - name: Automated accounts
    fraction: 'bot'
  - name: Followers
    quantiles: 'followers'
  # - name: Hashtags in use
  #   top: 'hashtags(posts)'

# where: 'age(last_post) < 30'
# by: ['lang']
# per: post
# posts-since: 2026-01-01

# Stop at this many requests, or give a margin in its place, such as 0.02.
budget: 3000
seed: 1

# The crawl folder, and what to write besides the result.
dir: crawl
# rows: rows.csv
# sheet: to-label.csv
