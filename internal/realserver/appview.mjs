// Runs Bluesky's AppView and PLC directory on loopback, over a database filled from a model network.
import { readFileSync } from 'node:fs'
import net from 'node:net'
import { setTimeout } from 'node:timers/promises'

const [modules, databaseUrl, port, plcPort, accountsFile] = process.argv.slice(2)
const bsky = await import(`${modules}/@atproto/bsky/dist/index.js`)
const plc = (await import(`${modules}/@did-plc/server/dist/index.js`)).default
const { Secp256k1Keypair } = await import(`${modules}/@atproto/crypto/dist/index.js`)

// The services have no setting for their address, and would bind every interface.
const listen = net.Server.prototype.listen
net.Server.prototype.listen = function (port) {
  return listen.call(this, port, '127.0.0.1')
}

const [DELETED, SUSPENDED, DEACTIVATED, OPTED_OUT] = [1, 2, 3, 4]
const cid = 'bafyreigks6arfsq3xxfpvqrrwonchxcnu6do76auprhhfomao6c273sixm'
const did = (i) => `did:plc:account${i}`
const iso = (date) => new Date(date).toISOString()
const tables = { actor: [], profile_agg: [], record: [], follow: [], post: [], feed_item: [] }
const operations = []

// Each DID is created, and every third is updated an hour later.
function register(i, createdAt) {
  const row = (cid, prev, at) => ({ did: did(i), cid, nullified: false, createdAt: at, operation: { type: 'plc_operation', prev } })
  operations.push(row('genesis', null, createdAt))
  if (i % 3 === 0) operations.push(row('update', 'genesis', iso(Date.parse(createdAt) + 3600_000)))
}

async function insert(db, table, rows) {
  for (let at = 0; at < rows.length; at += 1000) {
    await db.db.insertInto(table).values(rows.slice(at, at + 1000)).execute()
  }
}

function addRecord(creator, collection, key, record) {
  const uri = `at://${creator}/${collection}/${key}`
  const json = JSON.stringify({ $type: collection, ...record })
  tables.record.push({ uri, cid, did: creator, json, indexedAt: record.createdAt })
  return uri
}

function addPost(creator, key, { text, date, lang, reply, Repost }) {
  const createdAt = iso(date)
  const parent = { uri: `at://${creator}/app.bsky.feed.post/0`, cid }
  const record = { text, createdAt, langs: [lang], reply: reply ? { root: parent, parent } : undefined }
  const postUri = addRecord(creator, 'app.bsky.feed.post', key, record)
  tables.post.push({ uri: postUri, cid, creator, text, createdAt, indexedAt: createdAt })
  const subject = { uri: postUri, cid }
  const uri = Repost ? addRecord(creator, 'app.bsky.feed.repost', key, { subject, createdAt }) : postUri
  tables.feed_item.push({ uri, cid, postUri, type: Repost ? 'repost' : 'post', originatorDid: creator, sortAt: createdAt })
}

function addAccount(account, i) {
  const [creator, createdAt] = [did(i), iso(account.Created)]
  const { Followers, Following, Posts, State } = account
  for (const other of Following ?? []) {
    const uri = addRecord(creator, 'app.bsky.graph.follow', other, { subject: did(other), createdAt })
    const at = iso(1e12 + tables.follow.length * 1000) // one cid for all, so only dates order a list
    tables.follow.push({ uri, cid, creator, subjectDid: did(other), createdAt: at, indexedAt: at })
  }
  register(i, createdAt)
  if (State === DELETED) return
  tables.actor.push({
    did: creator,
    handle: `user${i}.test`,
    indexedAt: createdAt,
    takedownRef: State === SUSPENDED ? 'test' : null,
    upstreamStatus: State === DEACTIVATED ? 'deactivated' : null,
  })
  tables.profile_agg.push({
    did: creator,
    followersCount: (Followers?.length ?? 0) + account.Phantoms,
    followsCount: Following?.length ?? 0,
    postsCount: Posts?.length ?? 0,
  })
  const values = [account.Bot && 'bot', State === OPTED_OUT && '!no-unauthenticated'].filter(Boolean).map((val) => ({ val }))
  const labels = { $type: 'com.atproto.label.defs#selfLabels', values }
  addRecord(creator, 'app.bsky.actor.profile', 'self', { description: account.Bio, labels, createdAt })
  Posts?.forEach((post, key) => addPost(creator, key, post))
}

JSON.parse(readFileSync(accountsFile)).forEach(addAccount)
await setTimeout(500) // PostgreSQL listens a moment before it is ready
const db = new bsky.Database({ url: databaseUrl, schema: 'appview' })
await db.migrateToLatestOrThrow()
for (const [table, rows] of Object.entries(tables)) await insert(db, table, rows)
const plcDb = plc.Database.postgres({ url: databaseUrl, schema: 'plc' })
await plcDb.migrateToLatestOrThrow()
await insert(plcDb, 'operations', operations)
await plc.PlcServer.create({ db: plcDb, port: Number(plcPort) }).start()
await db.pool.query('ANALYZE')

const self = `http://127.0.0.1:${port}` // stands for the services that reading never asks
const dataplane = await bsky.DataPlaneServer.create(db, 0, self)
const config = new bsky.ServerConfig({
  port: Number(port),
  serverDid: 'did:example:appview',
  modServiceDid: 'did:example:moderation',
  publicUrl: self,
  didPlcUrl: self,
  bsyncUrl: self,
  dataplaneUrls: [`http://127.0.0.1:${dataplane.server.address().port}`],
  dataplaneHttpVersion: '1.1',
  alternateAudienceDids: [],
  labelsFromIssuerDids: [],
  adminPasswords: [],
  etcdHosts: [],
  debugFieldAllowedDids: new Set(),
  threadTagsBumpDown: new Set(),
  threadTagsHide: new Set(),
})
await bsky.BskyAppView.create({ config, signingKey: await Secp256k1Keypair.create() }).start()
