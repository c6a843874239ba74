import type { KafkaConfig } from '@freshet/model';
import type { Admin } from 'kafkajs';
import { withAdmin } from './admin.ts';
import { hasErrorType } from './client.ts';
import { kafkajs } from './kafkajs-internals.ts';

const SETTINGS = [
  'retention.ms',
  'retention.bytes',
  'cleanup.policy',
  'min.insync.replicas',
  'unclean.leader.election.enable',
] as const;

export interface TopicSettings {
  partitions: number;
  /** Of the partition that has the fewest. */
  replicas: number;
  /** Undefined if this user may not read them. */
  settings: Partial<Record<(typeof SETTINGS)[number], string>> | undefined;
}

/** Only the topics that exist are in the result. */
export function readTopicSettings(
  config: KafkaConfig,
  wanted: string[],
): Promise<{ brokers: number; topics: Map<string, TopicSettings> }> {
  return withAdmin(config, async (admin) => {
    const existing = new Set(await admin.listTopics());
    const names = wanted.filter((topic) => existing.has(topic));
    const metadata = names.length > 0 ? (await admin.fetchTopicMetadata({ topics: names })).topics : [];
    const topics = new Map<string, TopicSettings>();
    for (const { name, partitions } of metadata) {
      topics.set(name, {
        partitions: partitions.length,
        replicas: Math.min(...partitions.map(({ replicas }) => replicas.length)),
        settings: await settingsOf(admin, name),
      });
    }
    return { brokers: (await admin.describeCluster()).brokers.length, topics };
  });
}

async function settingsOf(admin: Admin, name: string): Promise<TopicSettings['settings']> {
  try {
    const { resources } = await admin.describeConfigs({
      includeSynonyms: false,
      resources: [{ type: kafkajs().ConfigResourceTypes.TOPIC, name, configNames: [...SETTINGS] }],
    });
    const entries = resources[0]?.configEntries ?? [];
    return Object.fromEntries(entries.map(({ configName, configValue }) => [configName, configValue]));
  } catch (error) {
    if (hasErrorType(error, 'TOPIC_AUTHORIZATION_FAILED')) return undefined;
    throw error;
  }
}
