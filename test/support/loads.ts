/** A leased cache on the column `k` of a table `t`. */
export const cacheOf = (name, options = {}) => ({
  mode: 'leased',
  table: 't',
  key: `${name}:{k}`,
  ...options,
});

/** Each read's value, or its error's code. */
export const outcomes = async (reads) =>
  (await Promise.allSettled(reads)).map(({ value, reason }) => reason?.code ?? value);
