import { type HostedFile, type HostedSet, loopFolder, SUITE } from "./catalog.js";

/** The figures that MiniMax publishes for a loop, in the order of the lists below. */
const COUNTS = [
  "success_count",
  "tool_calls_finish_tool_calls",
  "tool_calls_finish_stop",
  "stop_finish_tool_calls",
  "stop_finish_stop",
  "expected_tool_call_total_count",
  "tool_calls_successful_count",
  "error_only_reasoning_count",
  "error_only_reasoning_checked_count",
  "language_following_valid_count",
  "language_following_checked_count",
  "scenario_check_valid_count",
  "scenario_check_checked_count",
] as const;

const REPOSITORY = {
  repository: "MiniMax-AI/MiniMax-Provider-Verifier",
  commit: "75c68f7616a9fa7549587e025779c51c3010a3ed",
  licence: "MIT",
};

/** For each loop: the git blob id of its file, and its published counts. */
const LOOPS: Record<string, [string, number[]][]> = {
  "M2.5": [
    ["a64015941a795b0c211dcd00a62ff92d135de9ca", [102, 84, 0, 0, 15, 100, 84, 0, 102, 2, 2, 1, 1]],
    ["7c1696de8e496310c78ba8c128818ee17448d06d", [102, 84, 0, 0, 15, 100, 83, 0, 102, 1, 2, 1, 1]],
    ["16bc831b32ca4b3a1641b4529a8cacf144d7d3d3", [102, 84, 0, 1, 14, 100, 82, 0, 102, 1, 2, 1, 1]],
    ["5ccad1b5adeb7a3d2a0fe9de57d30b4e9ed5ee89", [102, 84, 0, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["70911dd7e320cc3bdc0c749e7fd93f4b0d8d6d81", [102, 84, 0, 4, 11, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["726b8dcdefd93f3ef25547e425cf6e1eb3f7161f", [102, 84, 0, 1, 14, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["9cd18b42658e3fa765a96b2b6f7aa0824af93e97", [102, 84, 0, 1, 14, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["05087b7a04f3ab39244f85c94d1175bc96cfa53e", [102, 84, 0, 0, 15, 100, 82, 0, 102, 1, 2, 1, 1]],
    ["6e406b798a4642098c8b9e9cf3300d9af6fe7c20", [102, 84, 0, 0, 15, 100, 82, 0, 102, 2, 2, 1, 1]],
    ["9e068a37cf17a65723fdda6a93e12d6b5575c007", [102, 84, 0, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
  ],
  "M2.7": [
    ["882e79d5e3240992229ab1c872653c473fb711cf", [102, 84, 0, 0, 15, 100, 84, 0, 102, 0, 2, 1, 1]],
    ["a8e145bfc675e79f01f220e517ef605dadf81b3f", [102, 84, 0, 0, 15, 100, 84, 0, 102, 2, 2, 1, 1]],
    ["1ce06eef46f6e19a6791ec7d1b74c2f974486a77", [102, 84, 0, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["42a1172d4abad52b988fb0eca244f15339ff5d38", [102, 84, 0, 0, 15, 100, 84, 0, 102, 1, 2, 1, 1]],
    ["370310ff0d010453d98edc0800ce8cea825188df", [102, 84, 0, 0, 15, 100, 84, 0, 102, 1, 2, 1, 1]],
    ["b75161320329984be8341b78a0456f641511b817", [102, 84, 0, 0, 15, 100, 84, 0, 102, 2, 2, 1, 1]],
    ["d5e2325ef6d490ff5a355c2d8c57de337c8db521", [102, 84, 0, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["0a3421dbe272c251e8b00ed205e5bd6d202e7ca9", [102, 84, 0, 1, 14, 100, 84, 0, 102, 1, 2, 1, 1]],
    ["7d2d30bbf119e6dc564f4d5979278451c419cdd4", [102, 83, 1, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["d6d69381bf48461e3ac5518b74d7aecb1363d9a9", [102, 84, 0, 0, 15, 100, 84, 0, 102, 2, 2, 1, 1]],
  ],
  M3: [
    ["82a075fa91a70042a20f9afe6d4ac9fc9111f87a", [102, 84, 0, 0, 15, 100, 84, 0, 102, 2, 2, 1, 1]],
    ["9593fc7b8569c8f9da89e8d208c9000bad5fc1e8", [102, 83, 1, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["da02f177dd855101feb9c62d38b8944322284e97", [102, 84, 0, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["25ef0f8e534c193c3011cd68a2bb3bd020982e82", [102, 84, 0, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["099cce8d950db5a9bdfb6ee806424d56e3ad5537", [102, 84, 0, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["5545e8ec9fa1dc3f42766d8025d58ea7700e130d", [102, 84, 0, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["d0f3d0ef0e58c09c21165a2544f0c46ca466c5cc", [102, 84, 0, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
    ["299c433ce3b4c06d5992b4a683599927bd7a6110", [102, 84, 0, 0, 15, 100, 82, 0, 102, 2, 2, 1, 1]],
    ["b1db8b9ab27155426709d1f0688093a4fd125986", [102, 83, 1, 0, 15, 100, 82, 0, 102, 2, 2, 1, 1]],
    ["96ed05293cceb642e2fa11bf91971f23da841d97", [102, 84, 0, 0, 15, 100, 83, 0, 102, 2, 2, 1, 1]],
  ],
};

/** MiniMax's official runs and its suite, by the name that `fetch` takes. */
export const HOSTED: Record<string, HostedSet> = {
  "minimax-m2.5": officialRuns("M2.5", "MiniMax-M2.5"),
  "minimax-m2.7": officialRuns("M2.7", "MiniMax-M2.7"),
  "minimax-m3": officialRuns("M3", "minimax-m3-official"),
  [SUITE]: {
    ...REPOSITORY,
    about: "MiniMax's suite of 102 requests, which its official runs answer",
    files: [{ path: "sample.jsonl", blob: "25e926cfb74900924393dd6036da98855e0b7210" }],
  },
};

function officialRuns(model: string, provider: string): HostedSet {
  const files = (LOOPS[model] ?? []).map(
    ([blob, counts], i): HostedFile => ({
      path: `output-dir/MiniMax-${model}/${loopFolder(i + 1)}/${provider}/${provider}_results.jsonl`,
      blob,
      published: Object.fromEntries(COUNTS.map((name, at) => [name, counts[at] as number])),
    }),
  );
  return { ...REPOSITORY, about: `MiniMax's official runs of ${model}, as a baseline`, files };
}
