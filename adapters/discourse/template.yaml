# A Discourse forum. Ask its operator before you crawl it.
adapter: discourse
base_url: https://forum.example
start: [someone]                # user names or profile URLs
contact: you@example.org        # goes into the User-Agent

# rate: 200/m
