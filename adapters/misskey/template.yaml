# A Misskey server. Ask its operator before you crawl it.
adapter: misskey
base_url: https://misskey.example
start: [someone]                # user names or profile URLs
contact: you@example.org        # goes into the User-Agent

# rate: 2/s
