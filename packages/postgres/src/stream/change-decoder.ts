import {
  type Cache,
  formatTableName,
  type Origin,
  type Row,
  SCHEMA,
  type SweepReason,
  scopeOf,
} from '@freshet/model';
import { MARKER_PREFIX } from '../marker.ts';
import type { PgoutputHandler, Relation, RowChange, Tuple, Wanted } from './pgoutput.ts';
import type { Route, TableRouter } from './table-router.ts';
import { fitTagger, TagDecoder, type Tagger } from './tag-decoder.ts';

const MAX_KEY_CHARACTERS = 32 * 1024;
const MAX_MARKER_BYTES = 64;
/** In place of a column's position. A column that is missing has -1. */
const SCHEMA_POSITION = -2;

/** What the stream means for the caches. */
export interface ChangeListener {
  /** In milliseconds since 1970. */
  begin?(committedAt: number): void;
  /** With `watch`, the row is for that lookup. */
  row(cache: Cache, xid: number, row: Row, watch?: number, origin?: Origin): void;
  /** With `schema`, of that tenant alone. */
  sweep(cache: Cache, xid: number, reason: SweepReason, schema?: string, cause?: string): void;
  /** Anyone can emit one: the content must be checked. */
  marker(content: string): void;
  /** All changes before `lsn` have been reported. */
  position(lsn: bigint): void;
}

/** A route, fitted to one version of a table. */
interface Watcher extends Route {
  positions: number[];
  /** Equal for watchers that take the same values from a row. */
  keying: string;
  ignored: Set<number>;
  oldValuesLogged: boolean;
  lookup: number | undefined;
  tenant: string | undefined;
}

interface Table {
  relation: Relation;
  origins: Record<RowChange['kind'], Origin>;
  routerVersion: number;
  watchers: Watcher[];
  possibleOwners: Cache[];
  taggers: Tagger[];
  /** The tracked tables that it might belong to. */
  possibleParents: number[];
  wanted: Wanted | undefined;
}

/** Turns changed rows into each cache's key values. Whenever those are unknown, it asks for a sweep. */
export class ChangeDecoder implements PgoutputHandler {
  /** Of the latest transaction. */
  committedAt = 0;
  readonly #router: TableRouter;
  readonly #listener: ChangeListener;
  readonly #tables = new Map<number, Table>();
  readonly #tags: TagDecoder;
  #xid = 0;
  /** Of the change in hand. */
  #origin: Origin | undefined;
  #inTransaction = false;

  constructor(router: TableRouter, listener: ChangeListener) {
    this.#router = router;
    this.#listener = listener;
    this.#tags = new TagDecoder((tag) =>
      listener.row(router.tracked as Cache, this.#xid, tag.split(':'), undefined, this.#origin),
    );
  }

  begin(xid: number, committedAt: number): void {
    this.#listener.begin?.(committedAt);
    this.committedAt = committedAt;
    this.#xid = xid;
    this.#inTransaction = true;
    this.#tags.begin();
  }

  // Rows share positions and arrive out of position order. Only a commit's end is safe to acknowledge.
  commit(endLsn: bigint): void {
    this.#inTransaction = false;
    this.#listener.position(endLsn);
  }

