/** Keeps plain data compressed and outside the heap, so that a call can hold something for each Node of a large fleet. */

/** Returns a new copy of the value each time. */
export type Packed<T> = () => T;

export function pack<T>(value: T): Packed<T> {
  const [v8, zlib] = [process.getBuiltinModule("node:v8"), process.getBuiltinModule("node:zlib")];
  // What zlib returns is a view of a much larger buffer, so it is copied.
  const bytes = new Uint8Array(zlib.deflateRawSync(v8.serialize(value), { level: 1 }));
  return () => v8.deserialize(zlib.inflateRawSync(bytes));
}
