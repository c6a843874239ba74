import type { Pool } from '../pool.ts';
import { parseSearchPath } from './sql-names.ts';

export type ObjectKind = 'relation' | 'function' | 'type';

/** Something of the database's own, not built into Postgres, that SQL can refer to. */
export interface SqlObject {
  kind: ObjectKind;
  oid: number;
  schema: string;
  /** The name by which it was found: for a function, that may be an operator's. */
  name: string;
  /** Such as `view public.prices`. */
  label: string;
  /** Changes when it is replaced. */
  version: string;
  /** Of a function whose body Postgres keeps as text. */
  body: { language: string; text: string; settings: string[] | null } | null;
  /** What Postgres knows it to depend on, with the number of a relation's column, or 0. */
  uses: [kind: ObjectKind, oid: number, column: number][] | null;
  /** It takes some relation's row as one value, which `uses` does not show. */
  usesWholeRow: boolean;
  /** It calls one of `LISTS_LABELS`, which `uses` does not show either. */
  listsLabels: boolean;
  /** Of a table with row-level security: changes with all that decides who reads which rows. */
  security: string | null;
}

/** The functions whose results change when an enum gains a label. */
export const LISTS_LABELS = ['enum_range', 'enum_first', 'enum_last'];

/** By kind, the names and the oids to look for. */
export type Wanted = Record<ObjectKind, Set<string | number>>;

export const nothingWanted = (): Wanted => ({ relation: new Set(), function: new Set(), type: new Set() });

/** Lower ones belong to what comes with Postgres. */
export const FIRST_OWN_OID = 16384;

const usesOf = (catalog: string, oid: string): string => `(
  SELECT json_agg(json_build_array(
      CASE d.refclassid WHEN 'pg_class'::regclass THEN 'relation' WHEN 'pg_type'::regclass THEN 'type' ELSE 'function' END,
      coalesce(o.oprcode::oid, d.refobjid)::int8, d.refobjsubid) ORDER BY d.refclassid, d.refobjid, d.refobjsubid)
  FROM pg_depend d
  LEFT JOIN pg_operator o ON d.refclassid = 'pg_operator'::regclass AND o.oid = d.refobjid
  WHERE d.classid = '${catalog}'::regclass AND d.objid = ${oid} AND d.deptype = 'n'
    AND d.refclassid IN ('pg_class'::regclass, 'pg_type'::regclass, 'pg_proc'::regclass, 'pg_operator'::regclass))`;

// Those of table `c` that are in force, and apply to reads.
const POLICIES = `pg_policy y WHERE y.polrelid = c.oid AND c.relrowsecurity AND y.polcmd IN ('r', '*')`;

