// Reads a server with masto.js, and prints what it found.
import { createRestAPIClient } from 'masto'

const { accounts } = createRestAPIClient({ url: process.argv[2] }).v1

async function count(pages) {
  const ids = new Set()
  for await (const page of pages) page.forEach((item) => ids.add(item.id))
  return ids.size
}

const hub = await accounts.lookup({ acct: 'user0' })
const author = await accounts.lookup({ acct: 'user1' })
console.log(
  hub.followersCount,
  await count(accounts.$select(hub.id).followers.list({ limit: 80 })),
  await count(accounts.$select(author.id).following.list()),
  await count(accounts.$select(author.id).statuses.list({ excludeReblogs: true })),
  await accounts.lookup({ acct: 'nobody' }).catch((error) => error.statusCode),
)
