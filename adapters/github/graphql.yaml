# The same accounts as rest.yaml describes, as the queries of graphql.go return them.
adapter: json
id: $.databaseId
ref: $.login

lists:
  followers: {count: $.followers.totalCount}
  following: {count: $.following.totalCount}
entries_show: [fields, counts, walls]

fields:
  handle: $.login
  name: $.name
  bio: $.bio
  created: $.createdAt
  company: {path: $.company, default: ""}
  location: {path: $.location, default: ""}
  hireable: {path: $.isHireable, type: bool, default: "false"}
