import { performance } from 'node:perf_hooks';
import type { Cache, Dependencies } from '@freshet/model';
import { deferred } from '@freshet/runtime';
import type { Needs } from '@freshet/track';
import type { ExplainedStatement } from '../types/functions.ts';
import type { Analyser } from './analyser.ts';
import type { Tracker } from './tracker.ts';

/** Past this many, further statements take their tables' tags. */
const MAX_ROW_TAGS = 1000;
/** With those of nested calls, and of tables. */
const MAX_TAGS = 5000;
/** Those that `freshet explain` shows. */
const MAX_STATEMENTS = 20;

/** What one run of a tracked function has read. */
export class Recording implements Needs {
  readonly tracker: Tracker;
  /** Whether the functions that it calls must run too. Their entries may be older than its `maxStaleness` allows. */
  readonly readsDirectly: boolean;
  /** Set for `explain`, which takes no stamps and lists the statements. */
  readonly explained: { statements: ExplainedStatement[]; tags: Map<string, string> } | undefined;
  readonly stamps = new Map<string, string>();
  readonly versions = new Map<string, string>();
  /** Other runs whose statements may have been sent on its behalf. */
  readonly lenders = new Set<Recording>();
  /** The scopes of the functions that it has called, each with a function's name. */
  readonly nestedScopes = new Map<unknown, string>();
  readonly #unshareable = deferred<undefined>();
  /** Resolves if it turns out, before the run has ended, that no other caller can have its result. */
  readonly unshareable: Promise<undefined> = this.#unshareable.promise;
  readonly beganAt: number = performance.now();
  endedAt: number | undefined;
  scope: string | undefined;
  clock: string | undefined;
  /** Why nothing that rests on this run can be cached, as a clause. */
  refusal: string | undefined;
  /** Statements, checkouts and nested calls that have yet to be answered. */
  pending = 0;
  /** Grows whenever it may have been given rows. */
  answers = 0;
  /** Whether the database itself seems to have failed. */
  sawOutage = false;
  /** How long its stamps must last. */
  readonly #keptMs: number;
  readonly #cache: Cache;
  /** By id. */
  readonly #statements = new Set<string>();
  #caller: Recording | undefined;
  #analyser: Promise<Analyser> | undefined;

  constructor(
    tracker: Tracker,
    cache: Cache,
    { caller, explains = false }: { caller?: Recording | undefined; explains?: boolean },
  ) {
    const { expiry, loadTimeoutMs, maxStalenessMs } = cache;
    this.#cache = cache;
    this.#caller = caller;
    const { ttlMs, jitter, staleIfErrorMs } = expiry;
    this.tracker = tracker;
    this.#keptMs = Math.ceil(
      ttlMs + ('ms' in jitter ? jitter.ms : ttlMs * jitter.ratio) + staleIfErrorMs + loadTimeoutMs,
    );
    this.readsDirectly = explains || maxStalenessMs !== undefined;
    this.explained = explains ? { statements: [], tags: new Map() } : undefined;
  }

  get room(): number {
    return Math.max(0, MAX_ROW_TAGS - this.stamps.size);
  }

  get dependencies(): Dependencies {
    const { stamps, versions, clock } = this;
    return {
      tags: [...stamps.keys()],
      stamps: [...stamps.values()],
      versions: [...versions],
      clock,
      statements: [...this.#statements],
    };
  }

  /** The same for the whole run. */
  analyser(): Promise<Analyser> {
    this.#analyser ??= this.tracker.currentAnalyser();
    return this.#analyser;
  }

  async stamp(tags: string[]): Promise<void> {
    const wanted = tags.filter((tag) => !this.stamps.has(tag));
    if (wanted.length === 0) return;
    const stamps = await this.tracker.takeStamps(wanted, this.#keptMs);
    for (const tag of wanted) this.addStamp(tag, stamps.get(tag) ?? '');
  }

  addStatement(sql: string): void {
    if (this.#statements.size < MAX_STATEMENTS)
      this.#statements.add(this.tracker.texts.idOf(sql, this.#keptMs));
  }

  refuse(reason: string): void {
    this.refusal ??= reason;
  }

  /** For a run that has been refused. */
  letOthersGo(): void {
    this.#unshareable.resolve(undefined);
    this.#caller?.refuse(String(this.refusal));
    this.#caller?.letOthersGo();
  }

  isWithin(cache: Cache): boolean {
    return this.#cache === cache || (this.#caller?.isWithin(cache) ?? false);
  }

  addStamp(tag: string, stamp: string): void {
    if (this.stamps.size < MAX_TAGS) note(this.stamps, tag, stamp);
    else this.refuse(`it depends on more than ${MAX_TAGS} tags`);
  }

  addNeeds({
    versions,
    scope,
    clock,
  }: Omit<Needs, 'versions'> & { versions: Iterable<[string, string]> }): void {
    for (const [subject, version] of versions) note(this.versions, subject, version);
    this.scope ??= scope;
    this.clock ??= clock;
  }

  addDependencies({ tags, stamps, statements = [], ...needs }: Dependencies): void {
    for (const id of statements.slice(0, MAX_STATEMENTS - this.#statements.size)) this.#statements.add(id);
    for (const [at, tag] of tags.entries()) this.addStamp(tag, stamps[at] ?? '');
    this.addNeeds(needs);
    this.answers++;
  }

  /** For a run whose result this one has used. */
  absorb(other: Recording): void {
    if (other.tracker !== this.tracker) this.refuse('it uses a function of another Freshet client');
    if (other.refusal) this.refuse(other.refusal);
    this.addDependencies(other.dependencies);
    this.scope ??= other.scope;
    for (const [scope, name] of other.nestedScopes) this.nestedScopes.set(scope, name);
  }

  end(): void {
    if (this.endedAt !== undefined) return;
    this.endedAt = performance.now();
    if (this.pending > 0) this.refuse('it returned while one of its statements or calls was still running');
    // The set grows while it is walked.
    for (const lender of this.lenders) {
      if (lender.refusal)
        this.refuse(`it shares a promise with a run that cannot be cached, since ${lender.refusal}`);
      if (lender !== this) this.absorb(lender);
      for (const further of lender.lenders) this.lenders.add(further);
    }
    this.lenders.clear();
    this.#caller = undefined;
  }
}

/** What was read under two different ones cannot be current under either. */
function note(known: Map<string, string>, name: string, value: string): void {
  known.set(name, (known.get(name) ?? value) === value ? value : '');
}
