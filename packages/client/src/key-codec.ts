import type { Cache } from '@freshet/model';
import type { KeyColumn } from '@freshet/query';
import { FreshetError } from './errors.ts';
import type { AnyId } from './types/caches.ts';
import { type FormatName, isInFormat, mayBeMarked } from './values/formats.ts';
import type { Standing, Watched } from './watch/standing.ts';

const MAX_KEY_CHARACTERS = 8192;

/**
 * Not an object literal. Those of misses live long, and V8 would then put those of hits into the old generation too,
 * which costs a hit an eighth of its time.
 */
export class Request {
  readonly id: AnyId;
  /** In the order of the cache's columns. */
  readonly values: string[];
  readonly key: string;
  /** False if no change would delete the key, or other values spell it too. It is then neither read nor stored. */
  readonly cacheable: boolean;
  /** False while a query's column types are unknown, so that the spelling may not be Postgres's. */
  readonly spelledRight: boolean;
  /** The cache's, when the key was spelled. */
  readonly standing: Standing;
  /** It is not cacheable under any standing, since it must see a commit that the pipeline has yet to deal with. */
  readonly isDirect: boolean = false;

  constructor(
    id: AnyId,
    values: string[],
    key: string,
    cacheable: boolean,
    spelledRight: boolean,
    standing: Standing,
  ) {
    this.id = id;
    this.values = values;
    this.key = key;
    this.cacheable = cacheable;
    this.spelledRight = spelledRight;
    this.standing = standing;
  }
}

export const direct = (request: Request): Request => ({ ...request, cacheable: false, isDirect: true });

/** Turns what callers pass into keys, spelled as the change stream will spell them. */
export class KeyCodec {
  /** That of the cache's handles. An entry in another is a miss. */
  format: FormatName | undefined;
  readonly #cache: Cache;
  readonly #watched: Watched;
  readonly #keyColumns: () => KeyColumn[] | undefined;
  readonly #render: (values: string[]) => string | undefined;

  constructor(cache: Cache, watched: Watched, keyColumns: () => KeyColumn[] | undefined) {
    this.#watched = watched;
    this.#cache = cache;
    this.#keyColumns = keyColumns;
    this.#render = cache.templates[0].renderer(cache.columns);
  }

  /** Always a new object, since the caller may reuse its own before the loader runs. */
  id(given: unknown): AnyId {
    const { columns } = this.#cache;
    if (typeof given === 'object' && given !== null && !(given instanceof Date)) return { ...given };
    if (given === undefined && columns.length === 0) return {};
    if (columns.length !== 1) throw this.#invalid(`it takes { ${columns.join(', ')} }`);
    // Several times faster than a computed key in a literal.
    const id: AnyId = {};
    id[columns[0] as string] = given;
    return id;
  }

  /** The value of an id that is one string or integer, unchecked. */
  plainValue(given: unknown): string | number | undefined {
    const value = typeof given === 'object' ? (given as AnyId | null)?.[this.#cache.columns[0] ?? ''] : given;
    if (typeof value === 'string') return value;
    return Number.isSafeInteger(value) ? (value as number) : undefined;
  }

  request(id: AnyId): Request {
    const { columns, templates, query } = this.#cache;
    const types = this.#keyColumns();
    const values = new Array<string>(columns.length);
    for (let index = 0; index < columns.length; index++) {
      const column = columns[index] as string;
      values[index] = this.#spell(column, id[column], types?.[index]);
    }
    const { standing } = this.#watched;
    const isValid = this.#respell(id, values, standing);
    const key = this.#render(values) ?? '';
    if (key.length > MAX_KEY_CHARACTERS)
      throw this.#invalid(`the key is longer than ${MAX_KEY_CHARACTERS} characters`);
    const cacheable =
      isValid && !standing.bypassed && (columns.length < 2 || templates[0].isUnambiguous(columns, values));
    return new Request(id, values, key, cacheable, !query || types !== undefined, standing);
  }

  /** False once the cache's standing has changed. Nothing may then be kept for the request. */
  isCurrent(request: Request): boolean {
    return request.standing === this.#watched.standing;
  }

  /** The same id under the present standing. */
  renew(request: Request): Request {
    if (this.isCurrent(request)) return request;
    const renewed = this.request({ ...request.id });
    return request.isDirect ? direct(renewed) : renewed;
  }

  /** False for another format. Where only a row can tell a column's spelling, also if there is none, or it has another. */
  fits({ key, values, standing: { spellings } }: Request, value: unknown): boolean {
    if (!isInFormat(this.format ?? 'json', value)) return false;
    for (let index = 0; spellings && index < spellings.length; index++) {
      if (spellings[index]?.exact) continue;
      if (value === null) return false;
      const printed = (value as AnyId)[this.#cache.columns[index] as string];
      if (typeof printed !== 'string' || printed === values[index]) continue;
      // A filter such as `lower` may give both spellings one key.
      if (this.#render(values.with(index, printed)) !== key) return false;
    }
    return true;
  }

  /** The same, and parses only if it must. */
  fitsJson(request: Request, json: string): boolean {
    const isExact = request.standing.spellings?.every(({ exact }) => exact) ?? true;
    const isJson = (this.format ?? 'json') === 'json' && !mayBeMarked(json);
    return (isExact && isJson) || this.fits(request, JSON.parse(json));
  }

  /**
   * Spells `values` as Postgres does, and mostly `id` too: a loader that looks for "07" among its rows would find
   * none, and that answer would be stored for 7. False if some value has no known spelling.
   */
  #respell(id: AnyId, values: string[], { spellings }: Standing): boolean {
    for (let index = 0; spellings && index < spellings.length; index++) {
      const spelled = spellings[index]?.spell(values[index] as string);
      if (spelled === undefined) return false;
      if (spelled === values[index]) continue;
      values[index] = spelled;
      if (!spellings[index]?.keyOnly) id[this.#cache.columns[index] as string] = spelled;
    }
    return true;
  }

  #spell(column: string, value: unknown, keyColumn: KeyColumn | undefined): string {
    const text = this.#text(column, value);
    const canonical = keyColumn?.type.canonical ? keyColumn.type.canonical(text) : text;
    if (canonical === undefined)
      throw this.#invalid(`"${column}" is not a valid ${keyColumn?.type.sql.replace('int8', 'integer')}`);
    return canonical;
  }

  #text(column: string, value: unknown): string {
    switch (typeof value) {
      case 'string':
        return value;
      case 'bigint':
        return String(value);
      case 'boolean':
        return value ? 't' : 'f';
      case 'number':
        if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
        throw this.#invalid(
          `"${column}" is NaN or beyond 2^53, where numbers are rounded; pass a string or a bigint`,
        );
      default:
        throw this.#invalid(`"${column}" must be a string, number, bigint or boolean`);
    }
  }

  #invalid(reason: string): FreshetError {
    return new FreshetError('FRESHET_INVALID_KEY', `Cache "${this.#cache.name}": ${reason}.`);
  }
}
