export interface HostedFile {
  /** Under the origin. */
  path: string;
  /** Its git blob id. */
  blob: string;
  published?: Record<string, number>;
}

/** Files to fetch, by the name of their set. A baseline's files are its loops, in order. */
export interface Catalog {
  origin: string;
  sets: Record<string, HostedFile[]>;
}
