import { join } from 'node:path';
import { launch } from './launch.ts';
import { debeziumJars, findJava, prepareJvm, writeProperties } from './local/kafka-jars.ts';
import { processRunner } from './local/runner.ts';
import { scratchFolder } from './owned.ts';
import { freePort } from './ports.ts';

const JSON_CONVERTER = 'org.apache.kafka.connect.json.JsonConverter';

export interface DebeziumOptions {
  /** A broker's `host:port`. */
  kafka: string;
  /** Overrides for the Connect worker's properties. */
  settings?: Record<string, string>;
  /** Added after the defaults, which favour a quick start over speed. */
  jvmArguments?: string[];
}

/** One Kafka Connect worker, as a local process, that runs any number of Debezium Postgres connectors. */
export interface Debezium {
  /** Of Connect's REST interface. */
  readonly url: string;
  readonly pid: number | undefined;
  /** `name` is also the topic prefix, the slot and the publication. The slot becomes active soon after. */
  addConnector(name: string, databaseUrl: string, settings?: Record<string, string>): Promise<void>;
  removeConnector(name: string): Promise<void>;
  output(): string;
  stop(): Promise<void>;
}

export async function startDebezium({
  kafka,
  settings,
  jvmArguments = [],
}: DebeziumOptions): Promise<Debezium> {
  const java = findJava();
  const jars = await debeziumJars();
  const folder = scratchFolder('connect');
  const url = `http://127.0.0.1:${await freePort()}`;
  writeProperties(join(folder.path, 'worker.properties'), {
    'bootstrap.servers': kafka,
    listeners: url,
    'key.converter': JSON_CONVERTER,
    'value.converter': JSON_CONVERTER,
    'offset.storage.file.filename': 'offsets',
    // The default also scans every class of every jar.
    'plugin.discovery': 'service_load',
    ...settings,
  });
  const main = ['org.apache.kafka.connect.cli.ConnectStandalone', 'worker.properties'];
  const runner = processRunner(folder, java, [...prepareJvm(folder.path, jars), ...jvmArguments, ...main]);
  const call = async (method: string, path: string, body?: object): Promise<void> => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`Kafka Connect answered ${response.status}: ${text}`);
  };
  const patience = { timeoutMs: 150_000, intervalMs: 200 };
  const { stop } = await launch('Kafka Connect', url, runner, () => call('GET', '/health'), patience);
  return {
    url,
    pid: runner.current()?.child.pid,
    addConnector: async (name, databaseUrl, overrides) => {
      const config = { ...connectorSettings(name, new URL(databaseUrl)), ...overrides };
      await call('POST', '/connectors', { name, config });
    },
    removeConnector: (name) => call('DELETE', `/connectors/${encodeURIComponent(name)}`),
    output: () => runner.current()?.output() ?? '',
    stop,
  };
}

function connectorSettings(name: string, database: URL): Record<string, string> {
  return {
    'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
    'plugin.name': 'pgoutput',
    'database.hostname': database.hostname,
    'database.port': database.port,
    'database.user': decodeURIComponent(database.username),
    'database.password': decodeURIComponent(database.password),
    'database.dbname': decodeURIComponent(database.pathname.slice(1)),
    'topic.prefix': name,
    'slot.name': name,
    'publication.name': name,
    'snapshot.mode': 'no_data',
    'topic.creation.default.partitions': '1',
    'topic.creation.default.replication.factor': '1',
  };
}
