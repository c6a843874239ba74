import type { Pool } from '../pool.ts';
import { defiesReading, everyName, parseSearchPath, type SqlNames, sqlNames } from './sql-names.ts';
import {
  nothingWanted,
  type ObjectKind,
  readSqlObjects,
  type SqlObject,
  type SqlObjects,
} from './sql-objects.ts';

/** A cache's query, or one of its lookups. */
export interface Statement {
  sql: string;
  /** Where its unqualified names may be, besides the search path. */
  schemas: string[];
  /** It runs for one tenant, so the functions of the others are not its own. */
  forTenant: boolean;
  /** Set if only these of its columns are used, so that a `*` stands for no others. */
  yields?: string[];
}

export interface RelationUse {
  relation: SqlObject;
  /** Every column counts, a new one too. */
  whole: boolean;
  /** Those that views use. By number, since a column may have been renamed after its table was read. */
  columns: Set<number>;
}

/** All that a statement's result can depend on, through any number of views and functions. */
export interface Reach {
  objects: Set<SqlObject>;
  /** By oid. */
  relations: Map<number, RelationUse>;
  /** A column of one of these names counts, in any of the relations. */
  words: Set<string>;
  types: Set<number>;
  /** Some of its code cannot be followed, and may read any column. */
  isOpaque: boolean;
}

const KINDS: ObjectKind[] = ['relation', 'function', 'type'];

/** Follows statements through the catalog. While nothing changes, that takes one query for all of them. */
export class ReachReader {
  readonly #pool: Pool;
  #wanted = nothingWanted();
  /** By text, from the last look. */
  #names = new Map<string, SqlNames>();

  constructor(pool: Pool) {
    this.#pool = pool;
  }

  async read(statements: Statement[]): Promise<Map<Statement, Reach>> {
    if (statements.length === 0) return new Map();
    const [earlier, names] = [this.#names, new Map<string, SqlNames>()];
    const namesOf = (text: string): SqlNames => {
      const found = names.get(text) ?? earlier.get(text) ?? sqlNames(text);
      names.set(text, found);
      return found;
    };
    // Each round finds what the views and functions of the round before refer to.
    for (;;) {
      const objects = await readSqlObjects(this.#pool, this.#wanted);
      const reaches = new Map(statements.map((each) => [each, follow(each, objects, namesOf)]));
      const lacking = KINDS.flatMap((kind) =>
        [...objects.asked[kind]].filter((id) => !this.#wanted[kind].has(id)).map((id) => ({ kind, id })),
      );
      for (const { kind, id } of lacking) this.#wanted[kind].add(id);
      if (lacking.length > 0) continue;
      [this.#wanted, this.#names] = [objects.asked, names];
      return reaches;
    }
  }
}

function follow(statement: Statement, catalog: SqlObjects, namesOf: (sql: string) => SqlNames): Reach {
  const reach: Reach = {
    objects: new Set(),
    relations: new Map(),
    words: new Set(statement.yields),
    types: new Set(),
    isOpaque: false,
  };
  const path = [...statement.schemas, ...catalog.searchPath];

  const useRelation = (relation: SqlObject, whole: boolean, column = 0): void => {
    const use = reach.relations.get(relation.oid) ?? { relation, whole, columns: new Set<number>() };
    reach.relations.set(relation.oid, use);
    reach.objects.add(relation);
    use.whole ||= whole;
    if (column > 0) use.columns.add(column);
  };

  const readCode = (text: string, language: string, schemas: string[], starsCount: boolean): void => {
    const isReadable =
      !defiesReading(text) &&
      (language === 'sql' || (language === 'plpgsql' && !namesOf(text).words.has('execute')));
    const names = isReadable ? namesOf(text) : everyName(text);
    reach.isOpaque ||= !isReadable;
    const visible = new Set([...schemas, ...names.qualifiers]);
    for (const word of names.words) reach.words.add(word);
    for (const { schema, name, starred, wholeRow } of names.relations) {
      const where = schema === undefined ? (isReadable ? schemas : visible) : [schema];
      for (const relation of catalog.find('relation', name, where))
        useRelation(relation, wholeRow || (starred && starsCount));
    }
    for (const name of names.calls)
      for (const found of catalog.find('function', name, statement.forTenant ? visible : undefined))
        reach.objects.add(found);
    // A variable's declaration names its type without a cast.
    for (const name of language === 'sql' ? names.types : names.words) {
      for (const type of catalog.find('type', name, visible)) {
        reach.objects.add(type);
        reach.types.add(type.oid);
      }
    }
  };

  readCode(statement.sql, 'sql', path, !statement.yields);
  // The set grows while it is walked.
  for (const { schema, body, uses, usesWholeRow } of reach.objects) {
    if (body) {
      const own = body.settings?.find((setting) => setting.startsWith('search_path='))?.replace(/^.*?=/, '');
      readCode(body.text, body.language, [...path, schema, ...parseSearchPath(own ?? '', '')], true);
    }
    for (const [kind, oid, column] of uses ?? []) {
      if (kind === 'type') reach.types.add(oid);
      else if (kind === 'function') for (const found of catalog.find(kind, oid)) reach.objects.add(found);
      else for (const found of catalog.find(kind, oid)) useRelation(found, usesWholeRow, column);
    }
  }
  return reach;
}
