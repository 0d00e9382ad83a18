# A Lemmy server. Ask its operator before you crawl it.
adapter: lemmy
base_url: https://lemmy.example
start: [someone]                # only for a walk: user names or profile URLs
contact: you@example.org        # goes into the User-Agent

# rate: 180/m
