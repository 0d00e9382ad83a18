# GitHub. With a token the crawl uses GraphQL; without one it gets 60 requests an hour.
adapter: github
start: [someone]                # logins or profile URLs
contact: you@example.org        # goes into the User-Agent
token_env: GITHUB_TOKEN         # the variable that holds a token; it needs no scope

# base_url: https://github.example/api/v3     # GitHub Enterprise Server; change token_env too
# max_list: 5000                # with a token, longer lists are not read
