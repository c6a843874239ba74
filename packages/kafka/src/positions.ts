export interface TopicPartition {
  topic: string;
  partition: number;
}

/** The offset of the next message to read. */
export interface Position extends TopicPartition {
  offset: bigint;
}

export interface IncomingMessage extends TopicPartition {
  offset: bigint;
  key: Buffer | null;
  value: Buffer | null;
}

/** The next message of a partition is no longer in the log. */
export class OffsetOutOfRangeError extends Error {}
