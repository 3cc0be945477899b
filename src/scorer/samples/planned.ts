import type { Recording } from "./sample.js";

/**
 * How many samples a full recording holds, if it has a plan. The plan counts only the first step of a
 * conversation, because each further step is due only if the reply before it gave it something to answer.
 */
export function countPlanned({ plan, samples }: Recording): number | undefined {
  return plan && plan.cases * plan.loops + samples.filter(({ facts }) => facts.makesStepDue).length;
}
