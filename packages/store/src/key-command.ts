import { Buffer } from 'node:buffer';
import { Command, Redis as Server } from 'ioredis';
import type { Redis } from './topology/redis.ts';

/** A socket takes a short text faster than bytes, and a long one slower. */
const BYTES_FROM_KEYS = 8;

/** What stands before an argument of this length. */
const separator = (length: number): string => SEPARATORS[length] ?? `\r\n$${length}\r\n`;
// Joined, since a template makes a string in pieces, which V8 would walk for every key.
const SEPARATORS = Array.from({ length: 128 }, (_, length) => ['\r\n$', length, '\r\n'].join(''));

/** ioredis copies, converts and measures each argument by itself, which for a list of keys is most of a command's cost. */
class KeyCommand extends Command {
  constructor(name: string, keys: string[]) {
    super(name, [], { replyEncoding: 'utf8' });
    this.args = keys;
  }

  override toWritable(socket: object): string | Buffer {
    let text = `*${this.args.length + 1}${separator(this.name.length)}${this.name}`;
    for (const key of this.args as string[]) text += separator(key.length) + key;
    text += '\r\n';
    // The lengths are right only in ASCII.
    if (Buffer.byteLength(text) !== text.length) return super.toWritable(socket);
    return this.args.length < BYTES_FROM_KEYS ? text : Buffer.from(text, 'latin1');
  }
}

interface Replies {
  mget: (string | null)[];
  unlink: number;
}

/** A command whose arguments are all keys. In a Cluster, they must share a slot. */
export function sendKeys<Name extends keyof Replies>(
  redis: Redis,
  name: Name,
  keys: string[],
): Promise<Replies[Name]> {
  // A user's instance may be of another version of ioredis, or hold commands back in a pipeline. A URL may set a prefix.
  const isPlain = redis instanceof Server && !redis.options.enableAutoPipelining && !redis.options.keyPrefix;
  const reply = isPlain ? redis.sendCommand(new KeyCommand(name, keys)) : redis[name](keys);
  return reply as Promise<Replies[Name]>;
}
