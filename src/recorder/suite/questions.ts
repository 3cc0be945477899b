import { memoized, unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { boxedOrWhole } from "../../formats/labels/answer-markers.js";
import { type Answered, choicesOf, firstPosition, lettersOf } from "./choices.js";
import { keysIn, type Layout, LETTERS, layoutOf, requireColumns } from "./columns.js";
import { type Dialogue, dialogueOf, withoutThinking } from "./dialogue.js";
import type { DatasetOptions } from "./options.js";
import type { DataFile } from "./read-file.js";
import { ownFormLayout } from "./request.js";
import type { Row, SuiteProblems } from "./row.js";
import { UNCALCULATED } from "./table.js";
import { listIn, textIn, unwrapped } from "./values.js";

interface Draft extends Answered {
  row: Row;
  layout: Layout;
  /** The file's columns, of which a row may lack some. */
  keys: string[];
  subset?: string;
  /** Absent where only a template makes a question of the row. */
  dialogue?: Dialogue;
  /** The first reference as written, with any working. */
  solution?: string;
}

export interface Question extends Draft {
  /** The references; for multiple choice, as letters. */
  answers: string[];
  /** The number of the first choice, where the references are positions. */
  firstPosition?: number;
  /** Whether any question of the file has several right choices. */
  takesSeveral: boolean;
}

/** `counting` is the number of the first choice, for files that do not show it. */
export function questionsIn(
  files: DataFile[],
  options: DatasetOptions,
  problems: SuiteProblems,
  counting?: number,
): Question[] {
  const drafts = files.map((file) => draftsIn(file, options, problems));
  // One subject's file may be too short to show how the dataset counts.
  const common = firstPosition(drafts.flat());
  return drafts.flatMap((own) => {
    const first = firstPosition(own, common ?? counting ?? countingOf(own[0]?.layout));
    const settled = own.flatMap((draft) =>
      problems.attempt(draft.row.place, () => {
        const { choices, references, layout } = draft;
        // A reference may also name the column of its choice.
        const letters = (text: string) =>
          lettersOf(LETTERS[layout.lettered.indexOf(text)] ?? text, choices, first);
        const answers = choices.length > 0 ? references.map(letters) : references;
        return { ...draft, answers: unique(answers), firstPosition: first };
      }),
    );
    const takesSeveral = settled.some(
      ({ choices, answers }) => choices[0] && answers.some((each) => each[1]),
    );
    return settled.map((question) => ({ ...question, takesSeveral }));
  });
}

/** Columns from `choice0` on show how to count. Those from `choice1` do not: COPA's labels start at 0. */
const countingOf = (layout: Layout | undefined) => (/\D0$/.test(layout?.lettered[0] ?? "") ? 0 : undefined);

function draftsIn({ rows, columns }: DataFile, options: DatasetOptions, problems: SuiteProblems): Draft[] {
  for (const row of rows) {
    for (const [key, field] of Object.entries(options.addedColumns?.(row) ?? {}))
      if (field) row.fields.set(key, field);
  }
  const keys = unique(rows.flatMap(({ fields }) => [...fields.keys()]));
  if (rows[0]) requireColumns(rows[0].place, keys, { ...options, columns });
  const layoutFor = memoized(64, (keys) => {
    const layout = layoutOf(JSON.parse(keys), columns);
    return rows[0]?.subset && !columns.subset ? { ...layout, subset: undefined } : layout;
  });
  return rows.flatMap((row) =>
    problems.attempt(row.place, () =>
      draftOf(
        row,
        keys,
        layoutFor(JSON.stringify([...row.fields.keys()])),
        options.promptTemplate !== undefined,
      ),
    ),
  );
}

function draftOf(row: Row, keys: string[], layout: Layout, hasTemplate: boolean): Draft {
  const { fields } = row;
  const mayBeRead = hasTemplate || layout.messages ? keys : keysIn(layout);
  const uncalculated = mayBeRead.find((key) => fields.get(key) === `"${UNCALCULATED}"`);
  if (uncalculated) {
    throw new InputError(
      `"${uncalculated}" is a formula with no stored value. Recalculate the workbook in a spreadsheet program, and save it`,
    );
  }
  const ownForm = ownFormLayout(row);
  if (ownForm) {
    const subset = textIn(fields.get("subset"), "subset") ?? (row.subset || undefined);
    return { row, layout: ownForm, keys, subset, choices: [], references: [] };
  }
  const dialogue = hasTemplate && !layout.question && !layout.messages ? undefined : dialogueOf(row, layout);
  const written = layout.reference ? referencesIn(row, layout.reference) : [dialogue?.reply];
  const solutions = written.flatMap((text) => (text && withoutThinking(text)) || []);
  return {
    row,
    layout,
    keys,
    subset: layout.subset ? textIn(fields.get(layout.subset), layout.subset) : row.subset || undefined,
    dialogue,
    choices: choicesOf(row, layout),
    solution: solutions[0],
    references: solutions.map(finalAnswerOf),
  };
}

/** A reference may be a worked solution: GSM8K's has its answer after a mark on the last line, and MATH's in a box. */
function finalAnswerOf(solution: string): string {
  const marked = /\n#### (-?[\d.,]+)$/.exec(solution)?.[1];
  return marked ?? (/\\(boxed|fbox)/.test(solution) ? boxedOrWhole(solution) : solution);
}

function referencesIn({ fields, inTable }: Row, key: string): (string | undefined)[] {
  // SVAMP, and pandas in any column with a gap, write the whole number 19 as 19.0.
  const field = (fields.get(key) ?? "null").replace(/^(-?\d+)\.0$/, "$1");
  // Only a list of strings: a cell such as [1, 2] is itself an answer.
  const value = inTable && /^"\[\s*(\\"|')/.test(field) ? unwrapped(field) : field;
  return listIn(value, key) ?? [textIn(value, key)];
}
