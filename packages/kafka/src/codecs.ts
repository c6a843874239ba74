import { createRequire } from 'node:module';
import { Decompress } from 'fzstd';
import { kafkajs } from './kafkajs-internals.ts';

const MAX_BATCH_BYTES = 256 * 1024 * 1024;
// Java clients frame Snappy in blocks after this header. librdkafka sends one bare block.
const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

const require = createRequire(import.meta.url);

function snappy(input: Buffer): Buffer {
  const { uncompress }: { uncompress(block: Buffer, maxLength: number): Buffer } = require('snappyjs');
  if (!input.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return uncompress(input, MAX_BATCH_BYTES);
  const blocks: Buffer[] = [];
  let room = MAX_BATCH_BYTES;
  for (let at = XERIAL_HEADER_BYTES; at < input.length; ) {
    const end = at + 4 + input.readUInt32BE(at);
    const block = uncompress(input.subarray(at + 4, end), room);
    blocks.push(block);
    room -= block.length;
    at = end;
  }
  return Buffer.concat(blocks);
}

// LZ4 cannot expand more than 255 times. The library is prebuilt native code, so it is loaded on first use.
async function lz4(input: Buffer): Promise<Buffer> {
  return (await import('lz4-napi')).decompressFrameSync(input);
}

function zstd(input: Buffer): Buffer {
  const blocks: Uint8Array[] = [];
  let bytes = 0;
  new Decompress((block) => {
    bytes += block.length;
    if (bytes > MAX_BATCH_BYTES) throw new Error(`a zstd batch holds more than ${MAX_BATCH_BYTES} bytes`);
    blocks.push(block);
  }).push(input, true);
  return Buffer.concat(blocks);
}

/** kafkajs knows only gzip. Freshet writes no compressed batch, so these only read. */
export function registerCodecs(): void {
  const { CompressionCodecs, CompressionTypes } = kafkajs();
  CompressionCodecs[CompressionTypes.Snappy] = () => ({ decompress: snappy });
  CompressionCodecs[CompressionTypes.LZ4] = () => ({ decompress: lz4 });
  CompressionCodecs[CompressionTypes.ZSTD] = () => ({ decompress: zstd });
}
