# From Mastodon's REST::AccountSerializer and REST::StatusSerializer. The
# requests are made in read.go, since each account may be on another server.
adapter: json

lists:
  followers: {count: $.followers_count}
  following: {count: $.following_count}

fields:
  name: $.display_name
  bio: {path: $.note, type: html}
  created: $.created_at
  bot: {path: $.bot, default: "false"}
  locked: {path: $.locked, type: bool, default: "false"}
  group: {path: $.group, type: bool, default: "false"}
  moved: {path: $.moved, type: bool, default: "false"}
  # Only the home server has these up to date.
  followers: {path: $.followers_count, profile_only: true}
  following: {path: $.following_count, profile_only: true}
  post_count: {path: $.statuses_count, profile_only: true}
  last_post: {path: $.last_status_at, profile_only: true}

walls:
  - {path: $.suspended, wall: gone}
  - {path: $.noindex, wall: opted_out}
  # Pleroma and Akkoma mark the profile's page noindex unless this is set.
  - {path: $.source.pleroma.discoverable, is: "false", wall: opted_out}
  - {path: $.note, matches: &tags '(?i)#(<[^>]*>)*no(bots?|index)\b', wall: opted_out}
  - {path: "$.fields[*]['name','value']", matches: *tags, wall: opted_out}
  - {path: $.hide_collections, wall: hidden}
  - {path: "$.pleroma['hide_followers','hide_follows']", wall: hidden}

posts:
  text: {path: $.content, type: html}
  date: $.created_at
  lang: $.language
  reply: $.in_reply_to_id
  keep: [{path: $.visibility, is: public}]
  skip: [{path: $.reblog}]
