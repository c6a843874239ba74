import { type Cache, type Scope, scopeName, scopeOf, type Watch } from '@freshet/model';
import type { Pool } from '../pool.ts';
import { type Reach, ReachReader, type Statement } from './reach.ts';
import { LISTS_LABELS } from './sql-objects.ts';
import { type Catalog, type ColumnFacts, readTables, tablesOf, type WatchedTable } from './tables.ts';
import { readTypes, type TypeFacts } from './types.ts';

/** What a scope takes from one table or view. */
export interface TableUse {
  table: WatchedTable;
  /** None if it is only read. */
  watches: Watch[];
  /** The columns that a key, a lookup or the query names. */
  named: Set<string>;
  /** The query takes every column, a new one too. */
  whole: boolean;
  /** The application's own code reads it, and may take any column. */
  loaded: boolean;
  /** Those that count. */
  columns: ColumnFacts[];
}

export interface TypeUse {
  type: TypeFacts;
  /** Where it is used, unless only SQL names it. */
  place?: { use: TableUse; column: string } | undefined;
}

/** All in the schema that decides a scope's keys and values. */
export interface Dependencies {
  scope: Scope;
  /** By a label such as `view public.prices`, what the name stands for. */
  objects: Map<string, string[]>;
  /** By oid. */
  tables: Map<number, TableUse>;
  types: Map<number, TypeUse>;
  /** Its SQL lists an enum's labels, so that a new one counts too. */
  listsLabels: boolean;
}

/** What the label of a table's policies starts with. */
export const ROW_SECURITY = 'the row-level security of';

interface Plan {
  scope: Scope;
  watched: [WatchedTable, Watch][];
  /** The query, if there is one, and then the lookups and a read of each table that has policies. */
  statements: Statement[];
}

/** Finds what each cache and tenant depends on. It takes no lock on any table, and needs no grant. */
export class DependencyReader {
  readonly #pool: Pool;
  readonly #reaches: ReachReader;

  constructor(pool: Pool) {
    this.#pool = pool;
    this.#reaches = new ReachReader(pool);
  }

  async read(caches: Iterable<Cache>, catalog: Catalog): Promise<Dependencies[]> {
    const plans = [...caches].flatMap((cache) => plansOf(cache, catalog));
    const reaches = await this.#reaches.read(plans.flatMap(({ statements }) => statements));
    const tables = await this.#readTables(catalog, reaches.values());
    const found = plans.map((plan) => {
      const own = plan.statements.flatMap((statement) => reaches.get(statement) ?? []);
      return {
        dependencies: dependenciesOf(plan, own, tables),
        named: own.flatMap(({ types }) => [...types]),
      };
    });
    const types = await readTypes(
      this.#pool,
      found.flatMap(({ dependencies, named }) => [
        ...named,
        ...[...dependencies.tables.values()].flatMap(({ columns }) => columns.map(({ typeId }) => typeId)),
      ]),
    );
    for (const { dependencies, named } of found) addTypes(dependencies, named, types);
    return found.map(({ dependencies }) => dependencies);
  }

