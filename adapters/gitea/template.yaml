# A Gitea or Forgejo server. Ask its operator before you crawl it.
adapter: gitea
base_url: https://git.example
start: [someone]                # user names or profile URLs
contact: you@example.org        # goes into the User-Agent
token_env: GITEA_TOKEN          # the variable that holds a token with the scope read:user

# rate: 2/s
# page_size: 50                 # the server's MAX_RESPONSE_ITEMS
