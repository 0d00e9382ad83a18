# From the lexicons and the AppView of github.com/bluesky-social/atproto.
adapter: json
profile: /xrpc/app.bsky.actor.getProfile?actor={id}
id: $.did
lookup: {url: /xrpc/app.bsky.actor.getProfiles, param: actors, items: $.profiles, size: 25}

lists:
  followers: {url: "/xrpc/app.bsky.graph.getFollowers?actor={id}", items: $.followers, count: $.followersCount}
  following: {url: "/xrpc/app.bsky.graph.getFollows?actor={id}", items: $.follows, count: $.followsCount}
paging: {style: cursor, next: $.cursor, size: 100, size_param: limit}
entries_show: [fields, walls]

fields:
  handle: $.handle
  name: $.displayName
  bio: $.description
  created: $.createdAt
  bot: {path: "$.labels[*].val", is: bot}
  labels: {path: "$.labels[*].val", type: list}
  post_count: {path: $.postsCount, profile_only: true}

walls:
  - {path: "$.labels[*].val", is: "!no-unauthenticated", wall: opted_out}
  - {status: 400, path: $.error, is: [AccountTakedown, AccountDeactivated], wall: gone}
  - {status: 400, path: $.message, matches: "^(Profile|Actor) not found", wall: gone}
  - {status: 400, path: $.error, is: [BlockedActor, BlockedByActor], wall: hidden}

posts:
  url: /xrpc/app.bsky.feed.getAuthorFeed?actor={id}&filter=posts_with_replies
  items: $.feed
  text: $.post.record.text
  date: [$.reason.indexedAt, $.post.record.createdAt] # a repost stands at its own date
  received: [$.reason.indexedAt, $.post.indexedAt]
  lang: $.post.record.langs[0]
  reply: $.post.record.reply
  skip: [{path: $.reason}]
  count: post_count
