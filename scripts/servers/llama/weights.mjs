/**
 * Weights that make a model say a given text. The model's only layer is zero, so the last token alone decides
 * the next one. A token's embedding is the number of a state, in bits of 1 and -1. A token's output row is the
 * number of the state that it follows, so its logit is highest in exactly that state.
 */
import { THOUGHT } from "../dictation.mjs";
import { WIDTH } from "../gguf.mjs";
import { speller } from "./speller.mjs";

const STATE_BITS = 16;
/** The place in an embedding that says how much the model wants to end there. */
const END = STATE_BITS;
/** This makes the gaps between logits so wide that sampling at any usual temperature takes the highest. */
const GAIN = 100;
/** A state that differs in one bit scores 14/16 of the right one, so the last choice must stay above that. */
const strengthOf = (rank) => 1 - 0.03 * rank;

/** The state after any token of a prompt, and after the thought. No reply uses the token with this number. */
const ANSWERING = 0;

const bitsOf = (state, size = 1) =>
  Array.from({ length: STATE_BITS }, (_, bit) => ((state >> bit) & 1 ? size : -size));

/**
 * The tensors of a model that says the first of `answers`, and moves to a later one where a grammar forbids
 * that. It says THOUGHT first if the prompt opens a thought.
 */
export function weightsFor(answers, vocabulary) {
  const { tokens, endToken, thinkToken } = vocabulary;
  const embeddings = new Float32Array(tokens.length * WIDTH);
  const output = new Float32Array(tokens.length * WIDTH);
  const enter = (token, state) => embeddings.set(bitsOf(state), token * WIDTH);
  const answering = bitsOf(ANSWERING);
  for (const token of tokens.keys()) embeddings.set(answering, token * WIDTH);
  enter(thinkToken, thinkToken);
  output[endToken * WIDTH + END] = GAIN * STATE_BITS;

  const spell = speller(vocabulary);
  /** Makes each token follow the one before it, and gives the last. A token's state has the token's own number. */
  function chain(path, start, rank) {
    for (const [index, token] of path.entries()) {
      enter(token, token);
      output.set(bitsOf(path[index - 1] ?? start, GAIN * strengthOf(rank)), token * WIDTH);
    }
    return path.at(-1);
  }
  enter(chain(spell.inPieces(THOUGHT), thinkToken, 0), ANSWERING);
  // A grammar can reject an answer at any byte, and the next answer must take over at that very byte.
  const paths = answers.length > 1 ? spell.inSharedBytes(answers) : answers.map(spell.inPieces);
  // The best answer goes last, so that it sets the strength of the tokens that answers share.
  for (const [rank, path] of [...paths.entries()].reverse())
    embeddings[chain(path, ANSWERING, rank) * WIDTH + END] = strengthOf(rank);
  return { token_embd: embeddings, output, output_norm: new Float32Array(WIDTH).fill(1) };
}
