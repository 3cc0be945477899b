/** English words that also occur in the names of vendors, models and deployments. */

const setOf = (words: string) => new Set(words.split(/\s+/));

/** Parts of paths, hosts and variants. They identify nobody, so they are never masked on their own. */
export const GENERIC_WORDS = setOf(
  `accounts deployments endpoints locations models projects publishers routers results output default
  api app cloud com net org www localhost inference open labs llm model provider vendor test
  agent audio auto base beta build chat code coder edge exp fast flash free guard image instruct large latest
  lite max medium micro mini multi nano next non not play plus preview pro prompt reasoning role search small
  super think thinking turbo vision`,
);

/** Common words. At the start of a sentence, their capital does not make them a name. */
export const EVERYDAY_WORDS = setOf(
  `after air alpha alternative answer backup bad baseline batch before best big black blue broken cache
  cached canary candidate cheap clean client cluster cold command community compound control copy core
  correct current custom dedicated deep definitely demo dev direct distill dots draft early east engine
  example experiment experimental express external fallback faulty final first fixed forest fresh full
  gateway global gold golden good green half head heavy her high home hosted hot house inside instant
  internal lab last late left legacy light lightning line link live local long low machine main manual
  master math mine mirror mock modified native near new night nightly normal north office official old one
  online optimized original other ours outside own partner patched plain point power premium previous
  primary prime private prod production proxy public quantized quick raw real red reference regular release
  remote replicate research right ring router safe sample scale second secondary seed self server service
  shadow shared short silver simple slow smart sound source south spark speed stable stack stage staging
  standard step stock stream strong studio synthetic system target team theirs third tiny together trial
  true two ultra update upgrade upstream version weak west white work writer wrong zero`,
);

/** Less common words. They are masked when they have a capital: "Llama" is a model, and "llama" an animal. */
export const NAME_LIKE_WORDS = setOf(
  `arctic atlas aurora azure bailing bedrock bloom chutes cohere dolphin falcon featherless fireworks
  granite grok haiku horizon hyperbolic inception inflection lambda liquid llama maverick mercury meta modal
  moonshot morph nous nova opus orca owl perplexity phi poolside scout snowflake solar sonar sonnet titan
  trinity vertex weaver zephyr`,
);