// It reads the catalogs alone, since pg_get_viewdef and its kin wait for a migration's locks. A grant rewrites a
// function's row, so its version is its content. A view's rule is rewritten only when the view is replaced.
const OBJECTS = `
  WITH object (kind, oid, namespace, name, noun, own_name, version, body, uses, tree, security) AS (
    SELECT 'relation', c.oid, c.relnamespace, c.relname, CASE WHEN c.relkind IN ('v', 'm') THEN 'view' ELSE 'table' END,
      c.relname, concat(c.oid, '/', r.xmin), NULL::json,
      coalesce(${usesOf('pg_rewrite', 'r.oid')}, ${usesOf('pg_policy', `ANY (ARRAY(SELECT y.oid FROM ${POLICIES}))`)}),
      coalesce(r.ev_action::text, policies.text),
      CASE WHEN c.relrowsecurity THEN encode(sha256(convert_to(
        ROW(c.relforcerowsecurity, c.relowner, policies.text)::text, 'UTF8')), 'base64') END
    FROM pg_class c LEFT JOIN pg_rewrite r ON r.ev_class = c.oid AND r.ev_type = '1' AND c.relkind = 'v',
      LATERAL (SELECT string_agg(ROW(y.polpermissive, y.polroles, y.polqual)::text, '' ORDER BY y.oid) AS text
        FROM ${POLICIES}) policies
    WHERE (c.relname = ANY ($1::name[]) OR c.oid = ANY ($2::oid[])) AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
    UNION ALL
    SELECT 'function', p.oid, p.pronamespace, called.name, 'function', p.proname,
      encode(sha256(convert_to(ROW(p.oid, p.prolang, p.prosrc, p.probin, p.prosqlbody, p.proargdefaults, p.proargnames,
        p.proconfig, p.proisstrict, p.prosecdef)::text, 'UTF8')), 'base64'),
      CASE WHEN l.lanname NOT IN ('c', 'internal') AND p.prosqlbody IS NULL
        THEN json_build_object('language', l.lanname, 'text', p.prosrc, 'settings', p.proconfig) END,
      ${usesOf('pg_proc', 'p.oid')}, p.prosqlbody::text, NULL
    FROM (SELECT oid, proname FROM pg_proc WHERE proname = ANY ($3::name[]) OR oid = ANY ($4::oid[])
      UNION SELECT oprcode::oid, oprname FROM pg_operator
        WHERE oprname = ANY ($3::name[]) AND oprcode::oid IN (
          SELECT p.oid FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang
          WHERE p.oid >= ${FIRST_OWN_OID} AND l.lanname NOT IN ('c', 'internal'))) called (oid, name)
    JOIN pg_proc p USING (oid) JOIN pg_language l ON l.oid = p.prolang
    UNION ALL
    SELECT 'type', t.oid, t.typnamespace, t.typname, 'type', t.typname, t.oid::text, NULL, NULL, NULL, NULL
    FROM pg_type t LEFT JOIN pg_class c ON c.oid = t.typrelid
    WHERE t.typname = ANY ($5::name[]) AND coalesce(c.relkind, 'c') = 'c')
  SELECT current_user AS role, current_setting('search_path') AS path, coalesce(json_agg(json_build_object(
      'kind', kind, 'oid', o.oid::int8, 'schema', nspname, 'name', name, 'label', format('%s %I.%I', noun, nspname, own_name),
      'version', version, 'body', body, 'uses', uses, 'usesWholeRow', coalesce(tree LIKE '%:varattno 0 %', false),
      'security', security, 'listsLabels', coalesce(tree LIKE ANY (ARRAY(
        SELECT '%:funcid ' || p.oid || ' %' FROM pg_proc p WHERE p.proname = ANY ($6::name[]))), false)
    ) ORDER BY o.oid, name), '[]') AS objects
  FROM object o JOIN pg_namespace n ON n.oid = o.namespace
  WHERE o.oid >= ${FIRST_OWN_OID} AND nspname !~ '^(pg_|information_schema$)'`;

/** The objects that were asked for. It notes each question, so that the caller can ask Postgres for what is lacking. */
export class SqlObjects {
  readonly searchPath: string[];
  readonly asked = nothingWanted();
  readonly #index = new Map<string, SqlObject[]>();

  constructor(objects: SqlObject[], searchPath: string[]) {
    this.searchPath = searchPath;
    for (const object of objects) {
      const { kind, oid, name, schema } = object;
      for (const key of [keyOf(kind, oid), keyOf(kind, name), keyOf(kind, name, schema)]) {
        const list = this.#index.get(key) ?? [];
        this.#index.set(key, list);
        list.push(object);
      }
    }
  }

  /** By oid or by name. Without `schemas`, in any schema. */
  find(kind: ObjectKind, id: string | number, schemas?: Iterable<string>): SqlObject[] {
    this.asked[kind].add(id);
    const anywhere = this.#index.get(keyOf(kind, id)) ?? [];
    if (!schemas || anywhere.length === 0) return anywhere;
    return [...schemas].flatMap((schema) => this.#index.get(keyOf(kind, id, schema)) ?? []);
  }
}

const keyOf = (kind: ObjectKind, id: string | number, schema = ''): string =>
  `${kind}\0${typeof id}\0${id}\0${schema}`;

export async function readSqlObjects(pool: Pool, wanted: Wanted): Promise<SqlObjects> {
  const only = (kind: ObjectKind, type: 'string' | 'number'): unknown[] =>
    [...wanted[kind]].filter((id) => typeof id === type);
  const { rows } = await pool.query<{ role: string; path: string; objects: SqlObject[] }>(OBJECTS, [
    only('relation', 'string'),
    only('relation', 'number'),
    only('function', 'string'),
    only('function', 'number'),
    only('type', 'string'),
    LISTS_LABELS,
  ]);
  const [{ role = '', path = '', objects = [] } = {}] = rows;
  return new SqlObjects(objects, parseSearchPath(path, role));
}
