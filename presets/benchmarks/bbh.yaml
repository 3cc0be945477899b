about: "BIG-Bench Hard: 6,511 reasoning questions in 27 tasks"
repository: suzgunmirac/BIG-Bench-Hard
commit: 9ee07bd481feebf959a6b59d61ea57bdcf30964d
licence: MIT

dataset: bbh
columns: { question: input, reference: target }
worked_examples: { folder: cot-prompts, after: "-----" }
# This is the authors' chain-of-thought prompt. The request between the examples and the question is
# added for chat models, which otherwise often end in another form than the examples do.
prompt_template: |
  {{worked_examples}}

  Answer the next question in the same way, and end with "So the answer is" and your answer.

  Q: {{question}}
  A: Let's think step by step.

files:
  bbh/boolean_expressions.json: dd7b27ce8a8d36933abe1fd21a2cae6d94945e65
  bbh/causal_judgement.json: 7b6f3590a0c191244e5704e18d691d46268ac923
  bbh/date_understanding.json: a577c0c4335aeda00997df7438f133a448d7562e
  bbh/disambiguation_qa.json: d896cfe6b83a150d2904164e5424521f85bb0a3b
  bbh/dyck_languages.json: 2a507b4d952dd18e6af54e9e38509584b47f08cf
  bbh/formal_fallacies.json: f54e739fb41e1e0ad57b21b2cd61653465bb78fd
  bbh/geometric_shapes.json: 942400059e363f0bcc51cc6e7af1ebe3608784a4
  bbh/hyperbaton.json: f6667d70447e8cbd205ce713a6a8e9f2c7125dcd
  bbh/logical_deduction_five_objects.json: 936cd6d80db71aeacaea857c34f9af87e1c34964
  bbh/logical_deduction_seven_objects.json: 2bc3766619b76d9f4b379782b8c25d3e022025e8
  bbh/logical_deduction_three_objects.json: 8de29eba01188e46784a4b1ec63ade9b50a4548c
  bbh/movie_recommendation.json: 5d0663d31e3093b771228d5d053ed6a8189e817e
  bbh/multistep_arithmetic_two.json: 5d961d60f818c2df15342f4d20a3f07cf60caba1
  bbh/navigate.json: b806905501d90c4fc17f9305bd146e0666c0eb67
  bbh/object_counting.json: f94e49dd473e2e6a5b6be7da4cc9c9cf8c9da693
  bbh/penguins_in_a_table.json: ffbd369ebc7f9a9ff0f30d79bd4bb7f7148c2733
  bbh/reasoning_about_colored_objects.json: 6932218037910b5d48b703f3185e091403f4b920
  bbh/ruin_names.json: 4378a3f990475113a47ebe60a76f86143435c40e
  bbh/salient_translation_error_detection.json: a799e45882bf55347dbe6498d5c3d810e1ec4f2a
  bbh/snarks.json: b9775d7c565730d662a47825f323a2967633ac4a
  bbh/sports_understanding.json: fee025dac109be8810b918b0e027ff3cee277a9f
  bbh/temporal_sequences.json: d5a0ebdbd8227bbf6ae0073fc76d3b1dad5450f3
  bbh/tracking_shuffled_objects_five_objects.json: cfff515e5214bed7393f390235824c08259a41f7
  bbh/tracking_shuffled_objects_seven_objects.json: 145cd15c39004738898746b2c1ecbb6ee561c0bf
  bbh/tracking_shuffled_objects_three_objects.json: 116054a16e2f7148365a2ff6ee5e00e9206d2c52
  bbh/web_of_lies.json: ac9fa3b4bb872853a7b1ac7cbbebb1f8b02b8178
  bbh/word_sorting.json: 989074a25d153530fa5cce34c5d9a1d5080d644d
  cot-prompts/boolean_expressions.txt: c324ef7db3f100263765daf143eb230b994a36b3
  cot-prompts/causal_judgement.txt: d6efde6752c038a46c206319741c74378d06bc68
  cot-prompts/date_understanding.txt: 566876875af703642ce915ee8228806eb2dc24e7
  cot-prompts/disambiguation_qa.txt: c88d0c570b85143f4c78d773d4ae0150f708cb6c
  cot-prompts/dyck_languages.txt: 4589b2dc6ab1aac0e8cf10b175972e61239cd1ec
  cot-prompts/formal_fallacies.txt: 5cf5dbca0aa995023ca7aeba4fd8adb7483f9c8f
  cot-prompts/geometric_shapes.txt: 0dd5de76d7c390a90fd8311046959132d6816709
  cot-prompts/hyperbaton.txt: 43d38eff910526d2ec101ffa14e6368e607f7c04
  cot-prompts/logical_deduction_five_objects.txt: f3152eb8b784731df0b64422cdf6c4c7ae6b2cad
  cot-prompts/logical_deduction_seven_objects.txt: f3152eb8b784731df0b64422cdf6c4c7ae6b2cad
  cot-prompts/logical_deduction_three_objects.txt: f3152eb8b784731df0b64422cdf6c4c7ae6b2cad
  cot-prompts/movie_recommendation.txt: 99e5c283609b1ee3f61d0743b9360aefe24bb69b
  cot-prompts/multistep_arithmetic_two.txt: f4e88c4b646852a92a60186bcd93f1104844b071
  cot-prompts/navigate.txt: 219dd4def0ebc021e59edc5fe85527ae1f32239e
  cot-prompts/object_counting.txt: 580126322d741643ad6fdf19dfefc036fdcf7fa5
  cot-prompts/penguins_in_a_table.txt: 714d9c94c006c6b7d333c71fb6bf27014afc071a
  cot-prompts/reasoning_about_colored_objects.txt: 948dc822d87206834d5811bd9348d7e1e6d1cda6
  cot-prompts/ruin_names.txt: 454ab94d6236c674587ac3d1267695d794d7acdb
  cot-prompts/salient_translation_error_detection.txt: 38e7d4b882e17bc663e805529c136987ac67238b
  cot-prompts/snarks.txt: 8935816ca90e86ed3cffdeecfa14ef367a383c33
  cot-prompts/sports_understanding.txt: 7c5e815107638b5370a4e7032770ad6e8dc0f418
  cot-prompts/temporal_sequences.txt: 7523d9f8af568a833a0d8e01b07751257c5efd55
  cot-prompts/tracking_shuffled_objects_five_objects.txt: e2d38abb49dae94e1da7ee963f67b1bf2a83428b
  cot-prompts/tracking_shuffled_objects_seven_objects.txt: e2d38abb49dae94e1da7ee963f67b1bf2a83428b
  cot-prompts/tracking_shuffled_objects_three_objects.txt: e2d38abb49dae94e1da7ee963f67b1bf2a83428b
  cot-prompts/web_of_lies.txt: 02a9a023aea30662e4dde44bb44cb7bbcd07d653
  cot-prompts/word_sorting.txt: f81c60a6c921c31e4cab01b3d071bb33ea0c2d8d
