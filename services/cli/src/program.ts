import { DURATION_HINT, parseDuration } from '@freshet/model';
import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { tuneGarbageCollection } from './garbage-collection.ts';
import { type Reporting, reportingOn } from './report.ts';

const LOG_LEVELS = ['debug', 'info', 'warn', 'error'];
const MAX_SAMPLE = 10_000;
const LONGEST_TIMEOUT_MS = 86_400_000;

/** Each command is imported when it is called: loading them all takes longer than most of them run. */
export function createProgram(): Command {
  const program = new Command('freshet')
    .description('Keeps Redis true to Postgres.')
    .version(manifest.version)
    .option('-c, --config <file>', 'the configuration', 'freshet.yaml')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  declareRunning(program);
  for (const declare of [declareOperating, declareInspecting, declareMigrating, declareInstalling])
    declare(reportingOn(program));
  return program;
}

function declareRunning(program: Command): void {
  program
    .command('run')
    .description('stream changes from Postgres and delete their keys from Redis')
    .addOption(new Option('--role <role>', 'run one role only; needs Kafka').choices(['relay', 'worker']))
    .option('--no-create', 'create no publication, slot or topic')
    .addOption(new Option('--log-level <level>').choices(LOG_LEVELS).default('info').env('FRESHET_LOG_LEVEL'))
    .action(async (options) => {
      tuneGarbageCollection();
      const { run } = await import('./commands/run.ts');
      await run(program.opts().config, options);
    });
}

function declareOperating(reporting: Reporting): void {
  const operating: Reporting = (name, load) =>
    reporting(name, load)
      .option('--url <url>', "a running Freshet's admin address, in place of the configuration")
      .addOption(new Option('--token <token>', 'its admin.token').env('FRESHET_TOKEN'));

  operating('warm', () => import('./commands/warm.ts'))
    .description('fill caches ahead of their readers')
    .argument('[cache...]', 'default: those with a "warm" section, or else all that can be filled')
    .option('--release <id>', 'warm once for this release, however many callers name it')
    .option('--force', 'warm again for a release that is done')
    .option('--wait', 'show progress, and exit with 1 unless the warmup completes')
    .addOption(timeoutOption('how long to wait', '1h'))
    .addOption(
      new Option('--cancel <warmup>', 'stop the warmup with this id').conflicts(['release', 'force', 'wait']),
    );

  operating('sync', () => import('./commands/sync.ts'))
    .description('wait until all that was committed before now is invalidated')
    .argument('[cache...]', 'wait only for these; default: all')
    .addOption(timeoutOption('when to give up', '30s'));

  operating('invalidate', () => import('./commands/invalidate.ts'))
    .description('delete keys by hand')
    .argument('[cache]')
    .argument('[column=value...]', 'a value for each placeholder')
    .option('--all', 'sweep the whole cache')
    .addOption(new Option('--key <key>', 'delete this one key, in place of a row').conflicts('all'));

  operating('explain', () => import('./commands/explain.ts'))
    .description("show a key's cache and age, whether it is stale, and what invalidated it")
    .argument('<key>');

  operating('status', () => import('./commands/status.ts')).description('show the state of the pipeline');
}

function declareInspecting(reporting: Reporting): void {
  reporting('audit', () => import('./commands/audit.ts'))
    .description('compare cached entries with their query, and exit with 1 if any is stale')
    .argument('[cache...]', 'default: all that have a query')
    .option('--repair', 'delete the entries that differ')
    .option('--sample <keys>', 'check this many per cache, not all', sampleSize)
    .addOption(timeoutOption('how long to wait for the watermark', '10s'));
}

function declareMigrating(reporting: Reporting): void {
  reporting('unpublish', () => import('./commands/publication.ts'))
    .description('take tables out of the publication for a migration, and suspend their caches')
    .argument('<table...>')
    .option('--force', 'even if another slot may be reading the publication');

  reporting('publish', () => import('./commands/publication.ts'))
    .description('put them back, which sweeps their caches')
    .argument('[table...]', 'default: all that are out');
}

function declareInstalling(reporting: Reporting): void {
  reporting('init', () => import('./commands/init.ts'))
    .description("write a starting configuration from the database's tables")
    .option('--postgres <url>', 'default: $DATABASE_URL')
    .option('--redis <url>', 'default: $REDIS_URL')
    .option('--force', 'replace the file if it exists');

  reporting('doctor', () => import('./commands/doctor.ts'))
    .description('check Postgres, Redis and Kafka against the configuration, and print each fix')
    .addOption(
      new Option('--role <role>', "check Kafka's rights for one role only").choices(['relay', 'worker']),
    )
    .option('--no-create', 'check what "run --no-create" needs');

  reporting('setup', () => import('./commands/setup.ts'))
    .description('create the publication, the slot and the topic ahead of time')
    .option('--print', 'change nothing, and print the SQL and grants for an administrator')
    .option(
      '--grant-to <role>',
      'with --print: the role that Freshet will log in as, if not that of postgres.url',
    );

  reporting('teardown', () => import('./commands/teardown.ts'))
    .description("drop the slot, the publication and Freshet's own keys")
    .option('-y, --yes', 'do not ask');
}

function sampleSize(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > MAX_SAMPLE)
    throw new InvalidArgumentError(`It must be from 1 to ${MAX_SAMPLE}.`);
  return Number(text);
}

function timeoutOption(description: string, byDefault: string): Option {
  return new Option('--timeout <duration>', description)
    .argParser(timeout)
    .default(timeout(byDefault), byDefault);
}

function timeout(text: string): number {
  const ms = parseDuration(text);
  if (!ms || ms > LONGEST_TIMEOUT_MS)
    throw new InvalidArgumentError(`It must be ${DURATION_HINT}, up to 24h.`);
  return ms;
}
