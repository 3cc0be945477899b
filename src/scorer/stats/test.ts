/** The outcome of testing a vendor against the baseline on one metric. */
export interface Test {
  /** The vendor's value less the baseline's. */
  delta: number;
  /** Two-sided. */
  p: number;
  /** Whether the test's evidence is for a higher value at the vendor. */
  isHigher: boolean;
  /** False when all samples of every case agree, so that there was nothing to test. */
  isInformative: boolean;
  /** The smallest change that would have reached this significance level, or null if none could. */
  detectable(level: number): number | null;
}
