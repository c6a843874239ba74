/** How much work each benchmark does. The whole of FULL takes about two hours on two cores. */
export const FULL = {
  drain: { runs: 5, warmUp: 20_000, inLarge: 200_000, inSmall: 60_000 },
  cold: { runs: 5, transactions: 600 },
  history: { runs: 3, warmUp: 20_000, inLarge: 200_000, inSmall: 60_000 },
  latency: {
    runs: 5,
    rates: [500, 5000],
    seconds: [20, 10],
    firstSeconds: 5,
    warmUp: 20_000,
    settlingSeconds: 12,
  },
  isolation: { runs: 3, rate: 500, keys: 300_000, settlingSeconds: 12, seconds: 5 },
  memory: { rows: 1_000_000 },
  hits: { runs: 5, keys: 10_000, ms: 1500 },
  tracked: { runs: 3, warmUp: 20_000, operations: 20_000, callRuns: 5, keys: 1000, ms: 500, rows: 120_000 },
  orms: { runs: 3, warmUp: 10_000, operations: 10_000 },
  race: { runs: 3, keys: 200 },
  fills: { runs: 3, keys: 2000, raced: 200, loadMs: [2000, 5000], reads: 200_000 },
  wildcards: { runs: 3, unrelated: 1_000_000, rate: 100, seconds: 4 },
  stampede: { runs: 3, processes: 4, readers: 250 },
  growth: { runs: 5, rows: 10_000_000, rowsForCaches: 5000, wideRows: 3000 },
  writes: { runs: 5, leadInSeconds: 15, seconds: 10 },
  workers: { runs: 3, warmUp: 20_000, rows: 200_000 },
  penetration: { rows: 100_000 },
  warmup: { runs: 3, rows: 1_000_000 },
};

/** One short run of each headline figure, in three minutes. It shows a large change, and no small one. */
export const QUICK = {
  drain: { runs: 1, warmUp: 20_000, inLarge: 100_000, inSmall: 40_000 },
  cold: { runs: 1, transactions: 600 },
  latency: {
    runs: 1,
    rates: [500, 5000],
    seconds: [2, 2],
    firstSeconds: 2,
    warmUp: 20_000,
    settlingSeconds: 3,
    bare: false,
  },
  hits: { runs: 3, keys: 5000, ms: 200 },
  growth: { runs: 1, rowsForCaches: 5000 },
  writes: { runs: 1, leadInSeconds: 1, seconds: 2, bare: false },
};

/** Enough to show that the harness works. Its figures mean nothing. */
export const SMOKE = {
  drain: { runs: 1, warmUp: 2000, inLarge: 5000, inSmall: 1000 },
  cold: { runs: 1, transactions: 10 },
  history: { runs: 1, warmUp: 2000, inLarge: 5000, inSmall: 1000 },
  latency: { runs: 1, rates: [100, 400], seconds: [1, 1], firstSeconds: 1, warmUp: 2000, settlingSeconds: 1 },
  isolation: { runs: 1, rate: 200, keys: 300_000, settlingSeconds: 1, seconds: 1 },
  memory: { rows: 10_000 },
  hits: { runs: 2, keys: 500, ms: 50 },
  tracked: { runs: 1, warmUp: 500, operations: 500, callRuns: 1, keys: 100, ms: 100, rows: 4000 },
  orms: { runs: 1, warmUp: 500, operations: 500 },
  race: { runs: 1, keys: 20 },
  fills: { runs: 1, keys: 100, raced: 10, loadMs: [2000, 2500], reads: 5000 },
  wildcards: { runs: 1, unrelated: 10_000, rate: 50, seconds: 1 },
  stampede: { runs: 2, processes: 2, readers: 20 },
  growth: { runs: 1, rows: 50_000, rowsForCaches: 100, wideRows: 100 },
  writes: { runs: 1, leadInSeconds: 1, seconds: 1 },
  workers: { runs: 1, warmUp: 2000, rows: 20_000 },
  penetration: { rows: 2000 },
  warmup: { runs: 1, rows: 5000 },
};

/** For how long new rounds of warming may begin while a JVM still compiles: for a new broker or side, and before its later runs. */
export const COMPILING = {
  full: { firstSeconds: 90, laterSeconds: 15 },
  quick: { firstSeconds: 0, laterSeconds: 0 },
  smoke: { firstSeconds: 1, laterSeconds: 0 },
};
