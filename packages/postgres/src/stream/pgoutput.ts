// Reads pgoutput, protocol version 1: https://www.postgresql.org/docs/current/protocol-logicalrep-message-formats.html
// A row can be megabytes wide, so only the columns that keys need are turned into strings.

import { isUtf8 } from 'node:buffer';

export interface Relation {
  id: number;
  schema: string;
  name: string;
  /** `logged`: the column is part of the replica identity. */
  columns: { name: string; logged: boolean }[];
}

/** Values by column position. Undefined is a column not asked for, or a TOASTed one that was not sent. */
export type Tuple = (string | null | undefined)[];

export interface RowChange {
  kind: 'insert' | 'update' | 'delete';
  /** An update has one only if it was logged. */
  before?: Tuple | undefined;
  after?: Tuple | undefined;
  /** The positions that an update changed. Known only if it was asked for, and the whole old row was logged. */
  changed?: number[] | undefined;
  /** The positions whose bytes are not UTF-8, as an SQL_ASCII database allows. Their text is not the value. */
  garbled?: number[] | undefined;
}

export interface Wanted {
  /** By position, which to decode. */
  columns: boolean[];
  differences: boolean;
}

export interface PgoutputHandler {
  /** `committedAt` is in milliseconds since 1970. */
  begin(xid: number, committedAt: number): void;
  commit(endLsn: bigint): void;
  relation(relation: Relation): void;
  /** Undefined skips the row. */
  wanted(relationId: number): Wanted | undefined;
  row(relationId: number, change: RowChange): void;
  /** A row that was too large to read. */
  oversizedRow(relationId: number): void;
  truncate(relationId: number): void;
  message(prefix: string, content: Buffer): void;
}

export const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

/** A timestamp of the protocol, as milliseconds since 1970. */
export const readTime = (bytes: Buffer, at: number): number =>
  POSTGRES_EPOCH_MS + (bytes.readInt32BE(at) * 2 ** 32 + bytes.readUInt32BE(at + 4)) / 1000;

/** What a change may start with: 'N' for the new row, 'O' for the whole old one, 'K' for its key. */
const PARTS = { insert: 'N', update: 'NOK', delete: 'OK' };

/** A message that is cut short, or of a kind that it does not know, throws before the handler hears of it. */
export class PgoutputParser {
  readonly #handler: PgoutputHandler;

  #bytes: Buffer = Buffer.alloc(0);
  #at = 0;
  #end = 0;
  #garbled: number[] | undefined;

  constructor(handler: PgoutputHandler) {
    this.#handler = handler;
  }

  parse(bytes: Buffer, start: number, end: number = bytes.length): void {
    this.#open(bytes, start, end);
    const tag = this.#tag();
    switch (tag) {
      case 'B':
        this.#begin();
        break;
      case 'C':
        // Flags, position, end position and time.
        this.#handler.commit(bytes.readBigUInt64BE(this.#skip(25) + 9));
        break;
      case 'R':
        this.#relation();
        break;
      case 'I':
        this.#row('insert');
        break;
      case 'U':
        this.#row('update');
        break;
      case 'D':
        this.#row('delete');
        break;
      case 'T':
        this.#truncate();
        break;
      case 'M':
        this.#message();
        break;
      case 'O': // origin
        this.#skip(8);
        this.#string();
        break;
      case 'Y': // type
        this.#skip(4);
        this.#string();
        this.#string();
        break;
      default:
        throw new Error(`unknown pgoutput message "${tag}"`);
    }
  }

  /** For a message of which only the first bytes were kept. A logical message of that size is no marker. */
  parseStart(bytes: Buffer, start: number): void {
    this.#open(bytes, start, bytes.length);
    const tag = this.#tag();
    if ('IUD'.includes(tag)) this.#handler.oversizedRow(this.#uint(4));
    else if (tag !== 'M') throw new Error(`oversized pgoutput message "${tag}"`);
  }

