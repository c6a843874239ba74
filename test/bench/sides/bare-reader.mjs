// The least that Node can do for an update: every 25 ms it reads what has come, and unlinks each key then and a second later.
// It checks no commit and no delete, stores nothing, and knows one table whose first column is its key.
import { Redis } from 'ioredis6';
import pg from 'pg';

const REST_MS = 25;
const SECOND_DELETE_MS = 1000;
const [COPY_DATA, WAL_DATA, UPDATE] = Buffer.from('dwU');
// From the start of a message: its kind, the WAL's end, the kind of change, and the first value's length.
const [KIND_AT, LSN_AT, CHANGE_AT, VALUE_AT] = [5, 14, 30, 39];

const [connectionString, redisUrl, slot] = process.argv.slice(2);
const redis = new Redis(redisUrl);
const client = new pg.Client({ connectionString, replication: 'database' });
await client.connect();
const { connection } = client;
const socket = connection.stream.removeAllListeners('data');

const status = Buffer.alloc(34);
status.write('r');
let unfinished = Buffer.alloc(0);
let keys = [];

function read(chunk) {
  const bytes = unfinished.length > 0 ? Buffer.concat([unfinished, chunk]) : chunk;
  let [at, lsnAt] = [0, 0];
  for (let end; at + 5 <= bytes.length; at = end) {
    end = at + 1 + bytes.readUInt32BE(at + 1);
    if (end > bytes.length) break;
    if (bytes[at] !== COPY_DATA || bytes[at + KIND_AT] !== WAL_DATA) continue;
    lsnAt = at + LSN_AT;
    if (bytes[at + CHANGE_AT] !== UPDATE) continue;
    const start = at + VALUE_AT + 4;
    keys.push(`article:${bytes.toString('latin1', start, start + bytes.readUInt32BE(at + VALUE_AT))}`);
  }
  if (lsnAt) bytes.copy(status, 9, lsnAt, lsnAt + 8);
  unfinished = bytes.subarray(at);
}

function flush() {
  socket.pause();
  const changed = keys;
  keys = [];
  if (changed.length === 0) return;
  redis.unlink(changed);
  setTimeout(() => redis.unlink(changed), SECOND_DELETE_MS);
}

socket.on('data', read);
client.query(`START_REPLICATION SLOT ${slot} LOGICAL 0/0 (proto_version '1', publication_names '${slot}')`);
setInterval(() => {
  socket.resume();
  setImmediate(flush);
}, REST_MS);
setInterval(() => connection.sendCopyFromChunk(status), 250);
