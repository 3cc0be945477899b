about: "MT-Bench: 80 conversations of two turns, graded by a referee model"
repository: lm-sys/FastChat
commit: 0e6d3e4beaab66f4d3f93db72541a4abab8af28d
licence: Apache-2.0

dataset: fastchat/llm_judge/data/mt_bench/question.jsonl
columns: { question: turns, id: question_id, subset: category }
references:
  file: fastchat/llm_judge/data/mt_bench/reference_answer/gpt-4.jsonl
  path: [choices, 0, turns]
# The references are for the referee. Leaving out the check "answer" keeps rules from matching them.
check_type: [tool_calls]
rubric: mt-bench

files:
  fastchat/llm_judge/data/mt_bench/question.jsonl: 464e2c22f7a021a0f9a584d232338a9a17c40066
  fastchat/llm_judge/data/mt_bench/reference_answer/gpt-4.jsonl: 8b66387a3129cbb117178fe515491df553dd52df
