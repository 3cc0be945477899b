export const GRAVEST_FIRST = ["fail", "incomplete", "warn", "pass"] as const;
