import { expect, test } from 'vitest';
import { freeNodePort, freePort } from './ports.ts';

const many = (pick) => Promise.all(Array.from({ length: 50 }, pick));

test("the ports of a Cluster's buses lie apart from all others", async () => {
  const [nodes, others] = [await many(freeNodePort), await many(freePort)];
  const buses = nodes.map((port) => port + 10_000);
  expect(Math.max(...nodes)).toBeLessThan(Math.min(...buses));
  expect(Math.max(...buses)).toBeLessThan(Math.min(...others));
});
