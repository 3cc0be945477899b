import { unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { type Members, membersOf } from "../../base/json-text.js";
import { clip } from "../../base/text.js";
import { isStrayField } from "../../formats/wire/request-fields.js";
import type { Case } from "./case.js";
import { howToName, listKeys } from "./columns.js";
import { datasetWarnings, noteLookAlikeSubsets } from "./dataset-warnings.js";
import { noteMissingControls } from "./labels.js";
import type { Question } from "./questions.js";
import { requestOf } from "./request.js";
import type { SuiteProblems } from "./row.js";

/** A case for each row of a suite or a dataset. A row that makes none is noted in `problems`. */
export function casesFromQuestions(
  questions: Question[],
  problems: SuiteProblems,
  conversationOf: (question: Question) => Members[],
): Case[] {
  const places = new Map<string, string>();
  const cases = questions.flatMap((question) => {
    const { place } = question.row;
    return problems.attempt(place, () => {
      const request = requestOf(question, conversationOf);
      const { id } = request.labels;
      if (places.has(id)) {
        throw new InputError(
          `the id "${clip(id, 40)}" is also that of ${places.get(id)}. Give each row its own`,
        );
      }
      places.set(id, place);
      for (const warn of [...layoutWarnings(question, request), ...datasetWarnings(question, request)])
        problems.warn(place, warn);
      return withReference(request, question.answers);
    });
  });
  noteLookAlikeSubsets(questions, problems);
  noteUnknownFields(cases, places, problems);
  noteMissingControls(cases, places, problems);
  return cases;
}

function noteUnknownFields(cases: Case[], places: Map<string, string>, problems: SuiteProblems): void {
  const found = cases.flatMap(({ body, labels }) =>
    [...membersOf(body).keys()]
      .filter((key) => isStrayField(key) && key !== labels.param_name)
      .map((key) => ({ key, place: places.get(labels.id) ?? "" })),
  );
  const names = listKeys(unique(found.map(({ key }) => key)));
  for (const place of unique(found.map(({ place }) => place))) {
    problems.warn(
      place,
      `these fields are sent, though no API is known to act on them: ${names}. Remove those that the vendor should not get`,
    );
  }
}

function* layoutWarnings({ layout, answers }: Question, { labels }: Case): Generator<string> {
  for (const { role, taken, other } of layout.rivals)
    yield `"${taken}" is read as the ${role}, not "${other}". To change that, use ${howToName(role)}`;
  const isLabelled = labels.check_type || labels.expected_tool_call !== undefined;
  if (answers.length === 0 && !isLabelled && (layout.reference || !layout.messages)) {
    const advice = layout.reference ? "" : `. If a column holds one, name it with ${howToName("reference")}`;
    yield `no reference answer, so the reply is recorded but not marked${advice}`;
  }
}

function withReference(testCase: Case, all: string[]): Case {
  const { labels } = testCase;
  if (all.length === 0) {
    if (labels.check_type?.includes("answer"))
      throw new InputError('the check "answer" needs a reference. Add one');
    return testCase;
  }
  const check_type = labels.check_type?.length ? labels.check_type : ["answer"];
  return { ...testCase, labels: { ...labels, check_type, reference: all.length === 1 ? all[0] : all } };
}
