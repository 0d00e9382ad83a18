# Hacker News, polled from its items. It needs no start.
adapter: hackernews
contact: you@example.org        # goes into the User-Agent

# rate: 30/s
