# From packages/backend/src/server/api/endpoints/users of Misskey 2025.11.1.
adapter: json
profile: {url: /api/users/show, body: {username: "{ref}"}}
profile_by_id: {url: /api/users/show, body: {userId: "{id}"}}
ref: $.username
fields:
  handle: $.username
  name: $.name
  bio: $.description
  created: $.createdAt
  bot: $.isBot
  lang: $.lang
  locked: {path: $.isLocked, default: "false"}
  post_count: $.notesCount

# Entries show their fields, but not whether they have opted out. So those are not kept.
lists:
  followers:
    url: /api/users/followers
    body: {userId: "{id}", limit: 100, untilId: "{cursor}"}
    items: $[*].follower
    count: $.followersCount
  following:
    url: /api/users/following
    body: {userId: "{id}", limit: 100, untilId: "{cursor}"}
    items: $[*].followee
    count: $.followingCount
paging: {style: cursor, next: "$[-1].id", size: 100, full: true}
total: {url: /nodeinfo/2.0, items: $.usage.users.total}

walls:
  - {path: $.host, wall: out_of_scope}
  - {path: $.isSuspended, wall: gone}
  - {path: "$['followersVisibility','followingVisibility','ffVisibility']", is: [followers, private], wall: hidden}
  - {path: $.requireSigninToViewContents, wall: opted_out}
  - {path: $.description, matches: &nobot '(?i)#no(bots?|index)\b', wall: opted_out}
  - {path: "$.fields[*]['name','value']", matches: *nobot, wall: opted_out}
  - {status: 400, path: $.error.code, is: NO_SUCH_USER, wall: gone}
  - {status: 400, path: $.error.code, is: FORBIDDEN, wall: hidden}

posts:
  url: /api/users/notes
  body: {userId: "{id}", limit: 100, withReplies: true, withRenotes: false, untilId: "{cursor}"}
  paging: {style: cursor, next: "$[-1].id", size: 100} # notes are filtered, so a short page need not be the last
  text: $.text
  date: $.createdAt
  reply: $.replyId
  keep: [{path: $.visibility, is: public}] # home is what Mastodon calls unlisted
  count: post_count
