import { groupBy } from "../../base/collections.js";
import type { Criterion, Plan } from "../../scorer/opinions/review/events.js";
import type { Ledger } from "../../scorer/opinions/review/ledger.js";
import { latest } from "../../scorer/opinions/review/pass.js";
import { DEFAULT_CRITERIA } from "./criteria.js";
import { type Item, itemId } from "./items.js";
import type { Seat } from "./protocol.js";

/** What the command line asks for. Anything that it does not set is taken from the logs. */
export interface ReviewRequest {
  items: Item[];
  chosen?: { items: Item[]; by: string };
  criteria?: Criterion[];
}

export interface Assignment {
  items: Item[];
  /** By suite. */
  plans: Map<string, Plan>;
}

/** A second pass follows the plans of the first. A first pass keeps its plan unless flags change it. */
export function assignmentOf(request: ReviewRequest, ledger: Ledger, { reviewer, of }: Seat): Assignment {
  const suites = groupBy(request.items, ({ suite }) => suite);
  const earlier = [...suites.keys()].flatMap(
    (suite) => ledger.pass({ suite, reviewer: of ?? reviewer }).plan ?? [],
  );
  const planned = new Set(earlier.flatMap(({ suite, cases }) => cases.map((each) => itemId(suite, ...each))));
  const resumed = request.items.filter(({ id }) => planned.has(id));
  if (of) return { items: resumed, plans: new Map(earlier.map((plan) => [plan.suite, plan])) };

  const before = latest(earlier)?.chosen_by;
  const { items, by } =
    request.chosen ??
    (before && resumed.length > 0 ? { items: resumed, by: before } : { items: request.items });
  // A suite that drops out gets an empty plan, which ends its earlier one.
  const groups = new Map([
    ...earlier.map(({ suite }): [string, Item[]] => [suite, []]),
    ...groupBy(items, ({ suite }) => suite),
  ]);
  const plans = [...groups].map(([suite, group]): [string, Plan] => {
    // A new reviewer gets the others' criteria, so that their agreement can be measured.
    const model =
      earlier.find((plan) => plan.suite === suite) ??
      latest(ledger.evaluations(suite).map(({ first }) => first.plan));
    const criteria = request.criteria ?? model?.criteria ?? DEFAULT_CRITERIA;
    return [suite, { criteria, cases: group.map((item) => [item.case, item.loop]), chosen_by: by }];
  });
  return { items, plans: new Map(plans) };
}
