# A Mastodon server, or the fediverse. Read the server's rules before you crawl it.
adapter: mastodon
base_url: https://social.example
start: [someone]                # names, name@server or profile URLs
contact: you@example.org        # goes into the User-Agent
scope: server                   # or fediverse: every server that the walk reaches

# token_env: MASTODON_TOKEN     # only for a server that is closed to visitors
# rate: 300/5m                  # for each server; their headers can lower it
# max_list: 5000                # longer lists are not read
