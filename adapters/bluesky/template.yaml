# Bluesky. No token is needed.
adapter: bluesky
start: [someone.bsky.social]    # handles, DIDs or profile URLs
contact: you@example.org        # goes into the User-Agent

# base_url: https://public.api.bsky.app
# rate: 3000/5m                 # the server's rate-limit headers can lower it
# max_list: 5000                # longer lists are not read