  #open(bytes: Buffer, start: number, end: number): void {
    this.#bytes = bytes;
    this.#at = start;
    this.#end = end;
  }

  #begin(): void {
    this.#skip(8); // position
    const committedAt = readTime(this.#bytes, this.#skip(8));
    this.#handler.begin(this.#uint(4), committedAt);
  }

  #relation(): void {
    const id = this.#uint(4);
    const schema = this.#string();
    const name = this.#string();
    this.#skip(1); // the identity setting; each column's flag says more
    const columns = Array.from({ length: this.#uint(2) }, () => {
      const logged = (this.#uint(1) & 1) === 1;
      const column = { name: this.#string(), logged };
      this.#skip(8); // type and modifier
      return column;
    });
    this.#handler.relation({ id, schema, name, columns });
  }

  #row(kind: RowChange['kind']): void {
    const id = this.#uint(4);
    const wanted = this.#handler.wanted(id);
    if (!wanted) return;
    const part = this.#part(PARTS[kind]);
    const firstAt = this.#at;
    this.#garbled = undefined;
    const first = this.#tuple(wanted.columns);
    if (part === 'N') this.#handler.row(id, { kind, after: first, garbled: this.#garbled });
    else if (kind === 'delete') this.#handler.row(id, { kind, before: first, garbled: this.#garbled });
    else {
      this.#part('N');
      const secondAt = this.#at;
      const after = this.#tuple(wanted.columns);
      const changed = wanted.differences && part === 'O' ? this.#differences(firstAt, secondAt) : undefined;
      this.#handler.row(id, { kind, before: first, after, changed, garbled: this.#garbled });
    }
  }

  #part(allowed: string): string {
    const part = this.#tag();
    if (!allowed.includes(part)) throw new Error(`unexpected pgoutput tuple "${part}"`);
    return part;
  }

  #tuple(wanted: boolean[]): Tuple {
    const tuple: Tuple = [];
    const count = this.#uint(2);
    for (let position = 0; position < count; position++) {
      const kind = this.#tag();
      if (kind === 't') {
        const start = this.#skip(this.#uint(4));
        if (wanted[position]) tuple[position] = this.#text(start, position);
      } else if (kind === 'n') {
        if (wanted[position]) tuple[position] = null;
      } else if (kind !== 'u') throw new Error(`unknown pgoutput column kind "${kind}"`);
    }
    return tuple;
  }

  #text(start: number, position: number): string {
    const text = this.#bytes.toString('utf8', start, this.#at);
    if (text.includes('\uFFFD') && !isUtf8(this.#bytes.subarray(start, this.#at)))
      this.#garbled = [...(this.#garbled ?? []), position];
    return text;
  }

  #differences(beforeAt: number, afterAt: number): number[] {
    const [before, after] = [this.#rawValues(beforeAt), this.#rawValues(afterAt)];
    return after.flatMap((value, position) => (!value || before[position]?.equals(value) ? [] : position));
  }

  /** Each with its kind and length. Undefined for an unchanged TOASTed value. */
  #rawValues(start: number): (Buffer | undefined)[] {
    this.#at = start;
    return Array.from({ length: this.#uint(2) }, () => {
      const from = this.#at;
      const kind = this.#tag();
      if (kind === 't') this.#skip(this.#uint(4));
      return kind === 'u' ? undefined : this.#bytes.subarray(from, this.#at);
    });
  }

  #truncate(): void {
    const count = this.#uint(4);
    this.#skip(1); // options
    for (let at = this.#skip(4 * count); at < this.#at; at += 4)
      this.#handler.truncate(this.#bytes.readUInt32BE(at));
  }

  #message(): void {
    const transactional = (this.#uint(1) & 1) === 1;
    this.#skip(8); // position
    const prefix = this.#string();
    const start = this.#skip(this.#uint(4));
    if (transactional) this.#handler.message(prefix, this.#bytes.subarray(start, this.#at));
  }

  #tag(): string {
    return String.fromCharCode(this.#bytes[this.#skip(1)] as number);
  }

  #uint(size: 1 | 2 | 4): number {
    let value = 0;
    for (let at = this.#skip(size); at < this.#at; at++) value = 256 * value + (this.#bytes[at] as number);
    return value;
  }

  #string(): string {
    const end = this.#bytes.indexOf(0, this.#at);
    const start = this.#skip((end < 0 ? this.#bytes.length : end) + 1 - this.#at);
    return this.#bytes.toString('utf8', start, end);
  }

  /** Returns where those bytes start. Every read passes here: a Buffer would cut a value short without a word. */
  #skip(length: number): number {
    const start = this.#at;
    this.#at += length;
    if (this.#at > this.#end) throw new Error('truncated pgoutput message');
    return start;
  }
}
