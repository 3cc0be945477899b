import type { Case } from "../case.js";
import { withControls } from "./controls.js";
import { liveTurnCases } from "./live-turns.js";
import { longPromptCases } from "./long-prompts.js";

/** The whole suite `contract`: the rows of its file, their controls, and the cases that are too long for a file. */
export const completeContract = (rows: Case[], largestWindow?: number): Case[] => [
  ...withControls(rows),
  ...liveTurnCases(),
  ...longPromptCases(largestWindow),
];
