about: "AIME 2024: 30 competition maths problems"
repository: QwenLM/Qwen2.5-Math
commit: a45202bd16f1ec06f433442dc1152d0074773465
licence: MIT; the problems belong to the Mathematical Association of America

dataset: evaluation/data/aime24/test.jsonl
columns: { question: problem, reference: answer, id: id }
prompt_template: |
  {{problem}}

  Please reason step by step, and put your final answer within \boxed{}.

files:
  evaluation/data/aime24/test.jsonl: bb72e176e8d30c09cd67037e17cfc41e6ff48f70
