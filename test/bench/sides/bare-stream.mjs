// The least that Node can do to learn of updates. It knows one table, whose first column is its key.
import { once } from 'node:events';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

const STATUS_EVERY_MS = 250;
const [COPY_DATA, WAL_DATA, UPDATE] = Buffer.from('dwU');
// From the start of a message: its kind, the WAL's end, the kind of change, and the first value's length.
const [KIND_AT, LSN_AT, CHANGE_AT, VALUE_AT] = [5, 14, 30, 39];

const status = Buffer.alloc(34);
status.write('r');
let unfinished = Buffer.alloc(0);
const keys = [];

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

/** Hands the changed keys to `deliver`, one call at a time and at most one in `restMs`. Between calls it reads nothing. */
export async function followKeys({ connectionString, slot, restMs }, deliver) {
  const client = new pg.Client({ connectionString, replication: 'database' });
  await client.connect();
  const { connection } = client;
  const socket = connection.stream.removeAllListeners('data').on('data', read);
  client.query(`START_REPLICATION SLOT ${slot} LOGICAL 0/0 (proto_version '1', publication_names '${slot}')`);
  setInterval(() => connection.sendCopyFromChunk(status), STATUS_EVERY_MS);
  for (;;) {
    while (keys.length === 0) await once(socket, 'data');
    socket.pause();
    await Promise.all([deliver(keys.splice(0)), sleep(restMs)]);
    socket.resume();
    await nextTurn();
  }
}