  /** By oid, the watched tables and all others that are read. */
  async #readTables(catalog: Catalog, reaches: Iterable<Reach>): Promise<Map<number, WatchedTable>> {
    const byOid = (tables: Catalog): [number, WatchedTable][] =>
      [...tables.values()].flat().map((table) => [table.oid, table]);
    const watched = new Map(byOid(catalog));
    const others = new Map(
      [...reaches]
        .flatMap(({ relations }) => [...relations.values()])
        .filter(({ relation }) => !watched.has(relation.oid))
        .map(({ relation: { oid, schema, name } }) => [oid, { schema, name }]),
    );
    if (others.size === 0) return watched;
    return new Map([...byOid(await readTables(this.#pool, [...others.values()])), ...watched]);
  }
}

/** Each tenant has its own, so that a change to one costs the others nothing. */
function plansOf(cache: Cache, catalog: Catalog): Plan[] {
  const schemas = cache.watches.flatMap(({ table }) => (table.perTenant ? [] : table.schema));
  const query = cache.query ? [{ sql: cache.query, schemas, forTenant: false }] : [];
  const plans = new Map<string, Plan>([[cache.name, { scope: { cache }, watched: [], statements: query }]]);
  for (const watch of cache.watches) {
    const sql = watch.lookup?.map((part) => (typeof part === 'string' ? part : ' $1 ')).join('');
    const forTenant = Boolean(watch.table.perTenant);
    for (const table of tablesOf(catalog, watch.table)) {
      const scope = scopeOf(cache, watch, table.schema);
      const plan = plans.get(scopeName(scope)) ?? { scope, watched: [], statements: [] };
      plans.set(scopeName(scope), plan);
      plan.watched.push([table, watch]);
      if (sql)
        plan.statements.push({ sql, schemas: [table.schema, ...schemas], forTenant, yields: cache.columns });
      if (table.hasRowSecurity && (cache.query || cache.onSchemaChange !== 'keep'))
        plan.statements.push({ sql: `SELECT 1 FROM ${table.sqlName}`, schemas: [table.schema], forTenant });
    }
  }
  return [...plans.values()];
}

function dependenciesOf(
  { scope, watched }: Plan,
  reaches: Reach[],
  known: Map<number, WatchedTable>,
): Dependencies {
  const objects = new Map<string, string[]>();
  const tables = new Map<number, TableUse>();
  const addObject = (label: string, version: string): void => {
    const versions = objects.get(label) ?? [];
    if (!versions.includes(version)) objects.set(label, [...versions, version].sort());
  };
  const useOf = (table: WatchedTable): TableUse => {
    const use = tables.get(table.oid) ?? {
      table,
      watches: [],
      named: new Set<string>(),
      whole: false,
      loaded: false,
      columns: [],
    };
    tables.set(table.oid, use);
    return use;
  };

  const query = scope.cache.query ? reaches[0] : undefined;
  for (const [table, watch] of watched) {
    const use = useOf(table);
    use.watches.push(watch);
    for (const column of watch.columns) use.named.add(column);
    use.loaded = !scope.cache.query;
    // The value is said to depend on this table, so the query's names count even if it seems not to read it.
    if (query) {
      use.whole ||= query.isOpaque;
      for (const { name } of table.columns) if (query.words.has(name)) use.named.add(name);
    }
    addObject(`table ${table.sqlName}`, `${table.oid}/`);
  }
  for (const reach of reaches) {
    for (const { label, version, security } of reach.objects) {
      addObject(label, version);
      if (security) addObject(`${ROW_SECURITY} ${label}`, security);
    }
    for (const [oid, { whole, columns }] of reach.relations) {
      const table = known.get(oid);
      if (!table) continue; // dropped just now
      const use = useOf(table);
      use.whole ||= whole;
      for (const { name, number } of table.columns)
        if (columns.has(number) || reach.words.has(name)) use.named.add(name);
    }
  }
  for (const use of [...tables.values()]) {
    const { table, named, whole, loaded } = use;
    use.columns = table.columns.filter(({ name }) => whole || loaded || named.has(name));
    if (!loaded || table.kind === 'p') continue;
    // A child table can have columns of its own.
    for (const child of table.leaves.filter(({ oid }) => !tables.has(oid))) {
      const columns = child.columns.filter(({ name }) => !table.columns.some((each) => each.name === name));
      Object.assign(useOf({ ...child, leaves: [child] }), { loaded, columns });
    }
  }
  const listsLabels = reaches.some(
    ({ words, objects }) =>
      LISTS_LABELS.some((name) => words.has(name)) || [...objects].some((each) => each.listsLabels),
  );
  return { scope, objects, tables, types: new Map(), listsLabels };
}

function addTypes({ tables, types }: Dependencies, named: number[], parts: Map<number, TypeFacts[]>): void {
  const add = (oid: number, place?: TypeUse['place']): void => {
    for (const type of parts.get(oid) ?? []) if (!types.has(type.oid)) types.set(type.oid, { type, place });
  };
  const places = [...tables.values()].flatMap((use) => use.columns.map((column) => ({ use, column })));
  // Named columns go first, since `onSchemaChange: keep` spares a type that only the others use.
  for (const { use, column } of places)
    if (use.whole || use.named.has(column.name)) add(column.typeId, { use, column: column.name });
  for (const oid of named) add(oid);
  for (const { use, column } of places) add(column.typeId, { use, column: column.name });
}
