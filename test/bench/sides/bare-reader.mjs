// Unlinks each changed key, and again a second later. It checks no commit and no delete, and stores nothing.
import { Redis } from 'ioredis6';
import { followKeys } from './bare-stream.mjs';

const SECOND_DELETE_MS = 1000;
const [connectionString, slot, restMs, redisUrl] = process.argv.slice(2);

const redis = new Redis(redisUrl);
await followKeys({ connectionString, slot, restMs: Number(restMs) }, (keys) => {
  redis.unlink(keys);
  setTimeout(() => redis.unlink(keys), SECOND_DELETE_MS);
});
