about: "GSM8K: 1,319 school maths problems"
repository: openai/grade-school-math
commit: 3101c7d5072418e28b9008a6636bde82a006892c
licence: MIT

dataset: grade_school_math/data/test.jsonl
columns: { question: question, reference: answer }
prompt_template: |
  {{question}}

  Please reason step by step, and put your final answer within \boxed{}.

files:
  grade_school_math/data/test.jsonl: e4c2ff4942b9a78bd74f04141224c11e28d12dc9
