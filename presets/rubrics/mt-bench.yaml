name: mt-bench
persona: You are an impartial judge of an AI assistant's replies.
task: Rate the assistant's reply to the user's last message. Earlier turns are context, and are not rated.
include_question: true
include_reference: true
scale:
  min: 1
  max: 10
metrics:
  - name: rating
    description: Its overall quality, which takes in helpfulness, relevance, accuracy, depth, creativity and detail.
notes: >-
  If a reference is shown, first compare the reply with it and name any mistake in the reply. Correctness then
  counts most.
