# A REST API. Paths that begin with $ are JSONPath; URLs are appended to base_url.
# Try it with: crawlsample check FILE
adapter: json
base_url: https://api.example/v1
start: [ann]
contact: you@example.org        # goes into the User-Agent
rate: 2/s                       # the server's rate-limit headers can lower it

profile: /users/{id}            # or {url: "/users/{id}", items: $.user}
id: $.username                  # what {id} stands for; a list's entries have it too, or are bare ids

# Two lists that are each other's inverse, or one. With one list, add
# "mutual: true" if every link is returned.
lists:
  followers:
    url: /users/{id}/followers
    items: $.users              # where the entries are; the default is the whole reply
    count: $.followers_count    # optional: the list's length in an account
  following:
    url: /users/{id}/following
    items: $.users
    count: $.following_count

# How a list goes on. Choose one.
paging: {style: cursor, param: cursor, next: $.next_cursor}
# paging: link                                # the Link header
# paging: {style: url, next: $.next}          # the next page's URL
# paging: {style: page, param: page, first: 1, size: 100, size_param: per_page}
#   add "random: true" if every page but the last is full: with counts, it saves many requests
# paging: {style: offset, param: offset, total: $.total}
# paging: none                                # the whole list in one reply

fields:
  bio: $.description
  created: $.created_at
  post_count: $.posts_count
  age: $.age                                  # keeps the type that it has in the JSON
  seen: {path: $.seen_at, type: time}         # text, html, number, length, bool, time or list
  admin: {path: "$.roles[*]", is: [admin]}

# A forum, where nobody follows anybody: in place of lists, link accounts through their threads.
# threads:
#   of_account: {url: "/users/{id}/posts", items: $.posts, id: $.topic_id}
#   people: {url: "/topics/{id}/posts", items: $.posts, id: $.author, skip: [{path: $.deleted}]}
# Or sample all its posts, in place of index. count is the field with an account's number of them.
# post_index:
#   url: /posts
#   items: $.posts
#   paging: {style: page, size: 50, size_param: per_page, random: true}
#   author: $.author
#   count: post_count
#   text: {path: $.body, type: html}
#   date: $.created_at

# What the entries of a list show as truly as a profile does. Each saves requests.
# entries_show: [fields, counts, walls]

# Accounts that a walk must not pass through. 404 and 410 always mean "gone".
# walls:
#   - {path: $.private, wall: hidden}
#   - {path: "$.flags[*]", is: [no_crawl], wall: opted_out}
#   - {status: 403, path: $.error, matches: suspended, wall: gone}

# token_env: EXAMPLE_TOKEN                    # the variable that holds the token
# auth: "Authorization: Bearer {token}"
# headers: {X-Api-Version: "2"}
# rate_headers: {limit: X-Quota, remaining: X-Quota-Left, reset: X-Quota-Reset}
# wait: $.backoff                             # seconds that a reply's body asks for
# too_fast: [{status: 400, path: $.error, is: rate_limited}]

# lookup: {url: /users/lookup, body: {ids: "{ids}"}, items: $.users, size: 50}   # a body makes any request a POST
# index: {url: /users, items: $.users}        # all accounts; sampled if its paging is random
# total: {url: /stats, items: $.users}        # the site's own count of accounts, set beside the size
# posts:
#   url: /users/{id}/posts
#   items: $.posts
#   text: {path: $.body, type: html}
#   date: $.created_at
#   skip: [{path: $.repost_of}]
#   count: post_count                         # the field that is 0 if there is no feed to read
