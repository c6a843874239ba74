import { createRequire } from 'node:module';
import { connect } from 'node:net';
import kafkajs from 'kafkajs';

const queue = createRequire(import.meta.url)('kafkajs/src/network/requestQueue').prototype;
const schedule = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) schedule.call(this);
};
const socketFactory = ({ host, port, onConnect }) => connect({ host, port }, onConnect).setNoDelay(true);

/** kafkajs with the two mends that Freshet gives it: no timer that spins while idle, and no Nagle delay. */
export const mendedKafka = (broker) =>
  new kafkajs.Kafka({ brokers: [broker], socketFactory, logLevel: kafkajs.logLevel.WARN });
