import { generationTag, spellValue, type TagColumn, tableTag, valueTag } from '@freshet/model';
import type { Tracking } from '../catalog/facts.ts';
import type { Relation, RowChange, Tuple } from './pgoutput.ts';

/** Past this many tags of one table in one transaction, its generation stands for them all. */
const MAX_TAGS_PER_TABLE = 10_000;

/** A tracked table, fitted to one version of one of its leaves. */
export interface Tagger {
  tracking: Tracking;
  columns: (TagColumn & { at: number })[];
  /** The places in `columns` of a row key that has several. */
  rowKey: number[] | undefined;
  ignored: Set<number>;
  /** False if the leaf had other columns, or logged less, than the catalog says now. */
  fits: boolean;
}

export function fitTagger(tracking: Tracking, relation: Relation): Tagger {
  const positionOf = (name: string): number => relation.columns.findIndex((column) => column.name === name);
  const columns = tracking.columns.map((column) => ({ ...column, at: positionOf(column.name) }));
  const { rowKey, ignoreColumns } = tracking;
  return {
    tracking,
    columns,
    rowKey:
      rowKey.length > 1
        ? rowKey.map((name) => columns.findIndex((column) => column.name === name))
        : undefined,
    ignored: new Set(ignoreColumns.map(positionOf)),
    fits: columns.every(({ at, logged }) => at >= 0 && (!logged || relation.columns[at]?.logged)),
  };
}

/** Turns a transaction's changed rows into tags, each once. */
export class TagDecoder {
  readonly #report: (tag: string) => void;
  /** By table, its tags in this transaction, or null once its generation has gone. */
  #reported = new Map<number, Set<string> | null>();

  constructor(report: (tag: string) => void) {
    this.#report = report;
  }

  begin(): void {
    // Not `clear`, which allocates in the heap's old generation, and keeps the entries until a full collection.
    if (this.#reported.size > 0) this.#reported = new Map();
  }

  row(tagger: Tagger, { before, after, changed, garbled }: RowChange): void {
    const { tracking, columns, ignored, fits } = tagger;
    if (changed && ignored.size > 0 && changed.every((at) => ignored.has(at))) return;
    const reported = this.#reportedOf(tracking.table);
    if (!reported) return;
    const isKnown =
      fits &&
      reported.size < MAX_TAGS_PER_TABLE &&
      !garbled?.some((position) => columns.some(({ at }) => at === position)) &&
      (!before || this.#tuple(tagger, reported, before, undefined)) &&
      (!after || this.#tuple(tagger, reported, after, before));
    if (!isKnown) this.unknownRows(tracking.table);
  }

  unknownRows(table: number): void {
    if (this.#reported.get(table) !== null) this.#report(generationTag(table));
    this.#reported.set(table, null);
  }

  #reportedOf(table: number): Set<string> | null {
    let reported = this.#reported.get(table);
    if (reported === undefined) {
      reported = new Set();
      this.#reported.set(table, reported);
      this.#report(tableTag(table));
    }
    return reported;
  }

  /** False if a value is unknown. An unchanged TOASTed one is sent with the old row only, and only if it is logged. */
  #tuple(
    { tracking, columns, rowKey }: Tagger,
    reported: Set<string>,
    tuple: Tuple,
    before: Tuple | undefined,
  ): boolean {
    const values: string[] = [];
    for (const [place, { name, kind, at }] of columns.entries()) {
      const text = tuple[at] === undefined ? (before?.[at] ?? undefined) : tuple[at];
      if (text === null) continue;
      const value = text === undefined ? undefined : spellValue(kind, text);
      if (value === undefined) return false;
      values[place] = value;
      this.#add(reported, valueTag(tracking.table, [name], [value]));
    }
    if (rowKey)
      this.#add(
        reported,
        valueTag(
          tracking.table,
          tracking.rowKey,
          rowKey.map((place) => values[place] ?? ''),
        ),
      );
    return true;
  }

  #add(reported: Set<string>, tag: string): void {
    if (reported.size < reported.add(tag).size) this.#report(tag);
  }
}
