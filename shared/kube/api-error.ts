/** A request that the API server refused or never answered. */
import { DroverError } from "../base/errors.ts";

export class ApiError extends DroverError {
  override name = "ApiError";
  /** 0 when there was no answer, so that a write may or may not have happened. */
  readonly status: number;
  /** The `Status` object, if one came. */
  readonly body: unknown;
  /** How long the server asks to be left alone. */
  readonly retryAfterMs: number;

  constructor(message: string, status: number, body?: unknown, retryAfterMs = 0) {
    super(message);
    this.status = status;
    this.body = body;
    this.retryAfterMs = retryAfterMs;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** `undefined` in place of these refusals. */
export async function ignoreStatus<T>(statuses: number[], request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasStatus(error, ...statuses)) return undefined;
    throw error;
  }
}

export function ignoreNotFound<T>(request: Promise<T>): Promise<T | undefined> {
  return ignoreStatus([404], request);
}
