/** Keeps data outside the heap, so that a call can hold something for each Node of a large fleet. */

/** Returns a new copy of the value each time. */
export type Packed<T> = () => T;

/** Compressing costs more than planning a Node does, so it is only for values that would add up to too much. */
const MAX_PLAIN_BYTES = 8192;

/** For data that holds Maps. */
export function pack<T>(value: T): Packed<T> {
  const { serialize, deserialize } = process.getBuiltinModule("node:v8");
  const read = keep(serialize(value));
  return () => deserialize(read());
}

/** Several times as fast, for data that came from JSON. */
export function packJson<T>(value: T): Packed<T> {
  const read = keep(Buffer.from(JSON.stringify(value)));
  return () => JSON.parse(read().toString());
}

function keep(bytes: Buffer): () => Buffer {
  const zlib = process.getBuiltinModule("node:zlib");
  const isLarge = bytes.length > MAX_PLAIN_BYTES;
  // Either may be a view of a much larger buffer, so it is copied.
  const kept = Buffer.from(new Uint8Array(isLarge ? zlib.deflateRawSync(bytes, { level: 1 }) : bytes).buffer);
  return () => (isLarge ? zlib.inflateRawSync(kept) : kept);
}