  /** The server has sent every commit before `lsn`. This moves the slot past WAL that concerns no cache. */
  keepalive(lsn: bigint): void {
    if (!this.#inTransaction) this.#listener.position(lsn);
  }

  /** A positive id is the table's oid. A source that has none makes up a negative one. */
  relation(relation: Relation): void {
    const { id, columns } = relation;
    const watchers = this.#router.routesOf(relation, id).map((route) => fit(route, relation));
    const possibleOwners = watchers.length === 0 ? this.#router.possibleOwners(relation) : [];
    const taggers = this.#router.trackingsOf(id).map((tracking) => fitTagger(tracking, relation));
    const possibleParents = taggers.length === 0 ? this.#router.possibleParents(relation) : [];
    const positions = new Set([
      ...watchers.flatMap(({ positions }) => positions),
      ...taggers.flatMap(({ columns }) => columns.map(({ at }) => at)),
    ]);
    const wanted = {
      columns: columns.map((_, at) => positions.has(at)),
      differences: [...watchers, ...taggers].some(({ ignored }) => ignored.size > 0),
    };
    const isWanted = [watchers, possibleOwners, taggers, possibleParents].some(({ length }) => length > 0);
    const table = formatTableName(relation);
    this.#tables.set(id, {
      relation,
      origins: {
        insert: { cause: 'insert', table },
        update: { cause: 'update', table },
        delete: { cause: 'delete', table },
      },
      routerVersion: this.#router.version,
      watchers,
      possibleOwners,
      taggers,
      possibleParents,
      wanted: isWanted ? wanted : undefined,
    });
  }

  wanted(relationId: number): Wanted | undefined {
    return this.#table(relationId)?.wanted;
  }

  row(relationId: number, change: RowChange): void {
    const { kind, changed, garbled } = change;
    const { watchers, taggers } = this.#changed(relationId, kind);
    for (const tagger of taggers) this.#tags.row(tagger, change);
    let keying: string | undefined;
    let rows: Tuple[] = [];
    for (const watcher of watchers) {
      const { positions, ignored } = watcher;
      if (changed && ignored.size > 0 && changed.every((at) => ignored.has(at))) continue;
      const isUnknown = watcher.watch.derived === 'sweep' || (kind !== 'insert' && !watcher.oldValuesLogged);
      if (isUnknown || garbled?.some((at) => positions.includes(at))) {
        this.#sweep(watcher, 'unknown-key');
        continue;
      }
      // The caches of one table mostly have the same key columns, and then share their rows.
      if (keying !== watcher.keying) rows = keyValues(watcher, change);
      keying = watcher.keying;
      for (const row of rows) this.#report(watcher, row);
    }
  }

  oversizedRow(relationId: number): void {
    this.#unknownRows(relationId, 'overflow');
  }

  truncate(relationId: number): void {
    this.#unknownRows(relationId, 'truncate');
  }

  message(prefix: string, content: Buffer): void {
    if (prefix === MARKER_PREFIX && content.length <= MAX_MARKER_BYTES)
      this.#listener.marker(content.toString());
  }

  #table(relationId: number): Table | undefined {
    const table = this.#tables.get(relationId);
    if (!table || table.routerVersion === this.#router.version) return table;
    this.relation(table.relation);
    return this.#tables.get(relationId);
  }

  #unknownRows(relationId: number, reason: SweepReason): void {
    const { watchers, taggers } = this.#changed(relationId, `sweep:${reason}`);
    for (const watcher of watchers) this.#sweep(watcher, reason);
    for (const { tracking } of taggers) this.#tags.unknownRows(tracking.table);
  }

  /** For a change to this table, which also sweeps the caches that it might belong to. */
  #changed(
    relationId: number,
    how: RowChange['kind'] | `sweep:${SweepReason}`,
  ): Pick<Table, 'watchers' | 'taggers'> {
    const table = this.#table(relationId);
    if (!table) return { watchers: [], taggers: [] };
    const origins: Partial<Record<typeof how, Origin>> = table.origins;
    this.#origin = origins[how] ?? { cause: how, table: formatTableName(table.relation) };
    for (const parent of table.possibleParents) this.#tags.unknownRows(parent);
    for (const cache of table.possibleOwners) {
      const cause = `${formatTableName(table.relation)}, which may be a new partition, changed before it was known`;
      this.#listener.sweep(cache, this.#xid, 'catalog-changed', undefined, cause);
    }
    return table;
  }

  #report(watcher: Watcher, values: Tuple): void {
    let characters = 0;
    for (const value of values)
      characters += value === undefined ? Number.POSITIVE_INFINITY : (value?.length ?? 0);
    if (characters <= MAX_KEY_CHARACTERS)
      this.#listener.row(watcher.cache, this.#xid, values as Row, watcher.lookup, this.#origin);
    else this.#sweep(watcher, Number.isFinite(characters) ? 'overflow' : 'unknown-key');
  }

  #sweep({ cache, tenant }: Watcher, reason: SweepReason): void {
    this.#listener.sweep(cache, this.#xid, reason, tenant);
  }
}

/** Those from before the change, and those after it if they differ. */
function keyValues({ positions, schema }: Watcher, { before, after }: RowChange): Tuple[] {
  const oldRow = before && positions.map((at) => (at === SCHEMA_POSITION ? schema : before[at]));
  if (!after) return oldRow ? [oldRow] : [];
  // An unchanged TOASTed value is sent with the old row only.
  const newRow = positions.map((at) =>
    at === SCHEMA_POSITION ? schema : after[at] === undefined ? before?.[at] : after[at],
  );
  if (!oldRow) return [newRow];
  return oldRow.every((value, index) => value === newRow[index]) ? [oldRow] : [oldRow, newRow];
}

function fit({ cache, watch, schema }: Route, { columns }: Relation): Watcher {
  const positionOf = (name: string): number =>
    name === SCHEMA ? SCHEMA_POSITION : columns.findIndex((column) => column.name === name);
  const positions = watch.columns.map(positionOf);
  // No spread: each would have a hidden class of its own, and V8 would compile the decoder again after every ANALYZE.
  return {
    cache,
    watch,
    schema,
    positions,
    keying: `${positions} ${schema}`,
    ignored: new Set(watch.ignoreColumns.map(positionOf)),
    oldValuesLogged: positions.every((at) => at === SCHEMA_POSITION || columns[at]?.logged),
    lookup: watch.lookup && cache.watches.indexOf(watch),
    tenant: scopeOf(cache, watch, schema).schema,
  };
}
