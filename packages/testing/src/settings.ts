import type { PostgresOptions, RedisOptions } from './server.ts';

export const KAFKA_VERSION = '4.1.2';
export const DEBEZIUM_VERSION = '3.4.3.Final';

export function postgresArguments({ settings }: PostgresOptions): string[] {
  const defaults = {
    wal_level: 'logical',
    max_replication_slots: '64',
    max_wal_senders: '64',
    max_connections: '200',
    fsync: 'off',
  };
  return Object.entries({ ...defaults, ...settings }).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
}

export function redisArguments({ settings }: RedisOptions): string[] {
  return Object.entries({ save: '', ...settings }).flatMap(([name, value]) => [`--${name}`, value]);
}

/** One KRaft node that is both broker and controller. */
export function kafkaProperties(host: string, port: number, controllerPort: number): Record<string, string> {
  return {
    'process.roles': 'broker,controller',
    'node.id': '1',
    listeners: `PLAINTEXT://${host}:${port},CONTROLLER://127.0.0.1:${controllerPort}`,
    'advertised.listeners': `PLAINTEXT://127.0.0.1:${port}`,
    'controller.listener.names': 'CONTROLLER',
    'controller.quorum.voters': `1@127.0.0.1:${controllerPort}`,
    // With the default of 3, no consumer group can ever form on one broker, and no transaction begin.
    'offsets.topic.replication.factor': '1',
    'offsets.topic.num.partitions': '1',
    'transaction.state.log.replication.factor': '1',
    'transaction.state.log.min.isr': '1',
    'transaction.state.log.num.partitions': '1',
    'group.initial.rebalance.delay.ms': '0',
    'auto.create.topics.enable': 'false',
  };
}

export interface BrokerPorts {
  clients: number;
  /** Where clients are told to connect, which may be a proxy in front of `clients`. */
  advertised: string;
  brokers: number;
  controller: number;
}

/** One of several KRaft nodes on this machine, each both broker and controller. */
export function clusteredKafkaProperties(own: BrokerPorts, all: BrokerPorts[]): Record<string, string> {
  const base = kafkaProperties('127.0.0.1', own.clients, own.controller);
  const internal = `BROKERS://127.0.0.1:${own.brokers}`;
  const copies = Math.min(3, all.length);
  return {
    ...base,
    'node.id': String(all.indexOf(own) + 1),
    listeners: `${base.listeners},${internal}`,
    'advertised.listeners': `PLAINTEXT://${own.advertised},${internal}`,
    'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,BROKERS:PLAINTEXT,CONTROLLER:PLAINTEXT',
    'inter.broker.listener.name': 'BROKERS',
    'controller.quorum.voters': all.map(({ controller }, at) => `${at + 1}@127.0.0.1:${controller}`).join(),
    'offsets.topic.replication.factor': String(copies),
    'min.insync.replicas': String(Math.max(1, copies - 1)),
    // So that an outage of a few seconds moves a broker's partitions to the others.
    'broker.session.timeout.ms': '4000',
    'broker.heartbeat.interval.ms': '500',
  };
}
