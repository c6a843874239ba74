import { performance } from 'node:perf_hooks';
import { isResult } from '@freshet/model';
import { parseJson } from '@freshet/runtime';
import { parseEntry } from '@freshet/store';
import { describeSubject, describeTagId } from '@freshet/track';
import type { CacheState } from '../cache-state.ts';
import type { Request } from '../key-codec.ts';
import type { Explanation } from '../types/functions.ts';
import { takes } from '../watch/standing.ts';
import { asSentence, type Run } from './run.ts';

const MAX_NAMED = 5;

/** `run` is one that was made for this, and has stored nothing. */
export async function explain(
  state: CacheState,
  request: Request,
  { recording, reason }: Run,
): Promise<Explanation> {
  const { cached, words } = await describeEntry(state, request, recording).catch(() => ({
    cached: false,
    words: 'Its entry cannot be read.',
  }));
  const { statements = [], tags = new Map<string, string>() } = recording.explained ?? {};
  const fate = reason
    ? `A result is not stored, because ${reason}`
    : `A result goes at its ttl, or with a change to ${list([...tags.values()], '; or ')}`;
  return {
    key: request.key,
    cached,
    summary: `${words} ${asSentence(fate)}`,
    ...(reason && { reason: asSentence(reason) }),
    statements,
  };
}

async function describeEntry(
  { context }: CacheState,
  { key, standing }: Request,
  recording: Run['recording'],
): Promise<{ cached: boolean; words: string }> {
  const entry = parseEntry((await context.redis.get(key)) ?? '');
  const stored = entry && takes(standing, entry) ? parseJson(entry.json) : undefined;
  if (!entry || !isResult(stored)) return { cached: false, words: 'It has no entry.' };
  const { index } = await recording.analyser();
  const causes = [
    ...stored.versions.flatMap(([subject, version]) =>
      index.versionOf(subject) === version ? [] : describeSubject(index, subject),
    ),
    ...(await recording.tracker.findChanged(stored)).map(
      (tag) => recording.explained?.tags.get(tag) ?? describeTagId(index, tag),
    ),
  ];
  if (causes.length > 0)
    return { cached: false, words: `Its entry is out of date, after a change to ${list(causes, '; and ')}.` };
  const leftMs = entry.freshUntil - context.redis.clockAt(performance.now());
  if (leftMs <= 0) return { cached: false, words: 'Its entry is past its ttl.' };
  return {
    cached: true,
    words: `Its entry lives for another ${Math.ceil(leftMs / 1000)} s, since nothing that it read has changed.`,
  };
}

function list(items: string[], separator: string): string {
  const distinct = [...new Set(items)];
  const more = distinct.length > MAX_NAMED ? [`${distinct.length - MAX_NAMED} more`] : [];
  return [...distinct.slice(0, MAX_NAMED), ...more].join(separator);
}
