# The built-in demo site. Written by: crawlsample demo --serve
adapter: json
base_url: BASE_URL
start: START
rate: unlimited

profile: /accounts/{id}
fields:
  handle: $.handle
  bio: $.bio
  lang: $.lang
  bot: $.bot
  followers: $.followers
  following: $.following
  post_count: $.post_count
  created: $.created
  last_post: $.last_post
walls:
  - {path: $.closed, is: gone, wall: gone}
  - {path: $.closed, is: hidden, wall: hidden}
  - {path: $.closed, is: opted_out, wall: opted_out}

lists:
  followers: {url: "/accounts/{id}/followers", count: $.followers}
  following: {url: "/accounts/{id}/following", count: $.following}
paging: {style: page, size: 80, random: true}
entries_show: [fields, counts, walls]

posts:
  url: /accounts/{id}/posts
  items: $.posts
  paging: {style: cursor, param: page, next: $.next}
  text: $.text
  date: $.date
  lang: $.lang
  reply: $.reply
  count: post_count
  latest: last_post
