import { queuePrefix, type Redis } from '@freshet/store';
import { Job, type JobJson, Queue, type QueueOptions } from 'bullmq';

export const QUEUE_NAMES = ['second-deletes', 'rebuilds', 'warmups'] as const;
export type QueueName = (typeof QUEUE_NAMES)[number];
export type Queues = Record<QueueName, Queue>;

/** A second delete never changes, and a worker that remembers it would spell its rows in JSON a second time. */
class SecondDeleteJob extends Job {
  #json: JobJson | undefined;

  override asJSON(): JobJson {
    this.#json ??= super.asJSON();
    return this.#json;
  }
}

class SecondDeleteQueue extends Queue {
  protected override get Job(): typeof Job {
    return SecondDeleteJob as typeof Job;
  }
}

/** With `readOnly`, opening it writes nothing. */
export function openQueue(redis: Redis, project: string, name: QueueName, { readOnly = false } = {}): Queue {
  const options: QueueOptions = {
    connection: redis,
    prefix: queuePrefix(project),
    skipVersionCheck: true,
    skipMetasUpdate: readOnly,
    streams: { events: { maxLen: 100 } },
  };
  const queue = name === 'second-deletes' ? new SecondDeleteQueue(name, options) : new Queue(name, options);
  // The connection reports its own errors.
  queue.on('error', () => {});
  return queue;
}

const opened = new WeakMap<Redis, Queues>();

/** The queues as seen over one connection. Opening them writes nothing, and they end with it. */
export function queuesOn(redis: Redis, project: string): Queues {
  const open = (name: QueueName): [QueueName, Queue] => [
    name,
    openQueue(redis, project, name, { readOnly: true }),
  ];
  const queues = opened.get(redis) ?? (Object.fromEntries(QUEUE_NAMES.map(open)) as Queues);
  opened.set(redis, queues);
  return queues;
}
