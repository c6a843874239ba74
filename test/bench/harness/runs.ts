export const median = (values) => percentile(values, 50);
export const sum = (values) => values.reduce((a, b) => a + b, 0);

export function percentile(values, rank) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil((sorted.length * rank) / 100) - 1)];
}

/**
 * Measures every side once per run, and adds `runs` to each. Each run starts one side further on, and after a
 * full circle the order turns round, so that no side always follows the same other.
 */
export async function interleave(sides, runs, measure) {
  const results = sides.map((side) => ({ ...side, runs: [] }));
  for (let run = 0; run < runs; run++) {
    for (let turn = 0; turn < sides.length; turn++) {
      const isBackwards = Math.floor(run / sides.length) % 2 === 1;
      const side = results[(run + (isBackwards ? sides.length - 1 - turn : turn)) % sides.length];
      if (process.stderr.isTTY) process.stderr.write(`\x1b[K${side.name}, run ${run + 1} of ${runs}\r`);
      side.runs.push(await measure(side, run));
    }
  }
  if (process.stderr.isTTY) process.stderr.write('\x1b[K');
  return results;
}

/** One ratio per run, so that a slow spell of the machine falls on both of its terms. */
export const ratios = (side, other, figure) =>
  side.runs.map((run, index) => figure(run) / figure(other.runs[index]));

export const highest = (sides, figure) =>
  sides.toSorted((a, b) => median(b.runs.map(figure)) - median(a.runs.map(figure)))[0];
