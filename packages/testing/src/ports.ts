import { randomInt } from 'node:crypto';
import getPort from 'get-port';

// All are below the ports that the system hands out, or a connection could take one while its server is not listening.

const freeBetween = (from: number, to: number): Promise<number> =>
  getPort({ host: '127.0.0.1', port: Array.from({ length: 20 }, () => randomInt(from, to)) });

export const freePort = (): Promise<number> => freeBetween(25_000, 32_768);

/** A Cluster's bus listens 10,000 above this, where no other server is put. */
export const freeNodePort = (): Promise<number> => freeBetween(10_000, 15_000);
